/* The cells that a robot cleans before it stops. */
#include "fault.h"

enum { DIRTY, WALL, CLEAN };
static int room[50][50];

int main(int argc, char **argv) {
    int rows, columns, y, x, facing, cleaned = 0, down[] = {-1, 0, 1, 0}, right[] = {0, 1, 0, -1};
    const char *fault = argv[1];
    scanf("%d %d %d %d %d", &rows, &columns, &y, &x, &facing);
    for (int cell = 0; cell < rows * columns; cell++) scanf("%d", &room[cell / columns][cell % columns]);
    if (HAS("east-for-west") && facing % 2) facing ^= 2;
    for (;;) {
        if (room[y][x] == DIRTY) room[y][x] = CLEAN, cleaned++;
        int turns = 0;
        if (!(HAS("ahead-first") && room[y + down[facing]][x + right[facing]] == DIRTY))
            do facing = (facing + (HAS("turns-right") ? 1 : 3)) % 4;
            while (room[y + down[facing]][x + right[facing]] != DIRTY && ++turns < 4);
        int sign = turns < 4 ? 1 : -1;
        y += sign * down[facing], x += sign * right[facing];
        if (room[y][x] == WALL || (sign < 0 && HAS("never-backs"))) break;
    }
    printf("%d\n", HAS("eight-bits") ? cleaned % 256 : cleaned);
}
