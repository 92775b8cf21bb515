/* usage: shark FAULT */
#include "fault.h"

static int n, m, k, row[401], column[401], facing[401], gone[401], order[401][5][4];
static int owner[20][20], left[20][20];
static int down[] = {0, -1, 1, 0, 0}, right[] = {0, 0, 0, -1, 1};

static void scent(int shark) {
    int y = row[shark], x = column[shark];
    if (HAS("scent-not-renewed") && left[y][x]) return;
    owner[y][x] = shark;
    left[y][x] = k + HAS("scent-too-long") - HAS("scent-too-short");
}

static void move(int shark) {
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < 4; i++) {
            int rank = pass && HAS("retreats-backwards") ? 3 - i : i;
            int way = order[shark][facing[shark]][rank];
            int y = row[shark] + down[way], x = column[shark] + right[way];
            if (y < 0 || y >= n || x < 0 || x >= n) continue;
            int own = owner[y][x] == shark || (pass && HAS("retreats-onto-any"));
            if (left[y][x] && !(own && (pass || HAS("one-pass")))) continue;
            row[shark] = y, column[shark] = x;
            if (!(pass && HAS("retreat-without-turning")) && !HAS("never-turns")) facing[shark] = way;
            return;
        }
}

static int meet(void) {
    int holder[20][20] = {{0}}, fought[20][20] = {{0}}, count = 0;
    for (int i = 1; i <= (HAS("numbers-in-bytes") ? 511 : m); i++) {
        int shark = HAS("larger-wins") ? m + 1 - i : HAS("numbers-in-bytes") ? i / 2 + i % 2 * 256 : i;
        if (shark > m || gone[shark]) continue;
        int y = row[shark], x = column[shark];
        if (!holder[y][x]++ || (HAS("one-loser") && fought[y][x]++)) {
            count += !(HAS("numbers-in-bytes") && shark == 257); /* it looks like shark 1 */
            continue;
        }
        gone[shark] = 1;
        for (int cell = 0; cell < n * n && HAS("losers-scents-wiped"); cell++)
            if (owner[cell / n][cell % n] == shark) left[cell / n][cell % n] = 0;
    }
    return count;
}

static void scent_all(void) {
    for (int shark = 1; shark <= m; shark++)
        if (!gone[shark]) scent(shark);
}

int main(int count, char **arguments) {
    fault = arguments[count - 1];
    if (HAS("direction-numbers")) right[3] = 1, right[4] = -1;
    n = next(), m = next(), k = next();
    if (HAS("room-for-300") && m > 300) abort();
    if (HAS("scent-in-a-byte")) k = (unsigned char)k;
    gone[256] = HAS("numbers-in-bytes"); /* it looks like an empty cell */
    for (int cell = 0; cell < n * n; cell++) {
        int shark = next();
        row[shark] = cell / n, column[shark] = cell % n;
    }
    for (int shark = 1; shark <= m; shark++) facing[shark] = next();
    for (int i = 0; i < 16 * m; i++) order[i / 16 + 1][i / 4 % 4 + 1][i % 4] = next();
    if (!HAS("no-first-scent")) scent_all();
    int last = HAS("stops-at-500") ? 500 : HAS("stops-at-2000") ? 2000 : 1000;
    for (int second = 1; HAS("never-stops") || HAS("tests-after-the-loop") || second <= last - HAS("stops-early") + HAS("runs-late"); second++) {
        for (int shark = 1; shark <= m; shark++) {
            if (gone[shark]) continue;
            move(shark);
            if (HAS("scent-while-choosing")) scent(shark);
        }
        for (int cell = 0; cell < n * n; cell++) left[cell / n][cell % n] -= left[cell / n][cell % n] > 0;
        if (HAS("loser-scents")) scent_all();
        int sharks = meet();
        if (!HAS("loser-scents")) scent_all();
        /* A byte that counts down from m reaches 1 as the crowd passes 257. */
        if (sharks == 1 || (HAS("count-in-a-byte") && m > 257 && sharks <= 257))
            return printf("%d\n", HAS("tests-after-the-loop") && second > last ? -1 : second) < 0;
    }
    puts("-1");
}
