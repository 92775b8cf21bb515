/* Copying a window out of the grid, and its gains back in.

   The loops over a row are plain ones of a fixed length, which compilers turn into vector code. */
#ifndef GRIDWAVE_COPY_H
#define GRIDWAVE_COPY_H

#include "gridwave/methods/tile_sweeping/sheets.h"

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

/* The flat index of a row's cell in column 0 of the grid, or -1 if the row is off the grid. */
GW_INLINE int64_t gw_row_start(const gw_window *window, int layer, int row) {
    const int64_t above = window->offsets[0][layer], before = window->offsets[1][row];
    return above < 0 || before < 0 ? -1 : above + before;
}

#define GW_EACH_ROW(layer, row, axes) \
    for (int layer = 0; layer < GW_LAYERS(axes); layer++) GW_ROLLED for (int row = 0; row < GW_SIDE(axes); row++)

/* Copy one row of an array of the grid to `to`. A cell off the grid gets 0. */
#define GW_READ_ROW(to, Type, values, window, start, axes)                                             \
    do {                                                                                               \
        const int64_t *columns = (window)->offsets[2];                                                 \
        const Type *from = (const Type *)(values) + (start), *run = from + columns[0];                 \
        if ((window)->is_contiguous) {                                                                 \
            GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) (to)[i] = run[i];                   \
        } else {                                                                                       \
            GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) (to)[i] = columns[i] < 0 ? 0 : from[columns[i]]; \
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
    uint32_t below_least = UINT32_MAX, greatest = 0; /* 0, which is no rank, wraps round and so is not the least */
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
        double *to = window->upright + GW_RANKS * GW_SHEET(axes) + layer * GW_LAYER(axes) + row * GW_ROW(axes);
        if (start >= 0) GW_READ_ROW(to, uint32_t, ranks, window, start, axes);
    }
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
        double *times = window->upright + layer * GW_LAYER(axes) + row * GW_ROW(axes);
        double *costs = times + GW_COSTS * GW_SHEET(axes), *relief = times + GW_RELIEF * GW_SHEET(axes);
        uint8_t open[GW_SIDE(2)] = {0}, walls = 0;
        if (start >= 0) {
            GW_READ_ROW(open, uint8_t, grid->open, window, start, axes);
            gw_read_row(times, (gw_layer){grid->field, GW_FLOAT64}, window, start, axes);
            if (has_costs) gw_read_row(costs, steps->cost, window, start, axes);
            if (steps->elevation.values) gw_read_row(relief, steps->elevation, window, start, axes);
            for (int i = 0; steps->factors && i < GW_SIDE(axes); i++)
                relief[i] = (double)(window->offsets[2][i] < 0 ? 0 : start + window->offsets[2][i]);
        }
        GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) walls |= !open[i];
        if (!walls) continue;
        window->has_walls = 1;
        GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) {
            const double time = times[i], cost = costs[i];
            times[i] = open[i] ? time : NAN, costs[i] = open[i] ? cost : INFINITY;
        }
    }
    if (grid->ranks) gw_read_ranks(window, axes);
    for (int i = 0; steps->bands > 1 && i < GW_SIDE(axes); i++) {
        const int64_t offset = window->offsets[grid->band_axis][i];
        const double *halves = gw_halves(steps, offset < 0 ? 0 : offset);
        for (int move = 0; move < steps->moves; move++) window->halves[move][2 + i] = halves[move];
    }
}

