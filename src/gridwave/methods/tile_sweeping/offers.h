/* What the moves of a sweep offer to a vector of cells. The arithmetic is that of step.h, to the last bit.

   A sweep takes the fan of moves that head its way, so that a path which keeps within 45 degrees of that
   way is followed to its end in one sweep. On a plane, going down to the cell X:

           . 9 . 10 .        0 is straight, 1 and 2 are diagonal, and 9 and 10 are knight's moves.
           . 1 0 2  .        In a volume, 3 to 8 come from the rows before and behind.
           . . X .  .        With face moves alone, a diagonal stands for a step aside and a step ahead. */
#ifndef GRIDWAVE_OFFERS_H
#define GRIDWAVE_OFFERS_H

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
    int slice, column;                /* of the cells that are offered to */
    double (*factors)[GW_PLANE_SIDE]; /* for the slopes into that slice, at [slot][column] */
} gw_sweep;

GW_INLINE int gw_has_faces_only(gw_kind kind) { return kind.neighbours == 2 * kind.axes; }

GW_INLINE int gw_is_in_fan(int i, gw_kind kind) {
    if (gw_fan[i].ahead == 2) return kind.neighbours == 16;
    if (gw_fan[i].across && gw_fan[i].along) return kind.neighbours == 26;
    return !gw_fan[i].across || kind.axes == 3;
}

/* The place of a member among the five that a plane can have. */
GW_INLINE int gw_slot(int i) { return i < 3 ? i : i - 6; }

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

/* When the first step of a member of the fan arrives at the cells `to`, if it sets out at `time`.
   It is inf or NaN where there is no such step. */
GW_INLINE gw_vector gw_arrival(const gw_sweep *sweep, const double *to, int i, gw_vector time, gw_kind kind) {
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
    if (kind.ground == GW_SLOPES_TOO) step *= gw_get(sweep->factors[gw_slot(i)] + sweep->column);
    return time + step;
}

/* What a member of the fan offers to the cells `to`. */
GW_INLINE gw_vector gw_offer(const gw_sweep *sweep, const double *to, int i, gw_kind kind) {
    const gw_vector time = gw_get(to - gw_offset(sweep, gw_fan[i]));
    if (gw_first_step(i, kind).ahead) return gw_arrival(sweep, to, i, time, kind);
    const double *corner = to - sweep->ahead;
    gw_vector aside = gw_arrival(sweep, corner, i, time, kind);
    /* A way that is late at the corner has no say in a rank. With no costs, this also finds a wall there. */
    if (kind.has_ranks || kind.ground == GW_LENGTHS)
        aside = gw_select(gw_at_most(aside, gw_get(corner)), aside, gw_splat(NAN));
    return gw_arrival(sweep, to, 0, aside, kind);
}

#endif
