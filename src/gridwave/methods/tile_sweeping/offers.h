/* What one move from a row offers to a vector of cells. The arithmetic is that of step.h, to the last bit. */
#ifndef GRIDWAVE_OFFERS_H
#define GRIDWAVE_OFFERS_H

#include <float.h>

#include "gridwave/methods/tile_sweeping/read.h"

/* What the time of a step depends on. Each includes those before it. */
enum { GW_LENGTHS, GW_COSTS_TOO, GW_BANDS_AND_CORNERS_TOO, GW_SLOPES_TOO };

/* Relaxing is compiled apart for each kind, so that its loops over the moves unroll into straight code. */
typedef struct {
    int axes, neighbours, ground, has_ranks, has_objects;
} gw_kind;

typedef struct {
    int layers, rows, columns;
} gw_move;

/* The row that is being relaxed, and the first column of the vector that it offers to. */
typedef struct {
    gw_window *window;
    int layer, row, column;
    int index;      /* This numbers the row among all of the window. */
    double *sheets; /* This is the row's start in the first sheet. */
} gw_place;

#define GW_ABS(change) ((change) < 0 ? -(change) : (change))

GW_INLINE int gw_reach(gw_kind kind) { return kind.neighbours == 16 ? 2 : 1; }

GW_INLINE int gw_is_move(gw_move move, gw_kind kind) {
    const int faces = GW_ABS(move.layers) + GW_ABS(move.rows) + GW_ABS(move.columns);
    if (GW_ABS(move.rows) == 2 || GW_ABS(move.columns) == 2) return kind.neighbours == 16 && faces == 3;
    return faces && faces <= (kind.neighbours == 2 * kind.axes ? 1 : kind.neighbours == 26 ? 3 : 2);
}

GW_INLINE int gw_number(const gw_grid *grid, gw_move move) {
    return grid->moves[1 + move.layers][2 + move.rows][2 + move.columns];
}

GW_INLINE int gw_rows_on(gw_move move, gw_kind kind) { return move.layers * GW_ROWS(kind.axes) + move.rows; }

/* The vector of a sheet where a move starts, and where it ends. */
GW_INLINE double *gw_from(gw_place at, int sheet, gw_move move, gw_kind kind) {
    return at.sheets + sheet * GW_SHEET(kind.axes) + at.column - move.columns;
}
GW_INLINE double *gw_to(gw_place at, int sheet, gw_move move, gw_kind kind) {
    return at.sheets + sheet * GW_SHEET(kind.axes) + at.column + gw_rows_on(move, kind) * GW_STRIDE;
}

/* How far, in a sheet, the first cell that a knight's move crosses is from its start. Other moves have 0. */
GW_INLINE int gw_lead(gw_move move) { return move.rows / 2 * GW_STRIDE + move.columns / 2; }

/* Half the length of a move. On a flat grid its mirror images share a number, and so a register. */
GW_INLINE gw_vector gw_half(gw_place at, gw_move move, gw_kind kind) {
    const gw_grid *grid = at.window->grid;
    if (kind.ground < GW_BANDS_AND_CORNERS_TOO || kind.axes == 3 || grid->steps.bands == 1)
        return gw_splat(grid->halves[GW_ABS(move.layers)][GW_ABS(move.rows)][GW_ABS(move.columns)]);
    const double *halves = at.window->halves[gw_number(grid, move)] + GW_BAND_MARGIN;
    return grid->band_axis == 1 ? gw_splat(halves[at.row]) : gw_get(halves + at.column - move.columns);
}

GW_INLINE uint32_t gw_moved(uint32_t columns, gw_move move) {
    return move.columns > 0 ? columns << move.columns : columns >> -move.columns;
}

/* The columns at which a diagonal move may end. It needs one cell beside it if 16-way, and otherwise all. */
GW_INLINE uint32_t gw_clear_of_corners(gw_place at, gw_move move, gw_kind kind) {
    const uint32_t *open = at.window->open + at.index, ending = open[gw_rows_on(move, kind)];
    if (kind.neighbours == 16) return open[0] | gw_moved(ending, move);
    const uint32_t box = open[0] & open[move.rows] & open[move.layers * GW_ROWS(kind.axes)] & ending;
    return box & gw_moved(box, move);
}

