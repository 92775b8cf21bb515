/* Relaxing the waiting cells of one row: first along the row, and then across to the rows around it.

   Only the vectors beside a waiting cell are looked at, so walls and settled ground cost nothing. */
#ifndef GRIDWAVE_RELAX_H
#define GRIDWAVE_RELAX_H

#include "gridwave/methods/tile_sweeping/offers.h"

/* The cells of a vector for which a move along the row is better, or as good and from another rank. */
GW_INLINE uint32_t gw_challenged(gw_place at, gw_move move, gw_kind kind) {
    const gw_vector offer = gw_offer(at, move, kind), old = gw_get(gw_to(at, GW_TIMES, move, kind));
    if (!kind.has_ranks) return gw_bits(gw_less(offer, old)) << at.column;
    const gw_vector theirs = gw_get(gw_from(at, GW_LABELS, move, kind));
    const gw_vector own = gw_get(gw_to(at, GW_LABELS, move, kind));
    const uint32_t ties = gw_bits(gw_at_most(offer, gw_min(gw_splat(DBL_MAX), old)));
    return (gw_bits(gw_less(offer, old)) | (ties & ~gw_bits(gw_equal(theirs, own)))) << at.column;
}

/* Relax all cells from the first challenged one to just before the last, and leave only that one challenged.
   Where runs are many and short, this is quicker than to guess wrongly where each ends. Returns the gains. */
GW_INLINE uint32_t gw_scan_along(gw_place at, gw_move move, uint32_t *challenged, gw_kind kind) {
    const int low = gw_lowest_bit(*challenged), high = gw_highest_bit(*challenged);
    const int first = move.columns > 0 ? low : high, last = low + high - first;
    double time = at.sheets[first - move.columns], steps[GW_LANES];
    uint32_t gains = 0;
    for (at.column = first; at.column != last; at.column += move.columns) {
        gw_put(steps, gw_step(at, move, kind));
        const double offer = time + steps[0], old = at.sheets[at.column];
        gains |= (uint32_t)(offer < old) << at.column;
        at.sheets[at.column] = time = offer < old ? offer : old;
    }
    *challenged = 1u << last;
    return gains;
}

/* From each challenged cell, go on along the row a cell at a time while that gains. Returns the gains. */
GW_INLINE uint32_t gw_run_along(gw_place at, gw_move move, uint32_t challenged, gw_kind kind) {
    double *times = at.sheets, *ranks = times + GW_LABELS * GW_SHEET(kind.axes), steps[GW_LANES] = {0};
    const int together = kind.ground == GW_SLOPES_TOO ? GW_LANES : 1; /* So many steps are kept at a time. */
    const uint32_t run_starts = challenged & ~gw_moved(challenged, move);
    const int may_scan = !kind.has_ranks && together == 1 && run_starts & (run_starts - 1);
    uint32_t gains = may_scan ? gw_scan_along(at, move, &challenged, kind) : 0;
    at.column = GW_STRIDE;
    while (challenged) {
        int x = move.columns > 0 ? gw_lowest_bit(challenged) : gw_highest_bit(challenged);
        const double rank = kind.has_ranks ? ranks[x - move.columns] : 0;
        for (double time = times[x - move.columns];; x += move.columns) { /* The margin's NaN ends the run. */
            if (together == 1 || at.column != (x & -together)) {
                at.column = x & -together;
                gw_put(steps, gw_step(at, move, kind));
            }
            time += steps[x - at.column];
            const int is_tie = kind.has_ranks && time == times[x] && time < INFINITY;
            if (is_tie && rank > ranks[x]) at.window->disputed[at.index] |= 1u << x;
            if (!(time < times[x] || (is_tie && rank < ranks[x]))) break;
            times[x] = time, gains |= 1u << x;
            if (kind.has_ranks) ranks[x] = rank;
        }
        challenged &= (uint32_t)(move.columns > 0 ? ~UINT64_C(1) << x : ((UINT64_C(1) << (x + 1)) - 1) >> 1);
    }
    return gains;
}

