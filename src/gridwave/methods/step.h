/* What a step takes: (one cell's cost + the other's) * half its length * the factor of its slope.

   A 16-way knight's move from A to B also crosses the cells `near` and `far`.        A    near
   It takes the mean of four costs, and climbs in two halves, whose middle has             far   B
   the mean height of those two cells.

   A listed move takes its own cost, times that of the cell entered.

   The arithmetic is in macros, which the vector code applies too, so that all round alike. */
#ifndef GRIDWAVE_STEP_H
#define GRIDWAVE_STEP_H

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { GW_ONES, GW_UINT8, GW_UINT16, GW_FLOAT32, GW_FLOAT64 };
#define gw_size_of(type) (1 << (type) >> 1) /* in bytes */

typedef struct {
    const void *values;
    int type; /* GW_ONES if there are no values */
} gw_layer;

enum { GW_FIRST_KNIGHT = 8 };

typedef struct {
    int64_t offset; /* to its end, unless it wraps */
    int64_t lead;   /* to `near` from its start, and to its end from `far` */
    int64_t span;   /* the cells in one turn around the axis of `lead` */
} gw_knight;

/* A mask that broadcasts. Each run of the axes that it has adds (cell / stride % cells) * step to an index. */
typedef struct {
    uint64_t stride, cells, step; /* `cells` is 0 if the run starts at the first axis */
} gw_run;

typedef struct {
    const uint8_t *values;
    int count;
    gw_run runs[16];
} gw_mask;

typedef struct {
    double cost; /* NaN for the opposite of a listed move */
    const gw_mask *leaving, *entering; /* NULL for none */
} gw_listed;

typedef struct {
    gw_layer cost;
    int moves;
    const double *halves;  /* half the length of a move, at [band][move] */
    int64_t bands;         /* the rows of latitude, or 1 */
    int64_t band_stride;
    gw_layer elevation;    /* for Tobler's walk */
    const double *factors; /* for any other function of the slope, at [cell][move] */
    int reversed;          /* each step then takes the time of the step back */
    const int *opposite;   /* of each move */
    const gw_knight *knights; /* the moves from GW_FIRST_KNIGHT on, or NULL unless the moves are 16-way */
    const gw_listed *listed;  /* each move, or NULL unless they are listed */
} gw_steps;

static inline double gw_value(gw_layer layer, int64_t cell) {
    switch (layer.type) {
    case GW_ONES: return 1;
    case GW_FLOAT64: return ((const double *)layer.values)[cell];
    case GW_FLOAT32: return ((const float *)layer.values)[cell];
    case GW_UINT16: return ((const uint16_t *)layer.values)[cell];
    default: return ((const uint8_t *)layer.values)[cell];
    }
}

static inline const double *gw_halves(const gw_steps *steps, int64_t cell) {
    if (steps->bands == 1) return steps->halves;
    return steps->halves + cell / steps->band_stride % steps->bands * steps->moves;
}

#define GW_FLAT_TIME(cost, other_cost, half) (((cost) + (other_cost)) * (half))
#define GW_KNIGHT_TIME(cost, other_cost, near_cost, far_cost, half) \
    ((((cost) + (other_cost)) + ((near_cost) + (far_cost))) * ((half) * 0.5))
#define GW_MEAN(one, other) (0.5 * ((one) + (other)))

/* Tobler's walk is 0.6 * exp(3.5 * |slope + 0.05|). The C library's exp has no vector form, and its last
   bit varies with the platform. So exp(x) is 2^k * exp(r), where x = k ln 2 + r, and exp(r) is a series. */
#define GW_STEEPEST 170.0 /* past this slope the factor would soon overflow, and there is no step */
#define GW_TOBLER_TILT(rise, half) ((rise) / ((half) + (half)) + 0.05)
#define GW_ROUNDER (0x1.8p52 + 1023) /* a sum with it is whole, and its low bits are the exponent of 2^k */
#define GW_TOBLER(Number, factor, tilt, power_of_two)                                                        \
    do {                                                                                                     \
        const Number x = 3.5 * (tilt), rounded = x * 0x1.71547652b82fep0 + GW_ROUNDER;                       \
        const Number k = rounded - GW_ROUNDER, r = x - k * 0x1.62e42feep-1 - k * 0x1.a39ef35793c76p-33;      \
        const Number r2 = r * r, r4 = r2 * r2;                                                               \
        const Number low = (1 + r) + r2 * (1. / 2 + r * (1. / 6));                                           \
        const Number middle = (1. / 24 + r * (1. / 120)) + r2 * (1. / 720 + r * (1. / 5040));                \
        const Number high = (1. / 40320 + r * (1. / 362880)) + r2 * (1. / 3628800 + r * (1. / 39916800));    \
        factor = 0.6 * power_of_two(rounded) * (low + r4 * (middle + r4 * (high + r4 * (1. / 479001600))));  \
    } while (0)

