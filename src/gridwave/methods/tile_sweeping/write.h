/* Copying a window's gains back into the grid, and telling the tiles around it of theirs. */
#ifndef GRIDWAVE_WRITE_H
#define GRIDWAVE_WRITE_H

#include <float.h>

#include "gridwave/methods/tile_sweeping/read.h"

/* Store the ranks of those cells of a vector that are better than the grid's, by their times or on a tie. */
GW_INLINE uint32_t gw_write_ranks(uint32_t *__restrict ranks, const double *own, uint32_t better,
                                  uint32_t tied) {
    if (tied) {
        double old[GW_LANES];
        gw_copy_run(old, (gw_layer){ranks, GW_UINT32}, 0, GW_LANES);
        better |= tied & gw_bits(gw_less(gw_get(own), gw_get(old)));
    }
    double chosen[GW_LANES]; /* A wall's NaN has no rank to be cast to. */
    gw_put(chosen, gw_max(gw_get(own), gw_splat(0)));
    GW_ROLLED for (int i = 0; i < GW_LANES; i++)
        ranks[i] ^= (ranks[i] ^ (uint32_t)chosen[i]) & -(better >> i & 1);
    return better;
}

/* Store those of a row's gains that are better than the grid's, and within the limit. Returns them. */
GW_INLINE uint32_t gw_write_row(gw_window *window, int layer, int row, uint32_t gained, int axes) {
    const gw_grid *grid = window->grid;
    const int64_t start = gw_row_start(window, layer, row);
    const double *times = gw_row(window, layer, row, axes), *own_ranks = times + GW_LABELS * GW_SHEET(axes);
    const gw_vector limit = gw_splat(grid->limit);
    double *const field = grid->field;
    uint32_t *const ranks = grid->ranks, stored = 0;
    if (window->is_contiguous && !grid->wraps[0] && !grid->wraps[1] && !ranks && grid->limit == DBL_MAX) {
        /* No cell is in the window twice, so every gain is better than the grid's. */
        double *run = field + start + window->offsets[2][0];
        GW_UNROLL for (int x = 0; x < GW_COLUMNS; x += GW_LANES)
            gw_put(run + x, gw_min(gw_get(times + x), gw_get(run + x)));
        return gained;
    }
    GW_EACH_BIT(x, gw_vectors_of(gained & window->runs)) {
        const int64_t cell = start + window->offsets[2][x];
        const gw_vector old = gw_get(field + cell), found = gw_get(times + x);
        const gw_vector time = gw_select(gw_at_most(found, limit), found, gw_splat(NAN));
        uint32_t better = gw_bits(gw_less(time, old));
        gw_put(field + cell, gw_min(time, old));
        if (window->has_ranks) {
            better = gw_write_ranks(ranks + cell, own_ranks + x, better, gw_bits(gw_equal(time, old)));
        } else if (ranks) {
            const uint32_t rank = window->only_rank;
            GW_ROLLED for (int i = 0; i < GW_LANES; i++)
                ranks[cell + i] ^= (ranks[cell + i] ^ rank) & -(better >> i & 1);
        }
        stored |= better << x;
    }
    GW_EACH_BIT(x, gained & ~window->runs) {
        const int64_t cell = start + window->offsets[2][x];
        const uint32_t rank = window->has_ranks ? (uint32_t)own_ranks[x] : window->only_rank;
        const double time = times[x], old = field[cell];
        if (time <= grid->limit && (time < old || (window->has_ranks && time == old && rank < ranks[cell]))) {
            field[cell] = time, stored |= 1u << x;
            if (ranks) ranks[cell] = rank;
        }
    }
    return stored;
}

/* Whether a layer or a row of the window lies before the tile, in it or after it, as -1, 0 or 1. */
GW_INLINE int gw_zone(const gw_window *window, int axis, int index) {
    const int halo = window->grid->halo[axis];
    return (index >= halo + window->size[axis]) - (index < halo);
}

/* Let a neighbour's news be that of these cells of a row, if one of them is earlier. */
GW_INLINE void gw_tell(gw_window *window, int side, gw_news news, const double *times, uint32_t columns) {
    GW_EACH_BIT(x, columns) news.time = times[x] < news.time ? times[x] : news.time;
    if (!(window->neighbours >> side & 1) || news.time < window->news[side].time)
        window->news[side] = news;
    window->neighbours |= 1u << side;
}

/* A gain in the halo is marked for the tile that it lies in. */
GW_INLINE void gw_write_window(gw_window *window, int axes) {
    const int halo = window->grid->halo[2];
    for (int layer = 0; layer < GW_LAYERS(axes); layer++) GW_EACH_BIT(row, window->rows_read[layer]) {
        const int index = layer * GW_ROWS(axes) + row;
        if (!window->gained[index]) continue;
        const int64_t number = window->offsets[0][layer] + window->offsets[1][row];
        const double *times = gw_row(window, layer, row, axes);
        const uint32_t stored = gw_write_row(window, layer, row, window->gained[index], axes);

        const int a = gw_zone(window, 0, layer), b = gw_zone(window, 1, row);
        const int side = GW_ITSELF + 9 * a + 3 * b;
        const gw_news news = {INFINITY, a > 0 ? 0 : a < 0 ? 31 : layer, b > 0 ? 0 : b < 0 ? 31 : (int)row};
        const uint32_t before = stored & GW_ALL(halo), inside = stored & window->inside[2];
        const uint32_t after = stored ^ before ^ inside;
        if (before) {
            window->marks[0][number].last |= before;
            gw_tell(window, side - 1, news, times, before);
        }
        if (inside && side != GW_ITSELF) {
            window->marks[1][number].columns |= inside;
            gw_tell(window, side, news, times, inside);
        }
        if (after) {
            window->marks[2][number].first |= after >> (halo + window->size[2]);
            gw_tell(window, side + 1, news, times, after);
        }
    }
}

#endif