/* Returns the cells that gain. A way never turns back, so one pass each way leaves nothing to gain. */
GW_INLINE uint32_t gw_relax_along(gw_place at, uint32_t waiting, gw_kind kind) {
    const gw_move right = {0, 0, 1}, left = {0, 0, -1};
    uint32_t rightward = 0, leftward = 0;
    GW_EACH_BIT(column, gw_vectors_of((waiting << 1 | waiting >> 1) & at.window->open[at.index])) {
        at.column = column;
        rightward |= gw_challenged(at, right, kind), leftward |= gw_challenged(at, left, kind);
    }
    const uint32_t gains = gw_run_along(at, right, rightward, kind);
    return gains | gw_run_along(at, left, leftward, kind);
}

/* What a vector of another row is to hold. */
typedef struct {
    gw_vector times, ranks;
} gw_outcome;

/* Find the best offers to a vector of the row that `move` leads to, and the least rank among those that tie.
   Returns a bit for each cell that gains. */
GW_INLINE uint32_t gw_choose(gw_place at, gw_move move, gw_outcome *outcome, gw_kind kind) {
    const gw_vector old = gw_get(gw_to(at, GW_TIMES, move, kind));
    /* With lengths alone, rows that mirror each other get the same offers, which the compiler then shares. */
    gw_vector offers[5], best = kind.ground == GW_LENGTHS ? gw_splat(INFINITY) : old;
    GW_UNROLL for (move.columns = -2; move.columns <= 2; move.columns++)
        if (gw_is_move(move, kind)) best = gw_min(offers[2 + move.columns] = gw_offer(at, move, kind), best);
    outcome->times = best = kind.ground == GW_LENGTHS ? gw_min(best, old) : best;
    if (!kind.has_ranks) return gw_bits(gw_less(best, old));

    const gw_vector old_rank = gw_get(gw_to(at, GW_LABELS, move, kind));
    const gw_vector finite = gw_min(gw_splat(DBL_MAX), best);
    gw_vector least = gw_select(gw_less(best, old), gw_splat(INFINITY), old_rank), greatest = gw_splat(0);
    GW_UNROLL for (move.columns = -2; move.columns <= 2; move.columns++) {
        if (!gw_is_move(move, kind)) continue;
        const gw_vector rank = gw_get(gw_from(at, GW_LABELS, move, kind));
        const gw_vector offer = offers[2 + move.columns];
        const gw_vector if_tied = gw_select(gw_at_most(offer, finite), rank, gw_splat(NAN));
        least = gw_min(if_tied, least), greatest = gw_max(if_tied, greatest);
    }
    outcome->ranks = least;
    at.window->disputed[at.index + gw_rows_on(move, kind)] |= gw_bits(gw_less(least, greatest)) << at.column;
    return gw_bits(gw_less(best, old)) | gw_bits(gw_less(least, old_rank));
}

/* Loop over the other rows that moves lead to. They are among 3 x 3 in a volume, and among 5 on a plane. */
GW_INLINE gw_move gw_other_row(int i, gw_kind kind) {
    return kind.axes == 3 ? (gw_move){i / 3 - 1, i % 3 - 1, 0} : (gw_move){0, i - 4, 0};
}
GW_INLINE int gw_leads_there(gw_move move, gw_kind kind) {
    return GW_ABS(move.rows) == 2 ? kind.neighbours == 16 : GW_ABS(move.rows) < 2 && gw_is_move(move, kind);
}
#define GW_EACH_OTHER_ROW(i) \
    GW_UNROLL for (int i = 0; i < 9; i++) if (gw_leads_there(gw_other_row(i, kind), kind))

GW_INLINE void gw_relax_across(gw_place at, uint32_t waiting, gw_kind kind) {
    gw_window *window = at.window;
    uint32_t gains[9] = {0}, open = 0;
    GW_EACH_OTHER_ROW(i) open |= window->open[at.index + gw_rows_on(gw_other_row(i, kind), kind)];
    for (int i = 0; kind.neighbours > 2 * kind.axes && i < gw_reach(kind); i++)
        waiting |= waiting << 1 | waiting >> 1;
    window->swept += gw_count_bits(waiting & open);
    GW_EACH_BIT(column, gw_vectors_of(waiting & open)) {
        /* All loads come before all stores, so that the row's own values are loaded once. */
        gw_outcome outcomes[9];
        at.column = column;
        GW_EACH_OTHER_ROW(i) gains[i] |= gw_choose(at, gw_other_row(i, kind), &outcomes[i], kind) << column;
        GW_EACH_OTHER_ROW(i) {
            gw_put(gw_to(at, GW_TIMES, gw_other_row(i, kind), kind), outcomes[i].times);
            if (kind.has_ranks) gw_put(gw_to(at, GW_LABELS, gw_other_row(i, kind), kind), outcomes[i].ranks);
        }
    }
    GW_EACH_OTHER_ROW(i) {
        const gw_move move = gw_other_row(i, kind);
        const uint32_t inside = gains[i] & window->inside[2];
        window->gained[at.index + gw_rows_on(move, kind)] |= gains[i];
        window->waiting[at.index + gw_rows_on(move, kind)] |= inside;
        window->rows_waiting[at.layer + move.layers] |= (uint32_t)(inside != 0) << (at.row + move.rows);
    }
}

