/* Copying a window out of the grid.

   The loops over a row are plain ones of a fixed length, which compilers turn into vector code. */
#ifndef GRIDWAVE_READ_H
#define GRIDWAVE_READ_H

#include "gridwave/methods/tile_sweeping/sheets.h"

/* Work out where the window's layers, rows and columns lie in the grid. */
GW_INLINE void gw_place(gw_window *window, const gw_visit *visit, int axes) {
    const gw_grid *grid = window->grid;
    int64_t stride = 1;
    for (int axis = 2; axis >= 0; stride *= grid->shape[axis--]) {
        const int64_t length = grid->shape[axis];
        for (int i = 0; i < (axis ? GW_SIDE(axes) : GW_LAYERS(axes)); i++) {
            int64_t x = visit->start[axis] - grid->halo[axis] + i;
            if (grid->wraps[axis]) x += x < 0 ? length : x >= length ? -length : 0;
            const int is_inside = 0 <= x && x < length && i < visit->size[axis] + 2 * grid->halo[axis];
            window->offsets[axis][i] = is_inside ? x * stride : -1;
        }
    }
    const int64_t *columns = window->offsets[2];
    window->is_contiguous = columns[0] >= 0 && columns[GW_SIDE(axes) - 1] == columns[0] + GW_SIDE(axes) - 1;
}

/* Copy one row of an array of the grid to `to`. A cell off the grid gets 0. */
#define GW_READ_ROW(to, Type, values, window, start, axes)                                             \
    do {                                                                                               \
        const int64_t *columns = (window)->offsets[2];                                                 \
        const Type *from = (const Type *)(values) + (start), *run = from + columns[0];                 \
        if ((window)->is_contiguous) {                                                                 \
            GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) (to)[i] = run[i];                   \
        } else {                                                                                       \
            GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++)                                          \
                (to)[i] = columns[i] < 0 ? 0 : from[columns[i]];                                       \
        }                                                                                              \
    } while (0)

GW_INLINE void gw_read_row(double *to, gw_layer layer, const gw_window *window, int64_t start, int axes) {
    if (layer.type == GW_FLOAT64 && window->is_contiguous) {
        const double *run = (const double *)layer.values + start + window->offsets[2][0];
        for (int i = 0; i < GW_SIDE(axes); i += GW_LANES) gw_put(to + i, gw_get(run + i));
        return;
    }
    switch (layer.type) {
    case GW_FLOAT64: GW_READ_ROW(to, double, layer.values, window, start, axes); break;
    case GW_FLOAT32: GW_READ_ROW(to, float, layer.values, window, start, axes); break;
    case GW_UINT16: GW_READ_ROW(to, uint16_t, layer.values, window, start, axes); break;
    case GW_UINT8: GW_READ_ROW(to, uint8_t, layer.values, window, start, axes); break;
    default: for (int i = 0; i < GW_SIDE(axes); i++) to[i] = 1;
    }
}

/* Ranks need a sheet only where two of them meet. */
GW_INLINE void gw_read_ranks(gw_window *window, int axes) {
    const uint32_t *ranks = window->grid->ranks;
    /* The least is sought among the ranks less 1, as 0, which is no rank, then wraps round. */
    uint32_t below_least = UINT32_MAX, greatest = 0;
    GW_EACH_ROW(layer, row, axes) {
        const int64_t start = gw_row_start(window, layer, row);
        uint32_t found[GW_SIDE(2)];
        if (start < 0) continue;
        GW_READ_ROW(found, uint32_t, ranks, window, start, axes);
        GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) {
            below_least = found[i] - 1 < below_least ? found[i] - 1 : below_least;
            greatest = found[i] > greatest ? found[i] : greatest;
        }
    }
    window->only_rank = greatest;
    if (below_least + 1 == greatest) return;
    window->sheets |= 1 << GW_RANKS;
    GW_EACH_ROW(layer, row, axes) {
        const int64_t start = gw_row_start(window, layer, row);
        double *to = gw_row(window, GW_RANKS, layer, row, axes);
        if (start >= 0) GW_READ_ROW(to, uint32_t, ranks, window, start, axes);
    }
}

/* Returns whether the row has any. */
GW_INLINE int gw_mark_walls(double *__restrict times, double *__restrict costs,
                            const uint8_t *__restrict open, int axes) {
    uint8_t has_walls = 0;
    GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) has_walls |= !open[i];
    if (!has_walls) return 0;
    GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) {
        const double time = times[i], cost = costs[i];
        times[i] = open[i] ? time : NAN, costs[i] = open[i] ? cost : INFINITY;
    }
    return 1;
}

GW_INLINE void gw_read_window(gw_window *window, int axes) {
    const gw_grid *grid = window->grid;
    const gw_steps *steps = &grid->steps;
    const int has_relief = steps->factors || steps->elevation.values;
    const int has_costs = steps->cost.values || has_relief || steps->bands > 1 || grid->corner_rule;
    window->sheets = 1 << GW_TIMES | has_costs << GW_COSTS | has_relief << GW_RELIEF;
    window->has_walls = 0;
    GW_EACH_ROW(layer, row, axes) {
        const int64_t start = gw_row_start(window, layer, row);
        double *times = gw_row(window, GW_TIMES, layer, row, axes);
        double *costs = times + GW_COSTS * GW_SHEET(axes), *relief = times + GW_RELIEF * GW_SHEET(axes);
        uint8_t gathered[GW_SIDE(2)] = {0};
        const uint8_t *open = gathered;
        if (start >= 0) {
            if (window->is_contiguous) open = grid->open + start + window->offsets[2][0];
            else GW_READ_ROW(gathered, uint8_t, grid->open, window, start, axes);
            gw_read_row(times, (gw_layer){grid->field, GW_FLOAT64}, window, start, axes);
            if (has_costs) gw_read_row(costs, steps->cost, window, start, axes);
            if (steps->elevation.values) gw_read_row(relief, steps->elevation, window, start, axes);
            for (int i = 0; steps->factors && i < GW_SIDE(axes); i++)
                relief[i] = (double)(window->offsets[2][i] < 0 ? 0 : start + window->offsets[2][i]);
        }
        window->has_walls |= gw_mark_walls(times, costs, open, axes);
    }
    if (grid->ranks) gw_read_ranks(window, axes);
    for (int i = 0; steps->bands > 1 && i < GW_SIDE(axes); i++) {
        const int64_t offset = window->offsets[grid->band_axis][i];
        const double *halves = gw_halves(steps, offset < 0 ? 0 : offset);
        for (int move = 0; move < steps->moves; move++) window->halves[move][2 + i] = halves[move];
    }
}

#endif
