/* visit.h, compiled for one level of vector instructions. */
#include "gridwave/methods/tile_sweeping/window.h"

#ifdef GW_X86
#define GW_FOR_AVX512
#define GW_VISIT gw_visit_avx512
#include "gridwave/methods/tile_sweeping/visit.h"
#endif
