/* The fewest cells on a way through a maze, where one wall may be broken. */
#include "fault.h"

static char map[1001][1001];
static int cells[2][1000][1000], queue[2000000];

int main(int argc, char **argv) {
    int rows, columns, head = 0, tail = 1, down[] = {1, 0, -1, 0}, right[] = {0, 1, 0, -1};
    const char *fault = argv[1];
    scanf("%d %d", &rows, &columns);
    for (int y = 0; y < rows; y++) scanf("%s", map[y]);
    cells[0][0][0] = 1;
    while (head < tail) {
        int state = queue[head++], broken = state / 1000000, y = state / 1000 % 1000, x = state % 1000;
        if (y == rows - 1 && x == columns - 1 && !(HAS("start-is-not-tested") && !state))
            if (broken || !HAS("must-break-a-wall")) return printf("%d\n", cells[broken][y][x]), 0;
        for (int move = 0; move < (HAS("never-left") ? 3 : 4); move++) {
            int ny = y + down[move], nx = x + right[move];
            if (ny < 0 || nx < 0 || ny >= rows || nx >= (HAS("square-bounds") ? rows : columns)) continue;
            int after = broken + (map[ny][nx] != '0');
            if (after > 1 || cells[after][ny][nx] || (HAS("one-mark-a-cell") && cells[!after][ny][nx])) continue;
            cells[after][ny][nx] = cells[broken][y][x] + 1;
            queue[tail++] = after * 1000000 + ny * 1000 + nx;
        }
    }
    puts("-1");
}
