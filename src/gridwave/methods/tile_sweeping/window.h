/* What a visit to one tile is given, and what it gives back.

   A window is a copy of a tile and of its halo: the cells around it that one move can reach. It has three
   axes, which are layers, rows and columns. A plane has one layer. */
#ifndef GRIDWAVE_WINDOW_H
#define GRIDWAVE_WINDOW_H

#include "gridwave/grid/intrinsics.h"
#include "gridwave/methods/step.h"

enum { GW_PLANE_SIDE = 32, GW_VOLUME_SIDE = 16 }; /* of a window, which then stays in the nearest caches */
enum { GW_PLANE_BYTES = 100 << 10, GW_VOLUME_BYTES = 480 << 10 }; /* of memory that it needs */
enum { GW_SLOPE_BYTES = 4 * 5 * GW_PLANE_SIDE * GW_PLANE_SIDE * 8 }; /* and more, if there are slopes */

/* Which cells beside a diagonal move must be passable. */
enum { GW_NO_SIDE, GW_ONE_SIDE, GW_BOTH_SIDES };

/* What all visits share. */
typedef struct {
    int axes; /* 2 or 3 */
    int64_t shape[3];
    int wraps[3];
    int halo[3];
    int corner_rule;
    int moves[3][5][5]; /* the number of the move by (a, b, c) is at [1 + a][2 + b][2 + c] */
    int band_axis;
    gw_steps steps;
    const uint8_t *open;
    double *field;
    uint32_t *ranks; /* or NULL */
    double limit;    /* no later time is stored */
} gw_grid;

/* Some cells of a window, roughly: a bit for each layer, each row and each column that holds one. */
typedef struct {
    uint32_t bits[3];
} gw_spots;

/* The cells of a tile that were lowered from outside, and have not passed it on. */
typedef struct {
    double least; /* of their times */
    gw_spots spots;
} gw_news;

enum { GW_ITSELF = 13 };

typedef struct {
    int64_t start[3]; /* the tile's first cell */
    int size[3];
    gw_spots lowered; /* by its news */
    int has_upcoming;
    int64_t upcoming; /* the flat index that the next window would start at, if the grid had no edge */
    void *memory; /* for the window: zeros at first, and kept by one thread for all its visits */

    /* The rest is what the visit found.
       The tile at (a, b, c) from this one has its news at GW_ITSELF + 9a + 3b + c, in this window's spots. */
    gw_news news[27];
    uint32_t neighbours; /* a bit for each that has any */
    int64_t disputed[GW_VOLUME_SIDE * GW_VOLUME_SIDE * GW_VOLUME_SIDE]; /* for _ties.pyx */
    int disputes;
    int64_t swept;   /* cells, with repeats */
    int64_t reached; /* cells that had no time */
} gw_visit;

void gw_visit_portable(const gw_grid *grid, gw_visit *visit);
#ifdef GW_X86
void gw_visit_avx2(const gw_grid *grid, gw_visit *visit);
void gw_visit_avx512(const gw_grid *grid, gw_visit *visit);
#else
#define gw_visit_avx2 gw_visit_portable
#define gw_visit_avx512 gw_visit_portable
#endif

#endif
