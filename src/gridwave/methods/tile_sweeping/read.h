/* Copying a window out of the grid. A row is copied only once a sweep comes near it. */
#ifndef GRIDWAVE_READ_H
#define GRIDWAVE_READ_H

#include "gridwave/methods/tile_sweeping/lanes.h"
#include "gridwave/methods/tile_sweeping/window.h"

/* The start of a row in the first sheet. */
GW_INLINE double *gw_row(const gw_window *window, int layer, int row, int axes) {
    return window->sheets + (layer * GW_ROWS(axes) + row) * GW_STRIDE;
}

/* The flat index of a row's cell in column 0 of the grid, or -1 if the row is off the grid. */
GW_INLINE int64_t gw_row_start(const gw_window *window, int layer, int row) {
    const int64_t above = window->offsets[0][layer], before = window->offsets[1][row];
    return (above | before) < 0 ? -1 : (above + before) * window->grid->shape[2];
}

/* Whether so many columns of the window lie side by side in the grid. */
GW_INLINE int gw_is_run(const int64_t *columns, int count) {
    return columns[0] >= 0 && columns[count - 1] == columns[0] + count - 1;
}

/* Work out where the window lies in the grid. Returns the columns that are on the grid. */
GW_INLINE uint32_t gw_locate(gw_window *window, int axes) {
    const gw_grid *grid = window->grid;
    uint32_t on_grid = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = grid->shape[axis];
        for (int i = 0; i < (axis == 0 ? GW_LAYERS(axes) : axis == 1 ? GW_ROWS(axes) : GW_COLUMNS); i++) {
            int64_t x = window->start[axis] - grid->halo[axis] + i;
            if (grid->wraps[axis]) x += x < 0 ? length : x >= length ? -length : 0;
            const int is_on = 0 <= x && x < length && i < window->size[axis] + 2 * grid->halo[axis];
            window->offsets[axis][i] = !is_on ? -1 : axis == 0 ? x * grid->shape[1] : x;
            if (axis == 2) on_grid |= (uint32_t)is_on << i;
        }
        window->inside[axis] = GW_ALL(window->size[axis]) << grid->halo[axis];
    }
    const int64_t *columns = window->offsets[2];
    window->is_contiguous = gw_is_run(columns, GW_COLUMNS);
    window->runs = 0;
    for (int x = 0; x < GW_COLUMNS; x += GW_LANES)
        if (gw_is_run(columns + x, GW_LANES)) window->runs |= GW_ALL(GW_LANES) << x;
    return on_grid;
}

/* Ask for the cache lines of one row of an array. The row may lie off the grid, which does no harm. */
GW_INLINE void gw_prefetch_cells(const void *values, int size, int64_t first) {
    if (!values) return;
    const uintptr_t start = (uintptr_t)values + first * size;
    for (int byte = 0; byte < GW_COLUMNS * size; byte += 64) gw_prefetch((const void *)(start + byte));
    gw_prefetch((const void *)(start + GW_COLUMNS * size - 1));
}

/* Find the passable cells of each row. Returns whether the window has any others. */
GW_INLINE int gw_read_walls(gw_window *window, uint32_t on_grid, int axes) {
    const gw_grid *grid = window->grid;
    const int64_t last = grid->shape[0] * grid->shape[1] * grid->shape[2] - GW_COLUMNS;
    const int64_t left = window->start[2] - grid->halo[2];
    uint32_t wrapped = 0, always_open = UINT32_MAX;
    GW_EACH_BIT(x, grid->wraps[2] ? on_grid : 0)
        wrapped |= (uint32_t)(window->offsets[2][x] != left + x) << x;
    for (int i = 0; i < GW_LAYERS(axes) * GW_ROWS(axes); i++)
        gw_prefetch_cells(grid->open, 1, gw_row_start(window, i / GW_ROWS(axes), i % GW_ROWS(axes)) + left);
    for (int i = 0; i < GW_LAYERS(axes) * GW_ROWS(axes); i++) {
        const int64_t start = gw_row_start(window, i / GW_ROWS(axes), i % GW_ROWS(axes));
        uint32_t open = 0, singly = start < 0 ? 0 : on_grid;
        if (start >= 0 && 0 <= start + left && start + left <= last) /* It may run on into another row. */
            open = gw_nonzero(grid->open + start + left) & on_grid & ~wrapped, singly = wrapped;
        GW_EACH_BIT(x, singly) open |= (uint32_t)(grid->open[start + window->offsets[2][x]] != 0) << x;
        always_open &= window->open[i] = open;
    }
    return always_open != UINT32_MAX;
}

