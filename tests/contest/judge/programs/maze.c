/* usage: maze FAULT */
#include "fault.h"

static char faces[5][4][5][5], (*layers[5])[5], seen[5][5][5];
static int used[5], best = -1, done;

static int search(void) {
    static const int MOVES[6][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, -1, 0}, {0, 0, -1}, {-1, 0, 0}};
    int queue[126][4], head = 0, tail = 1;
    if (!layers[4][4][4]) return -1;
    if (!HAS("stale-marks")) memset(seen, 0, sizeof seen);
    memset(queue[0], 0, sizeof queue[0]);
    seen[0][0][0] = 1;
    while (head < tail) {
        int *at = queue[head++];
        if (at[0] + at[1] + at[2] == 12) return at[3] + HAS("cells-not-moves");
        if (HAS("gives-up-at-40") && at[3] == 40) break;
        for (int move = 0; move < (HAS("never-climbs") ? 5 : 6); move++) {
            if (HAS("never-left") && move == 4) continue;
            unsigned z = at[0] + MOVES[move][0], y = at[1] + MOVES[move][1], x = at[2] + MOVES[move][2];
            if (z > 4 || y > 4 || x > 4 || seen[z][y][x] || !layers[z][y][x]) continue;
            seen[z][y][x] = 1;
            int *to = queue[tail++];
            to[0] = z, to[1] = y, to[2] = x, to[3] = at[3] + 1;
        }
    }
    return -1;
}

static void stack(int layer) {
    if (layer == 1 && !layers[0][0][0] && !HAS("blocked-entrance")) return;
    if (layer == 5) {
        int moves = search();
        if (moves < 0) return;
        if (best < 0 || moves < best || HAS("last-way-through")) best = moves;
        done = best <= (HAS("wrong-bound") ? 14 : 12 + HAS("cells-not-moves")) || HAS("first-way-through");
        if (HAS("last-way-through")) done = 0;
        return;
    }
    for (int plate = 0; plate < 5; plate++) {
        if (used[plate] || (HAS("input-order") && plate != layer)) continue;
        if (HAS("first-plate-on-top") && layer == 0 && plate) continue;
        used[plate] = 1;
        int turns = HAS("three-turns") ? 3 : HAS("top-plate-unturned") && layer == 0 ? 1 : 4;
        for (int turn = 0; turn < turns && !done; turn++) layers[layer] = faces[plate][turn], stack(layer + 1);
        used[plate] = 0;
    }
}

int main(int count, char **arguments) {
    fault = arguments[count - 1];
    for (int plate = 0; plate < 5; plate++) {
        for (int i = 0; i < 25; i++) faces[plate][0][i / 5][i % 5] = next() != HAS("zero-as-open");
        for (int turn = 1; turn < 4; turn++) {
            char(*old)[5] = faces[plate][turn - 1], (*new)[5] = faces[plate][turn];
            if (HAS("turn-in-place")) old = memcpy(new, old, 25);
            for (int y = 0; y < 5; y++)
                for (int x = 0; x < 5; x++) new[y][x] = HAS("flipped-plate") ? old[x][y] : old[4 - x][y];
        }
    }
    stack(0);
    printf("%d\n", best);
}
