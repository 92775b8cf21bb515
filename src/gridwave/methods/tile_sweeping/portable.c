/* visit.h, compiled for one level of vector instructions. */
#include "gridwave/methods/tile_sweeping/window.h"

#define GW_FOR_PORTABLE
#define GW_VISIT gw_visit_portable
#include "gridwave/methods/tile_sweeping/visit.h"
