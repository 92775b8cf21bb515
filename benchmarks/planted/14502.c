/* The most cells that three new walls keep from a virus. */
#include "fault.h"

static const char *fault;
static int rows, columns, map[64], seen[64];

static void spread(int y, int x) {
    int leaks = HAS("leaks-past-the-edge") && x == columns && y < rows - 1;
    if (y < 0 || x < 0 || y >= rows || (x >= columns && !leaks)) return;
    int cell = y * columns + x;
    if (map[cell] == 1 || seen[cell]++) return;
    y = cell / columns, x = cell % columns;
    spread(y + 1, x), spread(y, x + 1), spread(y, x - 1);
    if (!HAS("never-up")) spread(y - 1, x);
}

int main(int argc, char **argv) {
    int best = 0;
    fault = argv[1];
    scanf("%d %d", &rows, &columns);
    int size = rows * columns, end = size - HAS("no-wall-on-the-last-cell"), viruses = HAS("nine-viruses") ? 9 : 10;
    int highest = HAS("walls-on-viruses") ? 2 : 0;
    for (int cell = 0; cell < size; cell++) scanf("%d", map + cell);
    for (int a = 0; a < end; a++) for (int b = a + 1; b < end; b++) for (int c = b + 1; c < end; c++) {
        int was[] = {map[a], map[b], map[c]}, safe = 0, left = viruses;
        if ((was[0] | was[1] | was[2]) & ~highest) continue;
        map[a] = map[b] = map[c] = 1;
        memset(seen, 0, sizeof seen);
        for (int cell = 0; cell < size; cell++)
            if (map[cell] == 2 && left-- > 0) spread(cell / columns, cell % columns);
        for (int cell = 0; cell < size; cell++) safe += !map[cell] && !seen[cell];
        if (safe > best) best = safe;
        map[a] = was[0], map[b] = was[1], map[c] = was[2];
    }
    printf("%d\n", best);
}
