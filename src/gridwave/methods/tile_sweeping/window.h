/* What a visit to one tile is given, what it works on, and what it gives back.

   A window is a copy of a tile and of its halo, the cells around it that one move can reach. Its
   axes are layers, rows and columns, and a plane has one layer. A set of a row's cells is a 32-bit word. */
#ifndef GRIDWAVE_WINDOW_H
#define GRIDWAVE_WINDOW_H

#include "gridwave/grid/intrinsics.h"
#include "gridwave/methods/step.h"

/* A window of this size stays in the nearest caches. These take the number of axes, which is 2 or 3. */
enum { GW_COLUMNS = 32, GW_MOST_ROWS = 256 };
#define GW_LAYERS(axes) ((axes) == 2 ? 1 : 16)
#define GW_ROWS(axes) ((axes) == 2 ? 32 : 16) /* in a layer */

/* Each quantity has a sheet of doubles. A margin between its rows lets a load run past their ends. */
enum { GW_TIMES, GW_COSTS, GW_LABELS, GW_HEIGHTS, GW_SHEETS }; /* The labels are ranks, or else objects. */
enum { GW_MARGIN = 8, GW_STRIDE = GW_COLUMNS + GW_MARGIN };
#define GW_SHEET(axes) (GW_LAYERS(axes) * GW_ROWS(axes) * GW_STRIDE + GW_MARGIN)
#define GW_WINDOW_BYTES(axes) \
    (sizeof(gw_window) + (GW_SHEETS * GW_SHEET(axes) + 6 * GW_MARGIN) * sizeof(double))

/* The cells of one row of a tile that were lowered from outside, and have not passed it on. The tiles on the
   left and on the right may be visited at the same time, so each has a word of its own to write. */
typedef struct {
    uint32_t columns;     /* of the tile's window */
    uint16_t first, last; /* among the cells that lie in the halo of the tile on the left, and on the right */
} gw_marks;

/* All visits share this. */
typedef struct {
    int axes;
    int64_t shape[3];
    int wraps[3];
    int halo[3];
    int cut_corners;
    int moves[3][5][5]; /* The number of the move by (a, b, c) is at [1 + a][2 + b][2 + c]. */
    double halves[2][3][3]; /* On a flat grid, half its length is at [|a|][|b|][|c|]. */
    int band_axis;
    gw_steps steps;
    const uint8_t *open;
    gw_layer objects; /* If it has values, no move changes them, and there are no ranks. */
    double *field;
    uint32_t *ranks; /* It is NULL if there are none. */
    double limit;    /* No later time is stored. */
} gw_grid;

/* The earliest of a tile's marked cells. Its place only says where the sweeps had best begin. */
typedef struct {
    double time;
    int layer, row;
} gw_news;

enum { GW_ITSELF = 13, GW_BAND_MARGIN = GW_MARGIN + 2 };

typedef struct gw_window {
    /* The caller sets these. */
    const gw_grid *grid;
    int64_t start[3]; /* This is the tile's first cell. */
    int size[3];
    gw_news earliest;
    gw_marks *marks[3]; /* They are at [left, here or right][the row's number in the grid]. */

    /* The visit sets these. The tile at (a, b, c) from this one has its news at GW_ITSELF + 9a + 3b + c. */
    gw_news news[27];
    uint32_t neighbours;     /* There is a bit for each that has news. */
    int64_t swept, passable; /* These count cells: all that were relaxed, and those of the tile. */
    int has_ranks;           /* The sheet of ranks is in use only once two ranks meet. */
    uint32_t disputed[GW_MOST_ROWS]; /* If it is, these are for _ties.pyx. */
    /* A row's number in the grid is offsets[0][layer] + offsets[1][row], and offsets[2] has each column's.
       An offset is -1 if it is off the grid. */
    int64_t offsets[3][GW_COLUMNS];

    /* The rest is the visit's own. */
    double *sheets;
    void (*relax)(struct gw_window *window, int layer, int row);
    uint32_t inside[3]; /* These are the layers, rows and columns of the tile itself. */
    uint32_t runs;      /* These are the columns of the vectors whose cells lie side by side in the grid. */
    /* These are sets of each row's cells, and then sets of each layer's rows. */
    uint32_t open[GW_MOST_ROWS], waiting[GW_MOST_ROWS], gained[GW_MOST_ROWS];
    uint32_t rows_read[16], rows_waiting[16];
    int is_contiguous, has_costs, has_corners;
    uint32_t only_rank; /* All reached cells have it, unless `has_ranks`. */
    /* On a globe, these are at [move][GW_BAND_MARGIN + the band that it leaves]. */
    double halves[16][GW_COLUMNS + 2 * GW_BAND_MARGIN];
} gw_window;

void gw_visit_portable(gw_window *window);
#ifdef GW_X86
void gw_visit_avx2(gw_window *window);
void gw_visit_avx512(gw_window *window);
#else
#define gw_visit_avx2 gw_visit_portable
#define gw_visit_avx512 gw_visit_portable
#endif

#endif
