/* One sweep over a window: each slice across an axis offers its times to the next, a vector at a time.

   A slice of a plane is one row, and a slice of a volume has many. Rows with nothing new are passed over. */
#ifndef GRIDWAVE_SWEEP_H
#define GRIDWAVE_SWEEP_H

#include <float.h>

#include "gridwave/methods/tile_sweeping/offers.h"
#include "gridwave/methods/tile_sweeping/prefetch.h"
#include "gridwave/methods/tile_sweeping/slopes.h"

/* Note cells of the row that is being offered to, at which a greater rank arrives just as early. */
GW_APART void gw_dispute(gw_window *window, int axis, int slice, int row, uint32_t columns) {
    const int side = GW_SIDE(window->grid->axes);
    window->has_disputes = 1;
    if (axis == 2) {
        GW_EACH_BIT(column, columns) window->disputed[row * side + column] |= 1u << slice;
    } else {
        window->disputed[axis == 0 ? slice * side + row : row * side + slice] |= columns;
    }
}

/* Give a vector of cells the best of their offers, and the least rank among those that tie for it.
   Returns a bit for each cell that gains. */
GW_INLINE uint32_t gw_relax(const gw_sweep *sweep, double *to, uint32_t *disputed, gw_kind kind) {
    const gw_vector old = gw_get(to);
    gw_vector offers[GW_FAN], best = old;
    GW_UNROLL for (int i = 0; i < GW_FAN; i++)
        if (gw_is_in_fan(i, kind)) best = gw_min(offers[i] = gw_offer(sweep, to, i, kind), best);
    gw_put(to, best);
    const uint32_t gains = gw_bits(gw_less(best, old));
    if (!kind.has_ranks) return gains;

    double *ranks = to + GW_RANKS * GW_SHEET(kind.axes);
    const gw_vector old_rank = gw_get(ranks), finite = gw_min(gw_splat(DBL_MAX), best);
    gw_vector least = gw_select(gw_less(best, old), gw_splat(INFINITY), old_rank), greatest = gw_splat(0);
    GW_UNROLL for (int i = 0; i < GW_FAN; i++) {
        if (!gw_is_in_fan(i, kind)) continue;
        const gw_vector rank = gw_get(ranks - gw_offset(sweep, gw_fan[i]));
        const gw_vector if_tied = gw_select(gw_at_most(offers[i], finite), rank, gw_splat(NAN));
        least = gw_min(if_tied, least), greatest = gw_max(if_tied, greatest);
    }
    gw_put(ranks, least);
    *disputed |= gw_bits(gw_less(least, greatest)) << sweep->column;
    return gains | gw_bits(gw_less(least, old_rank));
}

