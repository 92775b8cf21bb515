/* The fewest moves of a knight, on several boards. */
#include "fault.h"

static int moves[300][300], queue[90001];

int main(int argc, char **argv) {
    int tests, down[] = {1, 2, 2, 1, -1, -2, -2, -1}, right[] = {2, 1, -1, -2, -2, -1, 1, 2};
    const char *fault = argv[1];
    for (scanf("%d", &tests); tests--;) {
        int side, y, x, goal_y, goal_x, head = 0, tail = 1;
        scanf("%d %d %d %d %d", &side, &y, &x, &goal_y, &goal_x);
        int cleared = HAS("last-row-stays-marked") ? side - 1 : side, low = HAS("no-row-zero");
        for (int row = 0; row < cleared; row++) memset(moves[row], 0, sizeof moves[row]);
        moves[y][x] = !HAS("start-unmarked");
        queue[0] = y * 300 + x;
        while (head < tail) {
            y = queue[head] / 300, x = queue[head++] % 300;
            for (int move = HAS("seven-moves"); move < 8; move++) {
                int ny = y + down[move], nx = x + right[move];
                if (ny < low || nx < 0 || ny >= side || nx >= side || moves[ny][nx]) continue;
                moves[ny][nx] = moves[y][x] + 1;
                if (tail < (HAS("short-queue") ? 10000 : 90001)) queue[tail++] = ny * 300 + nx;
            }
        }
        printf("%d\n", moves[goal_y][goal_x] - !HAS("start-unmarked"));
    }
}