enum { GW_UINT32 = -1 }; /* This is the type of the ranks, which step.h has no use for. */

/* Copy cells that lie side by side. Compilers turn these loops of a fixed length into vector code. */
GW_INLINE void gw_copy_run(double *__restrict to, gw_layer layer, int64_t first, int count) {
    if (layer.type == GW_FLOAT64) {
        GW_UNROLL for (int x = 0; x < count; x += GW_LANES)
            gw_put(to + x, gw_get((const double *)layer.values + first + x));
    } else if (layer.type == GW_UINT32) {
        GW_ROLLED for (int x = 0; x < count; x++) to[x] = ((const uint32_t *)layer.values)[first + x];
    } else {
        GW_ROLLED for (int x = 0; x < count; x++) to[x] = gw_value(layer, first + x);
    }
}

/* Copy the passable cells of a row of an array, and give the others NaN. */
GW_INLINE void gw_copy_as(double *to, gw_layer layer, const gw_window *window, int64_t start, uint32_t open) {
    const int64_t *columns = window->offsets[2];
    if (window->is_contiguous && open) {
        gw_copy_run(to, layer, start + columns[0], GW_COLUMNS);
    } else {
        GW_EACH_BIT(x, gw_vectors_of(open & window->runs))
            gw_copy_run(to + x, layer, start + columns[x], GW_LANES);
        GW_EACH_BIT(x, open & ~window->runs) {
            const int64_t cell = start + columns[x];
            to[x] = layer.type == GW_UINT32 ? ((const uint32_t *)layer.values)[cell] : gw_value(layer, cell);
        }
    }
    if (open == UINT32_MAX) return;
    GW_UNROLL for (int x = 0; x < GW_COLUMNS; x += GW_LANES)
        gw_put(to + x, gw_where(open >> x, gw_get(to + x)));
}

GW_APART void gw_copy(double *to, gw_layer layer, const gw_window *window, int64_t start, uint32_t open) {
#define GW_COPY(type) \
    case type: gw_copy_as(to, (gw_layer){layer.values, type}, window, start, open); break
    switch (layer.type) {
        GW_COPY(GW_ONES);
        GW_COPY(GW_UINT8);
        GW_COPY(GW_UINT16);
        GW_COPY(GW_UINT32);
        GW_COPY(GW_FLOAT32);
        GW_COPY(GW_FLOAT64);
    }
}

/* Whether a row holds a second rank. If it holds the window's first, that becomes the `only_rank`. */
GW_INLINE int gw_has_another_rank(gw_window *window, const uint32_t *ranks, uint32_t open) {
    const int64_t *columns = window->offsets[2];
    /* The least is sought among the ranks less 1, as 0, which is no rank, then wraps round. */
    uint32_t below_least = window->only_rank - 1, greatest = window->only_rank;
#define GW_NOTE(rank)                                                  \
    below_least = (rank) - 1 < below_least ? (rank) - 1 : below_least, \
    greatest = (rank) > greatest ? (rank) : greatest
    if (window->is_contiguous) {
        GW_ROLLED for (int x = 0; x < GW_COLUMNS; x++) GW_NOTE(ranks[columns[0] + x]);
    } else {
        GW_EACH_BIT(x, open) GW_NOTE(ranks[columns[x]]);
    }
    if (below_least + 1 == greatest) window->only_rank = greatest;
    return below_least + 1 != greatest;
}

