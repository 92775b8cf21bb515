/* A visit to one tile: copy its window, sweep it every way until nothing gains, and copy the gains back.

   portable.c, avx2.c and avx512.c each compile this, under the name GW_VISIT. */
#include "gridwave/methods/tile_sweeping/read.h"
#include "gridwave/methods/tile_sweeping/sweep.h"
#include "gridwave/methods/tile_sweeping/write.h"

/* Sweep until no move improves on anything. Returns the cells that gained. */
GW_INLINE gw_spots gw_settle(gw_window *window, gw_spots lowered, int axes) {
    const gw_spots none = {{0}};
    const unsigned changing = window->sheets & (1 << GW_TIMES | 1 << GW_RANKS);
    gw_spots gained = none, waiting[3][2]; /* to be offered down and up each axis */
    /* What the turned copy lacks, which at first is everything. */
    gw_spots stale = {{GW_ALL(GW_LAYERS(axes)), GW_ALL(GW_SIDE(axes)), GW_ALL(GW_SIDE(axes))}};
    unsigned stale_sheets = window->sheets;

    /* News that comes in through one side lies in few slices across it, and is best swept inward first. */
    int axis = 1;
    for (int other = 3 - axes; other < 3; other++) {
        waiting[other][0] = waiting[other][1] = lowered;
        if (gw_count_bits(lowered.bits[other]) < gw_count_bits(lowered.bits[axis])) axis = other;
    }
    for (int idle = 0; idle < axes; axis = axis == 2 ? 3 - axes : axis + 1) {
        if (!(waiting[axis][0].bits[axis] | waiting[axis][1].bits[axis])) {
            idle++;
            continue;
        }
        idle = 0;
        if (axis == 2) {
            gw_turn(window, stale_sheets, stale, 0, axes);
            stale_sheets = changing, stale = none;
        }
        gw_spots fresh = none;
        int up = gw_lowest_bit(lowered.bits[axis]) < GW_SIDE(axes) / 2;
        for (int turn = 0; turn < 2; turn++, up = !up) {
            if (!waiting[axis][up].bits[axis]) continue;
            const gw_spots gains = gw_sweep_window(window, axis, up ? 1 : -1, waiting[axis][up]);
            waiting[axis][up] = none;
            gw_include(&waiting[axis][!up], gains), gw_include(&fresh, gains);
        }
        for (int other = 3 - axes; other < 3; other++)
            if (other != axis) gw_include(&waiting[other][0], fresh), gw_include(&waiting[other][1], fresh);
        axis == 2 ? gw_turn(window, changing, fresh, 1, axes) : gw_include(&stale, fresh);
        gw_include(&gained, fresh);
    }
    return gained;
}

GW_INLINE void gw_visit_as(const gw_grid *grid, gw_visit *visit, int axes) {
    gw_window *window = visit->memory;
    if (!window->grid) { /* this thread's first visit */
        double *sheets = (double *)(((uintptr_t)(window + 1) | 63) + 1); /* at the start of a cache line */
        double *turned = sheets + GW_SHEETS * GW_SHEET(axes);
        for (int i = 0; i < GW_SHEET(axes); i++) sheets[i] = turned[i] = NAN;
        window->grid = grid, window->factors = (void *)(turned + GW_SHEETS * GW_SHEET(axes));
        window->upright = sheets + GW_MARGIN(axes), window->turned = turned + GW_MARGIN(axes);
    }
    if (window->has_disputes) memset(window->disputed, 0, sizeof window->disputed);
    memset(window->has_factors, 0, sizeof window->has_factors);
    window->rows_swept = window->has_disputes = 0;
    visit->reached = visit->neighbours = visit->disputes = 0;
    window->upcoming = visit->upcoming, window->fetched = visit->has_upcoming ? 0 : GW_ROWS(axes);
    gw_place(window, visit, axes);
    gw_read_window(window, axes);
    const gw_spots gained = gw_settle(window, visit->lowered, axes);
    while (window->fetched < GW_ROWS(axes)) gw_fetch_ahead(window, axes);
    gw_write_window(window, visit, gained, axes);
    visit->swept = (int64_t)window->rows_swept * GW_SIDE(axes);
}

GW_TARGET void GW_VISIT(const gw_grid *grid, gw_visit *visit) {
    grid->axes == 2 ? gw_visit_as(grid, visit, 2) : gw_visit_as(grid, visit, 3);
}