static inline double gw_power_of_two(double rounded) {
    uint64_t bits;
    memcpy(&bits, &rounded, 8);
    bits <<= 52;
    memcpy(&rounded, &bits, 8);
    return rounded;
}

/* The factor of a rise over twice `half`, or NaN if it is too steep. */
static inline double gw_tobler(double rise, double half) {
    const double tilt = fabs(GW_TOBLER_TILT(rise, half));
    double factor;
    GW_TOBLER(double, factor, tilt, gw_power_of_two);
    return tilt <= GW_STEEPEST ? factor : NAN;
}

static inline double gw_stored_factor(const gw_steps *steps, int64_t cell, int64_t target, int move) {
    if (steps->reversed) return steps->factors[target * steps->moves + steps->opposite[move]];
    return steps->factors[cell * steps->moves + move];
}

static inline int64_t gw_wrapped(int64_t cell, int64_t offset, int64_t span) {
    return cell - cell % span + (cell + offset + span) % span;
}

static inline double gw_knight_time(const gw_steps *steps, int64_t cell, int64_t target, int move) {
    const gw_knight knight = steps->knights[move - GW_FIRST_KNIGHT];
    const int wraps = target - cell != knight.offset;
    const int64_t near_cell = wraps ? gw_wrapped(cell, knight.lead, knight.span) : cell + knight.lead;
    const int64_t far_cell = wraps ? gw_wrapped(target, -knight.lead, knight.span) : target - knight.lead;
    const gw_layer cost = steps->cost, heights = steps->elevation;
    const double half = gw_halves(steps, cell)[move];
    const double flat = GW_KNIGHT_TIME(gw_value(cost, cell), gw_value(cost, target),
                                       gw_value(cost, near_cell), gw_value(cost, far_cell), half);
    if (steps->factors) return flat * gw_stored_factor(steps, cell, target, move);
    if (!heights.values) return flat;
    const double middle = GW_MEAN(gw_value(heights, near_cell), gw_value(heights, far_cell));
    const double first = middle - gw_value(heights, cell), second = gw_value(heights, target) - middle;
    const double sign = steps->reversed ? -1 : 1;
    return flat * GW_MEAN(gw_tobler(sign * first, half * 0.5), gw_tobler(sign * second, half * 0.5));
}

static inline int gw_holds(const gw_mask *mask, uint64_t cell) {
    uint64_t index = 0;
    if (!mask) return 1;
    for (const gw_run *run = mask->runs; run < mask->runs + mask->count; run++) {
        const uint64_t x = run->stride > 1 ? cell / run->stride : cell;
        index += (run->cells ? x % run->cells : x) * run->step;
    }
    return mask->values[index];
}

/* The moves of a reversed terrain are reversed already, so only the cell that is charged changes. */
static inline double gw_listed_time(const gw_steps *steps, int64_t cell, int64_t target, int move) {
    const gw_listed listed = steps->listed[move];
    if (!gw_holds(listed.leaving, cell) || !gw_holds(listed.entering, target)) return NAN;
    return listed.cost * gw_value(steps->cost, steps->reversed ? cell : target);
}

/* NaN if a slope or a mask forbids the step. */
static inline double gw_step_time(const gw_steps *steps, int64_t cell, int64_t target, int move) {
    if (steps->listed) return gw_listed_time(steps, cell, target, move);
    if (steps->knights && move >= GW_FIRST_KNIGHT) return gw_knight_time(steps, cell, target, move);
    const double half = gw_halves(steps, cell)[move];
    const double flat = GW_FLAT_TIME(gw_value(steps->cost, cell), gw_value(steps->cost, target), half);
    if (steps->factors) return flat * gw_stored_factor(steps, cell, target, move);
    if (!steps->elevation.values) return flat;
    const double rise = gw_value(steps->elevation, target) - gw_value(steps->elevation, cell);
    return flat * gw_tobler(steps->reversed ? -rise : rise, half);
}

#endif