GW_INLINE void gw_relax(gw_window *window, int layer, int row, gw_kind kind) {
    const int index = layer * GW_ROWS(kind.axes) + row;
    const gw_place at = {window, layer, row, 0, index, gw_row(window, layer, row, kind.axes)};
    const uint32_t waiting = window->waiting[index], gains = gw_relax_along(at, waiting, kind);
    window->waiting[index] = 0, window->gained[index] |= gains;
    gw_relax_across(at, waiting | (gains & window->inside[2]), kind);
}

/* These give X(labels, axes, neighbours, ground) for each kind that choice.py leaves to the tiles. */
enum { GW_NO_LABELS, GW_RANKS, GW_OBJECTS };
#define GW_FLAT(X, labels, axes, count) \
    X(labels, axes, count, GW_LENGTHS) X(labels, axes, count, GW_COSTS_TOO)
#define GW_ROUGH(X, labels, axes, count) \
    X(labels, axes, count, GW_BANDS_AND_CORNERS_TOO) X(labels, axes, count, GW_SLOPES_TOO)
#define GW_FLAT_KINDS(X, labels)                        \
    GW_FLAT(X, labels, 2, 4) GW_FLAT(X, labels, 2, 8)   \
    GW_FLAT(X, labels, 3, 6) GW_FLAT(X, labels, 3, 18) GW_FLAT(X, labels, 3, 26)
#define GW_OTHER_KINDS(X, labels)                                                                          \
    GW_ROUGH(X, labels, 2, 4) GW_ROUGH(X, labels, 2, 8) GW_ROUGH(X, labels, 2, 16)                         \
    X(labels, 2, 16, GW_COSTS_TOO) X(labels, 3, 18, GW_BANDS_AND_CORNERS_TOO)                              \
    X(labels, 3, 26, GW_BANDS_AND_CORNERS_TOO)
#define GW_KINDS(X)                                                                       \
    GW_FLAT_KINDS(X, GW_NO_LABELS) GW_FLAT_KINDS(X, GW_RANKS) GW_FLAT_KINDS(X, GW_OBJECTS) \
    GW_OTHER_KINDS(X, GW_NO_LABELS) GW_OTHER_KINDS(X, GW_RANKS)

#define GW_DEFINE(with, axes, count, on)                                                          \
    GW_APART void gw_relax_##with##_##count##_##on(gw_window *window, int layer, int row) {       \
        gw_relax(window, layer, row, (gw_kind){axes, count, on, with == GW_RANKS, with == GW_OBJECTS}); \
    }
GW_KINDS(GW_DEFINE)

/* Point a window at the code that was compiled for its kind. */
GW_APART void gw_choose_kind(gw_window *window) {
    const gw_steps *steps = &window->grid->steps;
    const int labels = window->has_ranks ? GW_RANKS : window->grid->objects.type ? GW_OBJECTS : GW_NO_LABELS;
    const int ground = steps->factors || steps->elevation.values ? GW_SLOPES_TOO
                       : steps->bands > 1 || window->has_corners ? GW_BANDS_AND_CORNERS_TOO
                       : window->has_costs                       ? GW_COSTS_TOO
                                                                 : GW_LENGTHS;
#define GW_TRY(with, axes, count, on) \
    if (labels == with && steps->moves == count && ground == on) \
        window->relax = gw_relax_##with##_##count##_##on;
    GW_KINDS(GW_TRY)
}

#endif