/* Store what is better in one row than in the grid, and within the limit. Returns a bit for each such cell. */
GW_INLINE uint32_t gw_write_row(const gw_window *window, const double *times, int64_t start, uint32_t *unreached, int axes) {
    const gw_grid *grid = window->grid;
    const int has_ranks = window->sheets >> GW_RANKS & 1;
    uint32_t gains = 0;
    if (window->is_contiguous && !has_ranks) {
        double *field = grid->field + start + window->offsets[2][0];
        const gw_vector limit = gw_splat(grid->limit);
        for (int i = 0; i < GW_SIDE(axes); i += GW_LANES) {
            const gw_vector old = gw_get(field + i), time = gw_get(times + i);
            const gw_vector best = gw_min(gw_select(gw_at_most(time, limit), time, old), old);
            gw_put(field + i, best);
            gains |= gw_bits(gw_less(best, old)) << i;
            *unreached |= gw_bits(gw_less(limit, old)) << i;
        }
        if (!grid->ranks) return gains;
        uint32_t *ranks = grid->ranks + start + window->offsets[2][0], rank = window->only_rank;
        GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) ranks[i] ^= (ranks[i] ^ rank) & -(gains >> i & 1);
        return gains;
    }
    GW_ROLLED for (int i = 0; i < GW_SIDE(axes); i++) {
        if (!(times[i] <= grid->limit)) continue;
        const int64_t cell = start + window->offsets[2][i];
        const uint32_t rank = has_ranks ? (uint32_t)times[GW_RANKS * GW_SHEET(axes) + i] : window->only_rank;
        if (times[i] < grid->field[cell] || (has_ranks && times[i] == grid->field[cell] && rank < grid->ranks[cell])) {
            *unreached |= (uint32_t)(grid->field[cell] == INFINITY) << i;
            grid->field[cell] = times[i], gains |= 1u << i;
            if (grid->ranks) grid->ranks[cell] = rank;
        }
    }
    return gains;
}

/* Whether an index of the window lies before the tile, in it or after it, as 0, 1 or 2. */
GW_INLINE int gw_zone(const gw_grid *grid, const gw_visit *visit, int axis, int index) {
    return (index >= grid->halo[axis]) + (index >= grid->halo[axis] + visit->size[axis]);
}

GW_INLINE void gw_tell(gw_visit *visit, int neighbour, const double *times, int layer, int row, uint32_t columns) {
    if (!columns) return;
    gw_news *news = &visit->news[neighbour];
    double least = INFINITY;
    GW_EACH_BIT(column, columns) least = times[column] < least ? times[column] : least;
    if (!(visit->neighbours >> neighbour & 1)) *news = (gw_news){INFINITY, {{0}}};
    visit->neighbours |= 1u << neighbour;
    news->least = least < news->least ? least : news->least;
    gw_include(&news->spots, (gw_spots){{1u << layer, 1u << row, columns}});
}

/* A gain in the halo is news for the tile that it lies in. */
GW_INLINE void gw_write_window(const gw_window *window, gw_visit *visit, gw_spots gained, int axes) {
    const gw_grid *grid = window->grid;
    const uint32_t before = GW_ALL(grid->halo[2]), inside = GW_ALL(visit->size[2]) << grid->halo[2];
    GW_EACH_BIT(layer, gained.bits[0]) GW_EACH_BIT(row, gained.bits[1]) {
        const int64_t start = gw_row_start(window, layer, row);
        const double *times = window->upright + layer * GW_LAYER(axes) + row * GW_ROW(axes);
        uint32_t unreached = 0;
        const uint32_t gains = gw_write_row(window, times, start, &unreached, axes);
        visit->reached += gw_count_bits(gains & unreached);
        const int middle = 9 * gw_zone(grid, visit, 0, layer) + 3 * gw_zone(grid, visit, 1, row) + 1;
        gw_tell(visit, middle - 1, times, layer, row, gains & before);
        if (middle != 13) gw_tell(visit, middle, times, layer, row, gains & inside);
        gw_tell(visit, middle + 1, times, layer, row, gains & ~(before | inside));
    }
    if (!window->has_disputes) return;
    GW_EACH_ROW(layer, row, axes) GW_EACH_BIT(column, window->disputed[layer * GW_SIDE(axes) + row])
        visit->disputed[visit->disputes++] = gw_row_start(window, layer, row) + window->offsets[2][column];
}

#endif