/* The time of a move on the flat, or NaN where a wall forbids it. */
GW_INLINE gw_vector gw_flat_step(gw_place at, gw_move move, gw_kind kind) {
    const gw_vector half = gw_half(at, move, kind);
    if (kind.ground == GW_LENGTHS) return GW_FLAT_TIME(1.0, 1.0, half);
    const double *from = gw_from(at, GW_COSTS, move, kind), *to = gw_to(at, GW_COSTS, move, kind);
    const int lead = gw_lead(move), is_diagonal = !!move.layers + !!move.rows + !!move.columns > 1;
    if (lead) return GW_KNIGHT_TIME(gw_get(from), gw_get(to), gw_get(from + lead), gw_get(to - lead), half);
    const gw_vector step = GW_FLAT_TIME(gw_get(from), gw_get(to), half);
    if (kind.ground < GW_BANDS_AND_CORNERS_TOO || !is_diagonal || !at.window->has_corners) return step;
    return gw_where(gw_clear_of_corners(at, move, kind) >> at.column, step);
}

GW_INLINE gw_vector gw_toblers(gw_vector rise, gw_vector half) {
    const gw_vector signed_tilt = GW_TOBLER_TILT(rise, half), tilt = gw_max(signed_tilt, -signed_tilt);
    gw_vector factor;
    GW_TOBLER(gw_vector, factor, tilt, gw_powers_of_two);
    return gw_select(gw_at_most(tilt, gw_splat(GW_STEEPEST)), factor, gw_splat(NAN));
}

/* The factors of Tobler's walk between two vectors of heights. A knight's move climbs in two halves. */
GW_APART gw_vector gw_walk_factors(const double *from, const double *to, int lead, gw_vector half,
                                   double sign) {
    if (!lead) return gw_toblers(sign * (gw_get(to) - gw_get(from)), half);
    const gw_vector middle = GW_MEAN(gw_get(from + lead), gw_get(to - lead));
    return GW_MEAN(gw_toblers(sign * (middle - gw_get(from)), half * 0.5),
                   gw_toblers(sign * (gw_get(to) - middle), half * 0.5));
}

GW_APART gw_vector gw_stored_factors(const gw_window *window, int row, int column, gw_move move) {
    const int64_t from = gw_row_start(window, 0, row), to = gw_row_start(window, 0, row + move.rows);
    const int64_t *columns = window->offsets[2];
    double factors[GW_LANES];
    for (int i = 0, end = column, start = end - move.columns; i < GW_LANES; i++, start++, end++) {
        factors[i] = NAN;
        if ((unsigned)(start | end) < GW_COLUMNS && (to | columns[start] | columns[end]) >= 0)
            factors[i] = gw_stored_factor(&window->grid->steps, from + columns[start], to + columns[end],
                                          gw_number(window->grid, move));
    }
    return gw_get(factors);
}

GW_INLINE gw_vector gw_step(gw_place at, gw_move move, gw_kind kind) {
    const gw_steps *steps = &at.window->grid->steps;
    const gw_vector flat = gw_flat_step(at, move, kind);
    if (kind.has_objects) {
        const gw_vector left = gw_get(gw_from(at, GW_LABELS, move, kind));
        return gw_select(gw_equal(left, gw_get(gw_to(at, GW_LABELS, move, kind))), flat, gw_splat(NAN));
    }
    if (kind.ground < GW_SLOPES_TOO) return flat;
    if (steps->factors) return flat * gw_stored_factors(at.window, at.row, at.column, move);
    return flat * gw_walk_factors(gw_from(at, GW_HEIGHTS, move, kind), gw_to(at, GW_HEIGHTS, move, kind),
                                  gw_lead(move), gw_half(at, move, kind), steps->reversed ? -1 : 1);
}

/* When a move arrives. It is inf or NaN where there is no such move, and may be so where it arrives late. */
GW_INLINE gw_vector gw_offer(gw_place at, gw_move move, gw_kind kind) {
    const gw_vector time = gw_get(gw_from(at, GW_TIMES, move, kind));
    if (kind.ground == GW_SLOPES_TOO) { /* Factors are slow to work out, and half the moves head backward. */
        const double least_factor = at.window->grid->steps.factors ? 0 : 0.59; /* Tobler's is 0.6. */
        const gw_vector to_beat = gw_min(gw_splat(DBL_MAX), gw_get(gw_to(at, GW_TIMES, move, kind)));
        const gw_vector at_best = time + gw_flat_step(at, move, kind) * least_factor;
        if (!gw_bits(gw_at_most(at_best, to_beat))) return gw_splat(NAN);
    }
    return time + gw_step(at, move, kind);
}

#endif
