/* How a window lies in memory.

   Each of its quantities is a sheet of doubles, kept twice: upright, and turned, with rows and columns
   swapped. Vectors run along the rows of a sheet, so moves from column to column are swept in the turned one.
   A sheet has a margin on every side, where times are NaN, so that no sweep needs to look out for an edge. */
#ifndef GRIDWAVE_SHEETS_H
#define GRIDWAVE_SHEETS_H

#include "gridwave/methods/tile_sweeping/lanes.h"
#include "gridwave/methods/tile_sweeping/window.h"

enum {
    GW_TIMES,  /* NaN in a wall */
    GW_COSTS,  /* inf in a wall */
    GW_RANKS,
    GW_RELIEF, /* the heights, or if the slopes' factors are in a table, the flat index of each cell */
    GW_SHEETS
};

/* These take the number of axes, which is a constant wherever speed matters. */
#define GW_SIDE(axes) (GW_PLANE_SIDE * (3 - (axes)) + GW_VOLUME_SIDE * ((axes) - 2))
#define GW_LAYERS(axes) (3 - (axes) + GW_VOLUME_SIDE * ((axes) - 2))
#define GW_ALL(count) (UINT32_MAX >> (32 - (count)))
/* From a cell to the one in the next row, layer and sheet, and from the start of a sheet to its first cell. */
#define GW_ROW(axes) (GW_SIDE(axes) + GW_LANES)
#define GW_LAYER(axes) ((GW_SIDE(axes) + 1) * GW_ROW(axes))
#define GW_MARGIN(axes) ((axes) == 2 ? 2 * GW_ROW(2) : GW_LAYER(3) + 2 * GW_ROW(3))
#define GW_SHEET(axes) (GW_LAYERS(axes) * GW_LAYER(axes) + 2 * GW_MARGIN(axes))

typedef struct {
    const gw_grid *grid;
    double *upright, *turned; /* the first cell of the first sheet */
    unsigned sheets;          /* a bit for each that is in use */
    int has_walls;
    uint32_t only_rank; /* of all reached cells, unless GW_RANKS is in use */
    /* What each layer, row and column adds to a cell's flat index, or -1 if it is off the grid. */
    int64_t offsets[3][GW_PLANE_SIDE];
    int is_contiguous; /* whether each row is one run of cells in the grid */
    double halves[16][GW_PLANE_SIDE + 4]; /* on a globe, at [move][2 + the band that it leaves] */
    uint32_t disputed[GW_VOLUME_SIDE * GW_VOLUME_SIDE]; /* a bit for each cell, at [layer * side + row] */
    int has_disputes;
    int64_t swept;
    int64_t upcoming; /* the flat index of the first cell of the next window */
    int fetched;      /* how many rows of that have been asked for */
} gw_window;

#define GW_EACH_BIT(index, word)                                                                     \
    for (int64_t index##_bits = (word), index; index##_bits && (index = gw_lowest_bit(index##_bits), 1); \
         index##_bits &= index##_bits - 1)

GW_INLINE void gw_include(gw_spots *spots, gw_spots more) {
    for (int axis = 0; axis < 3; axis++) spots->bits[axis] |= more.bits[axis];
}

GW_INLINE void gw_prefetch_row(const void *values, size_t size, int64_t first, int axes) {
    if (!values) return;
    const uintptr_t start = (uintptr_t)values + first * size;
    for (size_t byte = 0; byte < GW_SIDE(axes) * size; byte += 64) gw_prefetch((const void *)(start + byte));
    gw_prefetch((const void *)(start + GW_SIDE(axes) * size - 1));
}

GW_INLINE void gw_prefetch_layer(gw_layer layer, int64_t first, int axes) {
    gw_prefetch_row(layer.values, (size_t)1 << layer.type >> 1, first, axes);
}

/* Ask for one more row of the next window. Spread over the sweeps, the wait for memory costs no time. */
GW_INLINE void gw_fetch_ahead(gw_window *window, int axes) {
    if (window->fetched == GW_LAYERS(axes) * GW_SIDE(axes)) return;
    const gw_grid *grid = window->grid;
    const unsigned row = window->fetched++;
    const int64_t first = window->upcoming + (row / GW_SIDE(axes) * grid->shape[1] + row % GW_SIDE(axes)) * grid->shape[2];
    gw_prefetch_row(grid->field, sizeof(double), first, axes);
    gw_prefetch_row(grid->open, 1, first, axes);
    gw_prefetch_row(grid->ranks, sizeof(uint32_t), first, axes);
    gw_prefetch_layer(grid->steps.cost, first, axes);
    gw_prefetch_layer(grid->steps.elevation, first, axes);
}

/* Copy these layers, rows and columns of one sheet into its twin. */
GW_INLINE void gw_turn(const double *from, double *to, uint32_t layers, uint32_t rows, uint32_t columns, int axes) {
    const int row = GW_ROW(axes);
    GW_EACH_BIT(layer, layers) {
        const int first = layer * GW_LAYER(axes);
        GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i += GW_LANES) {
            if (!(rows >> i & GW_ALL(GW_LANES))) continue;
            for (int j = 0; j < GW_SIDE(axes); j += GW_LANES)
                if (columns >> j & GW_ALL(GW_LANES))
                    gw_transpose(from + first + i * row + j, to + first + j * row + i, row);
        }
    }
}

#endif