/* Sweep along an axis, the way of `sign`, from the cells that are `waiting`. Returns those that gain. */
GW_INLINE gw_spots gw_sweep_as(gw_window *window, int axis, int sign, gw_spots waiting, gw_kind kind) {
    const gw_grid *grid = window->grid;
    const int side = GW_SIDE(kind.axes), across = axis == 0, along = axis == 2 ? 1 : 2;
    const int stride = kind.axes == 3 && axis == 0 ? GW_LAYER(3) : GW_ROW(kind.axes);
    double *const times = axis == 2 ? window->turned : window->upright;

    gw_sweep sweep = {window, axis, sign, sign * stride, GW_LAYER(kind.axes) + GW_ROW(kind.axes) - stride};
    sweep.corner_rule = kind.axes == 2 && window->has_walls ? grid->corner_rule : GW_NO_SIDE;
    sweep.has_bands = grid->steps.bands > 1;
    GW_UNROLL for (int i = 0; i < GW_FAN; i++) {
        if (!gw_is_in_fan(i, kind)) continue;
        const gw_move move = gw_first_step(i, kind);
        int change[3];
        change[axis] = move.ahead * sign, change[across] = move.across, change[along] = move.along;
        sweep.moves[i] = grid->moves[1 + change[0]][2 + change[1]][2 + change[2]];
        sweep.halves[i] = gw_splat(grid->steps.halves[sweep.moves[i]]);
    }

    uint32_t slices = 0, rows = 0, columns = 0; /* that gain */
    uint32_t last = 0, before_last = 0;         /* the rows with something to offer, in the last two slices */
    const int first = sign > 0 ? gw_lowest_bit(waiting.bits[axis]) : gw_highest_bit(waiting.bits[axis]);
    for (sweep.slice = first; 0 <= sweep.slice && sweep.slice < side; sweep.slice += sign) {
        const uint32_t offering = last | (kind.neighbours == 16 ? before_last : 0);
        before_last = last;
        last = waiting.bits[axis] >> sweep.slice & 1 ? waiting.bits[across] : 0;
        GW_EACH_BIT(row, (offering | offering << 1 | offering >> 1) & GW_ALL(GW_LAYERS(kind.axes))) {
            double *to = times + sweep.slice * stride + (kind.axes == 3 ? row * sweep.across : 0);
            uint32_t gains = 0, disputed = 0;
            if (kind.ground == GW_SLOPES_TOO) gw_find_factors(&sweep, to, kind);
            GW_ROLLED for (sweep.column = 0; sweep.column < side; sweep.column += GW_LANES)
                gains |= gw_relax(&sweep, to + sweep.column, &disputed, kind) << sweep.column;
            if (disputed) gw_dispute(window, axis, sweep.slice, row, disputed);
            const uint32_t has_gains = gains != 0;
            slices |= has_gains << sweep.slice, rows |= has_gains << row, columns |= gains;
            last |= has_gains << row;
            if (++window->rows_swept % 4 == 0) gw_fetch_ahead(window, kind.axes);
        }
    }
    gw_spots gained;
    gained.bits[axis] = slices, gained.bits[across] = rows, gained.bits[along] = columns;
    return gained;
}

GW_INLINE int gw_ground_of(const gw_window *window) {
    const gw_grid *grid = window->grid;
    if (gw_uses(window, GW_RELIEF)) return GW_SLOPES_TOO;
    if (grid->steps.bands > 1 || (grid->corner_rule && window->has_walls)) return GW_BANDS_AND_CORNERS_TOO;
    return gw_uses(window, GW_COSTS) ? GW_COSTS_TOO : GW_LENGTHS;
}

/* Run the sweep that was compiled for this window's kind. */
GW_APART gw_spots gw_sweep_window(gw_window *window, int axis, int sign, gw_spots waiting) {
    const int neighbours = window->grid->steps.moves, ground = gw_ground_of(window);
#define GW_SWEEP(...) gw_sweep_as(window, axis, sign, waiting, (gw_kind){__VA_ARGS__})
#define GW_KIND(axes, count, on)             \
    if (neighbours == count && ground == on) \
        return gw_uses(window, GW_RANKS) ? GW_SWEEP(axes, count, on, 1) : GW_SWEEP(axes, count, on, 0)
    GW_KIND(2, 4, GW_LENGTHS);
    GW_KIND(2, 8, GW_LENGTHS);
    GW_KIND(3, 6, GW_LENGTHS);
    GW_KIND(3, 18, GW_LENGTHS);
    GW_KIND(3, 26, GW_LENGTHS);
    GW_KIND(2, 4, GW_COSTS_TOO);
    GW_KIND(2, 8, GW_COSTS_TOO);
    GW_KIND(2, 16, GW_COSTS_TOO);
    GW_KIND(3, 6, GW_COSTS_TOO);
    GW_KIND(3, 18, GW_COSTS_TOO);
    GW_KIND(3, 26, GW_COSTS_TOO);
    GW_KIND(2, 4, GW_BANDS_AND_CORNERS_TOO);
    GW_KIND(2, 8, GW_BANDS_AND_CORNERS_TOO);
    GW_KIND(2, 16, GW_BANDS_AND_CORNERS_TOO);
    GW_KIND(2, 4, GW_SLOPES_TOO);
    GW_KIND(2, 8, GW_SLOPES_TOO);
    GW_KIND(2, 16, GW_SLOPES_TOO);
    return (gw_spots){{0}}; /* no other kind is given to the tiles */
}

#endif
