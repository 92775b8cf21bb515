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
#define GW_ROWS(axes) (GW_LAYERS(axes) * GW_SIDE(axes))
/* The doubles in a row, in a layer, before the first cell, and in a sheet, all with their margins. */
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
    /* For slopes.h, at [the way of a sweep][row][slot][column], and a bit for each row that has them. */
    double (*factors)[GW_PLANE_SIDE][5][GW_PLANE_SIDE];
    uint32_t has_factors[4];
    uint32_t disputed[GW_VOLUME_SIDE * GW_VOLUME_SIDE]; /* a bit for each cell, at [layer * side + row] */
    int has_disputes;
    unsigned rows_swept;
    int64_t upcoming; /* the flat index of the first cell of the next window */
    int fetched;      /* how many rows of that have been asked for */
} gw_window;

/* A thread's memory holds the window, its sheets from the start of a cache line, and then any factors. */
#define GW_FITS(axes, bytes) (sizeof(gw_window) + 64 + 2 * GW_SHEETS * GW_SHEET(axes) * 8 <= (bytes))
typedef char gw_memory_suffices[GW_FITS(2, GW_PLANE_BYTES) && GW_FITS(3, GW_VOLUME_BYTES) ? 1 : -1];

#define GW_ALL(count) (UINT32_MAX >> (32 - (count))) /* so many bits */
#define GW_EACH_BIT(index, word)                                                                         \
    for (int64_t index##_bits = (word), index; index##_bits && (index = gw_lowest_bit(index##_bits), 1); \
         index##_bits &= index##_bits - 1)

/* The flat index of a row's cell in column 0 of the grid, or -1 if the row is off the grid. */
GW_INLINE int64_t gw_row_start(const gw_window *window, int layer, int row) {
    const int64_t above = window->offsets[0][layer], before = window->offsets[1][row];
    return above < 0 || before < 0 ? -1 : above + before;
}

#define GW_EACH_ROW(layer, row, axes)                     \
    for (int layer = 0; layer < GW_LAYERS(axes); layer++) \
        GW_ROLLED for (int row = 0; row < GW_SIDE(axes); row++)

GW_INLINE double *gw_row(const gw_window *window, int sheet, int layer, int row, int axes) {
    return window->upright + sheet * GW_SHEET(axes) + layer * GW_LAYER(axes) + row * GW_ROW(axes);
}

GW_INLINE int gw_uses(const gw_window *window, int sheet) { return window->sheets >> sheet & 1; }

GW_INLINE void gw_include(gw_spots *spots, gw_spots more) {
    for (int axis = 0; axis < 3; axis++) spots->bits[axis] |= more.bits[axis];
}

/* Bring these spots of some sheets up to date in the turned copy, or with `is_back` in the upright one. */
GW_INLINE void gw_turn(gw_window *window, unsigned sheets, gw_spots spots, int is_back, int axes) {
    const uint32_t rows = spots.bits[1 + is_back], columns = spots.bits[2 - is_back];
    const int stride = GW_ROW(axes);
    GW_EACH_BIT(sheet, sheets) GW_EACH_BIT(layer, spots.bits[0]) {
        const int64_t first = sheet * GW_SHEET(axes) + layer * GW_LAYER(axes);
        const double *from = (is_back ? window->turned : window->upright) + first;
        double *to = (is_back ? window->upright : window->turned) + first;
        GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i += GW_LANES) {
            if (!(rows >> i & GW_ALL(GW_LANES))) continue;
            for (int j = 0; j < GW_SIDE(axes); j += GW_LANES)
                if (columns >> j & GW_ALL(GW_LANES))
                    gw_transpose(from + i * stride + j, to + j * stride + i, stride);
        }
    }
}

#endif
