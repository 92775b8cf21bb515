/* One sweep over a window: each slice across an axis offers its times to the next, a vector at a time.

   A sweep takes the fan of moves that head its way, so that a path which keeps within 45 degrees of that
   way is followed to its end in one sweep. On a plane, going down:

           . 9 . 10 .        0 is straight, 1 and 2 are diagonal, and 9 and 10 are knight's moves.
           . 1 0 2  .        In a volume, 3 to 8 come from the rows before and behind.
           . . X .  .        With face moves alone, a diagonal stands for a step aside and a step ahead.

   The arithmetic is that of step.h, to the last bit. */
#ifndef GRIDWAVE_SWEEP_H
#define GRIDWAVE_SWEEP_H

#include <float.h>

#include "gridwave/methods/tile_sweeping/sheets.h"

/* A move, as a sweep sees it: to later slices, to other rows of a slice, and along a row. */
typedef struct {
    int ahead, across, along;
} gw_move;

enum { GW_FAN = 11 };
static const gw_move gw_fan[GW_FAN] = {{1, 0, 0},   {1, 0, 1}, {1, 0, -1}, {1, 1, 0}, {1, -1, 0}, {1, 1, 1},
                                       {1, 1, -1}, {1, -1, 1}, {1, -1, -1}, {2, 0, 1}, {2, 0, -1}};

/* What the time of a step depends on. Each includes those before it. */
enum { GW_LENGTHS, GW_COSTS_TOO, GW_BANDS_AND_CORNERS_TOO, GW_SLOPES_TOO };

/* What sweeps are compiled apart for. */
typedef struct {
    int axes, neighbours, ground, has_ranks;
} gw_kind;

/* One sweep, and where it has got to. */
typedef struct {
    gw_window *window;
    int axis, sign;
    int ahead, across; /* from a cell to the one in the next slice, and in the next row of its slice */
    int moves[GW_FAN]; /* the grid's number for each of the fan, or for its step aside */
    gw_vector halves[GW_FAN];
    int corner_rule, has_bands;
    int slice, column; /* of the cells that are offered to */
} gw_sweep;

GW_INLINE int gw_has_faces_only(gw_kind kind) { return kind.neighbours == 2 * kind.axes; }

GW_INLINE int gw_is_in_fan(int i, gw_kind kind) {
    if (gw_fan[i].ahead == 2) return kind.neighbours == 16;
    if (gw_fan[i].across && gw_fan[i].along) return kind.neighbours == 26;
    return !gw_fan[i].across || kind.axes == 3;
}

/* The first step that a member of the fan stands for. */
GW_INLINE gw_move gw_first_step(int i, gw_kind kind) {
    return (gw_move){i && gw_has_faces_only(kind) ? 0 : gw_fan[i].ahead, gw_fan[i].across, gw_fan[i].along};
}

GW_INLINE int gw_offset(const gw_sweep *sweep, gw_move move) {
    return move.ahead * sweep->ahead + move.across * sweep->across + move.along;
}

/* Half the length of the first step of a member of the fan. */
GW_INLINE gw_vector gw_half(const gw_sweep *sweep, int i, gw_kind kind) {
    if (kind.ground < GW_BANDS_AND_CORNERS_TOO || !sweep->has_bands) return sweep->halves[i];
    const double *halves = sweep->window->halves[sweep->moves[i]] + 2;
    if (sweep->window->grid->band_axis == sweep->axis)
        return gw_splat(halves[sweep->slice - gw_fan[i].ahead * sweep->sign]);
    return gw_get(halves + sweep->column - gw_fan[i].along);
}

GW_INLINE gw_vector gw_toblers(gw_vector rise, gw_vector half, int reversed) {
    const gw_vector signed_tilt = GW_TOBLER_TILT(reversed ? -rise : rise, half);
    const gw_vector tilt = gw_max(signed_tilt, -signed_tilt);
    gw_vector factor;
    GW_TOBLER(gw_vector, factor, tilt, gw_powers_of_two);
    return gw_select(gw_at_most(tilt, gw_splat(GW_STEEPEST)), factor, gw_splat(NAN));
}

