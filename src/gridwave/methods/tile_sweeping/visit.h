/* A visit to one tile: relax the rows that have waiting cells until none has, and copy the gains back.

   The rows are swept from the earliest marked cell outward, and then to and fro. A wave that heads one way so
   crosses the tile in one sweep.

   portable.c, avx2.c and avx512.c each compile this, under the name GW_VISIT. */
#include "gridwave/methods/tile_sweeping/relax.h"
#include "gridwave/methods/tile_sweeping/write.h"

/* The tile's marked cells are those that wait at first. */
GW_INLINE void gw_take_marks(gw_window *window, int axes) {
    memset(window->waiting, 0, GW_LAYERS(axes) * GW_ROWS(axes) * sizeof(uint32_t));
    for (int layer = 0; layer < GW_LAYERS(axes); layer++)
        window->rows_read[layer] = window->rows_waiting[layer] = 0;
    GW_EACH_BIT(layer, window->inside[0]) GW_EACH_BIT(row, window->inside[1]) {
        gw_marks *marks = &window->marks[1][window->offsets[0][layer] + window->offsets[1][row]];
        const uint32_t first = marks->first, last = marks->last;
        const uint32_t waiting = marks->columns | first << window->grid->halo[2] | last << window->size[2];
        window->waiting[layer * GW_ROWS(axes) + row] = waiting;
        window->rows_waiting[layer] |= (uint32_t)(waiting != 0) << row;
        *marks = (gw_marks){0};
        window->passable += gw_count_bits(window->open[layer * GW_ROWS(axes) + row] & window->inside[2]);
    }
}

/* A sweep to and fro over layers or rows. */
typedef struct {
    uint32_t ahead; /* It has not passed these since it last turned. */
    int way;        /* This is 1 or -1. */
} gw_sweep;

GW_INLINE gw_sweep gw_sweep_from(int first, uint32_t inside) {
    const int last = gw_highest_bit(inside);
    return first >= last ? (gw_sweep){UINT32_MAX, -1} : (gw_sweep){UINT32_MAX << first, 1};
}

/* The next that a sweep comes to, among those that wait. */
GW_INLINE int gw_next(gw_sweep *sweep, uint32_t waiting) {
    if (!(waiting & sweep->ahead)) *sweep = (gw_sweep){UINT32_MAX, -sweep->way};
    waiting &= sweep->ahead;
    const int next = sweep->way > 0 ? gw_lowest_bit(waiting) : gw_highest_bit(waiting);
    sweep->ahead = sweep->way > 0 ? ~1u << next : (1u << next) - 1;
    return next;
}

enum { GW_AHEAD = 4 }; /* So many rows of a plane are prefetched ahead of a sweep. */

/* Read the rows that moves from a row lead to. Each brings on one that the sweeps should come to soon. */
GW_INLINE void gw_read_around(gw_window *window, int layer, int row, int layer_way, int row_way, int axes) {
    const int reach = window->grid->halo[1];
    const uint32_t near = GW_ALL(2 * reach + 1) << (row - reach);
    for (int other = layer - (axes == 3); other <= layer + (axes == 3); other++)
        GW_EACH_BIT(unread, near & ~window->rows_read[other]) {
            if (axes == 2) gw_prefetch_row(window, 0, unread + GW_AHEAD * row_way, axes);
            else if (other == layer + layer_way) gw_prefetch_row(window, other + layer_way, unread, axes);
            else gw_prefetch_row(window, other, unread + 3 * row_way, axes);
            gw_read_row(window, other, unread, axes);
        }
}

GW_INLINE uint32_t gw_layers_waiting(const gw_window *window, int axes) {
    uint32_t layers = 0;
    for (int layer = 0; layer < GW_LAYERS(axes); layer++)
        layers |= (uint32_t)((window->rows_waiting[layer] & window->inside[1]) != 0) << layer;
    return layers & window->inside[0];
}

GW_INLINE void gw_settle(gw_window *window, int axes) {
    for (int i = -GW_AHEAD - 1; axes == 2 && i <= GW_AHEAD + 1; i++)
        gw_prefetch_row(window, 0, window->earliest.row + i, axes);
    gw_sweep layers = gw_sweep_from(window->earliest.layer, window->inside[0]);
    for (uint32_t waiting; (waiting = gw_layers_waiting(window, axes));) {
        const int layer = axes == 2 ? 0 : gw_next(&layers, waiting);
        gw_sweep rows = gw_sweep_from(window->earliest.row, window->inside[1]);
        while ((waiting = window->rows_waiting[layer] & window->inside[1])) {
            const int row = gw_next(&rows, waiting);
            window->rows_waiting[layer] ^= 1u << row;
            gw_read_around(window, layer, row, layers.way, rows.way, axes);
            window->relax(window, layer, row);
        }
    }
}

GW_INLINE void gw_visit(gw_window *window, int axes) {
    const gw_grid *grid = window->grid;
    const gw_steps *steps = &grid->steps;
    window->sheets = (double *)(((uintptr_t)(window + 1) | 63) + 1) + 2 * GW_MARGIN; /* It starts a line. */
    window->swept = window->passable = window->neighbours = window->has_ranks = window->only_rank = 0;
    const uint32_t on_grid = gw_locate(window, axes);
    GW_EACH_BIT(layer, window->inside[0])
        gw_prefetch_cells(window->marks[1], sizeof(gw_marks), window->offsets[0][layer] + window->start[1]);
    window->has_corners = gw_read_walls(window, on_grid, axes) && !grid->cut_corners;
    window->has_costs = steps->cost.values || steps->factors || steps->elevation.values || steps->bands > 1 ||
                        window->has_corners || steps->knights;
    if (steps->bands > 1) gw_read_bands(window);
    gw_choose_kind(window);
    gw_take_marks(window, axes);
    gw_settle(window, axes);
    gw_write_window(window, axes);
}

GW_TARGET void GW_VISIT(gw_window *window) {
    window->grid->axes == 2 ? gw_visit(window, 2) : gw_visit(window, 3);
}
