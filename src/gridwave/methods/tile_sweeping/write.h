/* Copying a window's gains back into the grid, and telling the tiles around it of theirs. */
#ifndef GRIDWAVE_WRITE_H
#define GRIDWAVE_WRITE_H

#include "gridwave/methods/tile_sweeping/sheets.h"

/* Store the cells of a row that are better than the grid's, and within the limit. Returns a bit for each,
   and sets one in `unreached` for each that had no time. */
GW_INLINE uint32_t gw_write_row(const gw_window *window, const double *times, int64_t start,
                                uint32_t *unreached, int axes) {
    const gw_grid *grid = window->grid;
    const int has_ranks = gw_uses(window, GW_RANKS);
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
        const double old = grid->field[cell];
        if (times[i] < old || (has_ranks && times[i] == old && rank < grid->ranks[cell])) {
            *unreached |= (uint32_t)(old == INFINITY) << i;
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

/* Add these columns of a row to a neighbour's news. */
GW_INLINE void gw_tell(gw_visit *visit, int neighbour, const double *times, int layer, int row,
                       uint32_t columns) {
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
        const double *times = gw_row(window, GW_TIMES, layer, row, axes);
        uint32_t unreached = 0;
        const uint32_t gains = gw_write_row(window, times, start, &unreached, axes);
        visit->reached += gw_count_bits(gains & unreached);
        const int middle = 9 * gw_zone(grid, visit, 0, layer) + 3 * gw_zone(grid, visit, 1, row) + 1;
        gw_tell(visit, middle - 1, times, layer, row, gains & before);
        if (middle != GW_ITSELF) gw_tell(visit, middle, times, layer, row, gains & inside);
        gw_tell(visit, middle + 1, times, layer, row, gains & ~(before | inside));
    }
    if (!window->has_disputes) return;
    GW_EACH_ROW(layer, row, axes) GW_EACH_BIT(column, window->disputed[layer * GW_SIDE(axes) + row])
        visit->disputed[visit->disputes++] = gw_row_start(window, layer, row) + window->offsets[2][column];
}

#endif