/* The factors for the slopes of a move between two vectors of GW_RELIEF. A knight's move has a `lead`. */
GW_APART gw_vector gw_slope_factors(const gw_steps *steps, const double *from, const double *to, int lead,
                                    int move, gw_vector half) {
    if (steps->factors) {
        double factors[GW_LANES];
        for (int i = 0; i < GW_LANES; i++)
            factors[i] = gw_stored_factor(steps, (int64_t)from[i], (int64_t)to[i], move);
        return gw_get(factors);
    }
    if (!lead) return gw_toblers(gw_get(to) - gw_get(from), half, steps->reversed);
    const gw_vector middle = GW_MEAN(gw_get(from + lead), gw_get(to - lead));
    return GW_MEAN(gw_toblers(middle - gw_get(from), half * 0.5, steps->reversed),
                   gw_toblers(gw_get(to) - middle, half * 0.5, steps->reversed));
}

/* When the first step of a member of the fan arrives at the cells `to`, if it sets out at `time`.
   It is inf or NaN where there is no such step, and may be so where it would be later than `to_beat`. */
GW_INLINE gw_vector gw_arrival(const gw_sweep *sweep, const double *to, int i, gw_vector time, gw_vector to_beat,
                               gw_kind kind) {
    const gw_move move = gw_first_step(i, kind);
    const int offset = gw_offset(sweep, move), lead = move.ahead == 2 ? sweep->ahead : 0;
    const gw_vector half = gw_half(sweep, i, kind);
    if (kind.ground == GW_LENGTHS) return time + GW_FLAT_TIME(1.0, 1.0, half);

    const double *cost = to + GW_COSTS * GW_SHEET(kind.axes);
    gw_vector step = GW_FLAT_TIME(gw_get(cost - offset), gw_get(cost), half);
    if (move.ahead == 2)
        step = GW_KNIGHT_TIME(gw_get(cost - offset), gw_get(cost), gw_get(cost - offset + lead),
                              gw_get(cost - lead), half);
    if (kind.ground >= GW_BANDS_AND_CORNERS_TOO && move.ahead == 1 && move.along && sweep->corner_rule) {
        const gw_vector one = gw_get(cost - sweep->ahead), other = gw_get(cost - move.along);
        const gw_vector side = sweep->corner_rule == GW_ONE_SIDE ? gw_min(one, other) : gw_max(one, other);
        step += side - side; /* NaN if it is a wall, and else 0 */
    }
    if (kind.ground < GW_SLOPES_TOO) return time + step;

    /* A slope takes long to work out, and most offers would lose at the gentlest. */
    const gw_grid *grid = sweep->window->grid;
    const gw_vector soonest = time + step * grid->least_factor;
    if (!gw_bits(gw_at_most(soonest, gw_min(gw_splat(DBL_MAX), to_beat)))) return gw_splat(INFINITY);
    const double *relief = to + GW_RELIEF * GW_SHEET(kind.axes);
    return time + step * gw_slope_factors(&grid->steps, relief - offset, relief, lead, sweep->moves[i], half);
}

