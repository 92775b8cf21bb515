/* The factors for the slopes of a plane. They take far longer to work out than a sweep takes to use them,
   so those of a row are kept from the first sweep that needs them to the end of the visit. */
#ifndef GRIDWAVE_SLOPES_H
#define GRIDWAVE_SLOPES_H

#include "gridwave/methods/tile_sweeping/offers.h"

/* Turn each tilt into gw_tobler's factor. A loop of its own lets the long sums of several vectors overlap. */
GW_INLINE void gw_toblers(double *tilts, int count) {
    GW_ROLLED for (int i = 0; i < count; i += GW_LANES) {
        const gw_vector tilt = gw_max(gw_get(tilts + i), -gw_get(tilts + i));
        gw_vector factor;
        GW_TOBLER(gw_vector, factor, tilt, gw_powers_of_two);
        gw_put(tilts + i, gw_select(gw_at_most(tilt, gw_splat(GW_STEEPEST)), factor, gw_splat(NAN)));
    }
}

/* The factors of one move between two rows of GW_RELIEF. A knight's move has a `lead`, as in step.h. */
GW_APART void gw_row_factors(const gw_steps *steps, const double *from, const double *to, int lead, int move,
                             const double *halves, double *factors) {
    const double sign = steps->reversed ? -1 : 1;
    if (steps->factors) {
        GW_ROLLED for (int i = 0; i < GW_PLANE_SIDE; i++)
            factors[i] = gw_stored_factor(steps, (int64_t)from[i], (int64_t)to[i], move);
    } else if (!lead) {
        for (int i = 0; i < GW_PLANE_SIDE; i += GW_LANES) {
            const gw_vector rise = gw_get(to + i) - gw_get(from + i);
            gw_put(factors + i, GW_TOBLER_TILT(sign * rise, gw_get(halves + i)));
        }
        gw_toblers(factors, GW_PLANE_SIDE);
    } else {
        double first[2 * GW_PLANE_SIDE], *second = first + GW_PLANE_SIDE; /* for the two halves of the move */
        for (int i = 0; i < GW_PLANE_SIDE; i += GW_LANES) {
            const gw_vector middle = GW_MEAN(gw_get(from + i + lead), gw_get(to + i - lead));
            const gw_vector quarter = gw_get(halves + i) * 0.5;
            gw_put(first + i, GW_TOBLER_TILT(sign * (middle - gw_get(from + i)), quarter));
            gw_put(second + i, GW_TOBLER_TILT(sign * (gw_get(to + i) - middle), quarter));
        }
        gw_toblers(first, 2 * GW_PLANE_SIDE);
        for (int i = 0; i < GW_PLANE_SIDE; i += GW_LANES)
            gw_put(factors + i, GW_MEAN(gw_get(first + i), gw_get(second + i)));
    }
}

/* Point a sweep at the factors of its fan into the row `to`. */
GW_INLINE void gw_find_factors(gw_sweep *sweep, const double *to, gw_kind kind) {
    gw_window *window = sweep->window;
    const int way = 2 * (sweep->axis - 1) + (sweep->sign > 0);
    sweep->factors = window->factors[way][sweep->slice];
    if (window->has_factors[way] >> sweep->slice & 1) return;
    window->has_factors[way] |= 1u << sweep->slice;
    GW_UNROLL for (int i = 0; i < GW_FAN; i++) {
        if (!gw_is_in_fan(i, kind)) continue;
        const gw_move move = gw_first_step(i, kind);
        const double *end = to + GW_RELIEF * GW_SHEET(2) - (move.ahead ? 0 : sweep->ahead);
        const int lead = move.ahead == 2 ? sweep->ahead : 0;
        double halves[GW_PLANE_SIDE];
        GW_ROLLED for (sweep->column = 0; sweep->column < GW_PLANE_SIDE; sweep->column += GW_LANES)
            gw_put(halves + sweep->column, gw_half(sweep, i, kind));
        gw_row_factors(&window->grid->steps, end - gw_offset(sweep, move), end, lead,
                       sweep->moves[i], halves, sweep->factors[gw_slot(i)]);
    }
}

#endif
