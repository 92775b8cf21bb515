/* Fetching the next window from memory a row at a time, while this one is swept, which hides the wait. */
#ifndef GRIDWAVE_PREFETCH_H
#define GRIDWAVE_PREFETCH_H

#include "gridwave/methods/tile_sweeping/sheets.h"

/* The row may lie off the grid, which does a prefetch no harm. */
GW_INLINE void gw_prefetch_row(const void *values, size_t size, int64_t first, int axes) {
    if (!values) return;
    const uintptr_t start = (uintptr_t)values + first * size;
    for (size_t byte = 0; byte < GW_SIDE(axes) * size; byte += 64) gw_prefetch((const void *)(start + byte));
    gw_prefetch((const void *)(start + GW_SIDE(axes) * size - 1));
}

/* Ask for one more row, if any is left. */
GW_INLINE void gw_fetch_ahead(gw_window *window, int axes) {
    if (window->fetched == GW_ROWS(axes)) return;
    const gw_grid *grid = window->grid;
    const gw_layer cost = grid->steps.cost, heights = grid->steps.elevation;
    const unsigned index = window->fetched++, layer = index / GW_SIDE(axes), row = index % GW_SIDE(axes);
    const int64_t first = window->upcoming + (layer * grid->shape[1] + row) * grid->shape[2];
    gw_prefetch_row(grid->field, sizeof(double), first, axes);
    gw_prefetch_row(grid->open, 1, first, axes);
    gw_prefetch_row(grid->ranks, sizeof(uint32_t), first, axes);
    gw_prefetch_row(cost.values, gw_size_of(cost.type), first, axes);
    gw_prefetch_row(heights.values, gw_size_of(heights.type), first, axes);
}

#endif