/* What a member of the fan offers to the cells `to`. */
GW_INLINE gw_vector gw_offer(const gw_sweep *sweep, const double *to, int i, gw_vector to_beat, gw_kind kind) {
    const gw_vector time = gw_get(to - gw_offset(sweep, gw_fan[i]));
    if (gw_first_step(i, kind).ahead) return gw_arrival(sweep, to, i, time, to_beat, kind);
    const double *corner = to - sweep->ahead;
    gw_vector aside = gw_arrival(sweep, corner, i, time, gw_get(corner), kind);
    /* A way that is late at the corner has no say in a rank. With no costs, only this tells of a wall there. */
    if (kind.has_ranks || kind.ground == GW_LENGTHS)
        aside = gw_select(gw_at_most(aside, gw_get(corner)), aside, gw_splat(NAN));
    return gw_arrival(sweep, to, 0, aside, to_beat, kind);
}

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
        if (gw_is_in_fan(i, kind)) best = gw_min(offers[i] = gw_offer(sweep, to, i, best, kind), best);
    gw_put(to, best);
    const uint32_t gains = gw_bits(gw_less(best, old));
    if (!kind.has_ranks) return gains;

    double *ranks = to + GW_RANKS * GW_SHEET(kind.axes);
    const gw_vector old_rank = gw_get(ranks), none = gw_splat(NAN), finite = gw_min(gw_splat(DBL_MAX), best);
    gw_vector least = gw_select(gw_less(best, old), gw_splat(INFINITY), old_rank), greatest = gw_splat(0);
    GW_UNROLL for (int i = 0; i < GW_FAN; i++) {
        if (!gw_is_in_fan(i, kind)) continue;
        const gw_vector rank = gw_select(gw_at_most(offers[i], finite), gw_get(ranks - gw_offset(sweep, gw_fan[i])), none);
        least = gw_min(rank, least), greatest = gw_max(rank, greatest);
    }
    gw_put(ranks, least);
    *disputed |= gw_bits(gw_less(least, greatest)) << sweep->column;
    return gains | gw_bits(gw_less(least, old_rank));
}

/* Sweep along an axis, up it or down it by `sign`, from the cells that are `waiting`. Returns those that gain. */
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
            GW_ROLLED for (sweep.column = 0; sweep.column < side; sweep.column += GW_LANES)
                gains |= gw_relax(&sweep, to + sweep.column, &disputed, kind) << sweep.column;
            if (disputed) gw_dispute(window, axis, sweep.slice, row, disputed);
            const uint32_t has_gains = gains != 0;
            last |= has_gains << row, rows |= has_gains << row, slices |= has_gains << sweep.slice, columns |= gains;
            window->swept += side;
            if (window->swept % (4 * side) == 0) gw_fetch_ahead(window, kind.axes);
        }
    }
    gw_spots gained;
    gained.bits[axis] = slices, gained.bits[across] = rows, gained.bits[along] = columns;
    return gained;
}

/* Call the sweep that was compiled for this window's kind. */
GW_APART gw_spots gw_sweep_window(gw_window *window, int axis, int sign, gw_spots waiting) {
    const gw_grid *grid = window->grid;
    const int has_corners = window->has_walls && grid->corner_rule, has_ranks = window->sheets >> GW_RANKS & 1;
    const int ground = window->sheets >> GW_RELIEF & 1          ? GW_SLOPES_TOO
                       : has_corners || grid->steps.bands > 1 ? GW_BANDS_AND_CORNERS_TOO
                       : window->sheets >> GW_COSTS & 1       ? GW_COSTS_TOO
                                                              : GW_LENGTHS;
#define GW_TRY(axes, neighbours, its_ground)                                                             \
    if (grid->steps.moves == (neighbours) && ground == (its_ground))                                     \
        return has_ranks ? gw_sweep_as(window, axis, sign, waiting, (gw_kind){axes, neighbours, its_ground, 1}) \
                         : gw_sweep_as(window, axis, sign, waiting, (gw_kind){axes, neighbours, its_ground, 0});
#define GW_TRY_FLAT(axes, neighbours) GW_TRY(axes, neighbours, GW_LENGTHS) GW_TRY(axes, neighbours, GW_COSTS_TOO)
#define GW_TRY_PLANE(neighbours) \
    GW_TRY_FLAT(2, neighbours) GW_TRY(2, neighbours, GW_BANDS_AND_CORNERS_TOO) GW_TRY(2, neighbours, GW_SLOPES_TOO)
    GW_TRY_PLANE(4) GW_TRY_PLANE(8) GW_TRY_PLANE(16) GW_TRY_FLAT(3, 6) GW_TRY_FLAT(3, 18) GW_TRY_FLAT(3, 26)
    return (gw_spots){{0}};
}

#endif