GW_APART void gw_choose_kind(gw_window *window); /* It is in relax.h. */

/* Begin to use the sheet of ranks, in which the rows that were read so far have the only rank. */
GW_APART void gw_begin_ranks(gw_window *window, int axes) {
    for (int layer = 0; layer < GW_LAYERS(axes); layer++) GW_EACH_BIT(row, window->rows_read[layer]) {
        double *ranks = gw_row(window, layer, row, axes) + GW_LABELS * GW_SHEET(axes);
        for (int x = 0; x < GW_COLUMNS; x++) ranks[x] = window->only_rank;
    }
    memset(window->disputed, 0, sizeof window->disputed);
    window->has_ranks = 1;
    gw_choose_kind(window);
}

GW_INLINE void gw_read_row(gw_window *window, int layer, int row, int axes) {
    const gw_grid *grid = window->grid;
    const int index = layer * GW_ROWS(axes) + row;
    const int64_t start = gw_row_start(window, layer, row);
    const uint32_t open = window->open[index];
    double *to = gw_row(window, layer, row, axes);
    to[-2] = to[-1] = to[GW_COLUMNS] = to[GW_COLUMNS + 1] = NAN;
    gw_copy_as(to, (gw_layer){grid->field, GW_FLOAT64}, window, start, open);
    if (window->has_costs) gw_copy(to + GW_COSTS * GW_SHEET(axes), grid->steps.cost, window, start, open);
    if (grid->steps.elevation.values)
        gw_copy(to + GW_HEIGHTS * GW_SHEET(axes), grid->steps.elevation, window, start, open);
    if (grid->objects.values) gw_copy(to + GW_LABELS * GW_SHEET(axes), grid->objects, window, start, open);
    if (grid->ranks && open && !window->has_ranks && gw_has_another_rank(window, grid->ranks + start, open))
        gw_begin_ranks(window, axes);
    if (window->has_ranks)
        gw_copy(to + GW_LABELS * GW_SHEET(axes), (gw_layer){grid->ranks, GW_UINT32}, window, start, open);
    window->gained[index] = 0;
    window->rows_read[layer] |= 1u << row;
}

/* Fetch a row from memory while others are relaxed, which hides the wait. */
GW_INLINE void gw_prefetch_row(const gw_window *window, int layer, int row, int axes) {
    if ((unsigned)layer >= GW_LAYERS(axes) || (unsigned)row >= GW_ROWS(axes)) return;
    const gw_grid *grid = window->grid;
    const gw_layer cost = grid->steps.cost, heights = grid->steps.elevation;
    if (!window->open[layer * GW_ROWS(axes) + row] || window->rows_read[layer] >> row & 1) return;
    const int64_t first = gw_row_start(window, layer, row) + window->start[2] - grid->halo[2];
    gw_prefetch_cells(grid->field, sizeof(double), first);
    gw_prefetch_cells(grid->ranks, sizeof(uint32_t), first);
    gw_prefetch_cells(cost.values, gw_size_of(cost.type), first);
    gw_prefetch_cells(grid->objects.values, gw_size_of(grid->objects.type), first);
    gw_prefetch_cells(heights.values, gw_size_of(heights.type), first);
}

/* On a globe, copy half the length of each move from each band of the window. */
GW_INLINE void gw_read_bands(gw_window *window) {
    const gw_steps *steps = &window->grid->steps;
    for (int i = 0; i < GW_COLUMNS; i++) {
        const int64_t band = window->offsets[window->grid->band_axis][i];
        for (int move = 0; band >= 0 && move < steps->moves; move++)
            window->halves[move][GW_BAND_MARGIN + i] = steps->halves[band * steps->moves + move];
    }
}

#endif
