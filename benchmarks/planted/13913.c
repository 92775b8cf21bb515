/* A quickest way from N to K by steps of +1, -1 and x2. Any such way is right. */
#include "fault.h"

static int before[200002], seconds[200002], queue[200002], way[200002];

int main(int argc, char **argv) {
    int start, goal, head = 0, tail = 1;
    const char *fault = argv[1];
    scanf("%d %d", &start, &goal);
    int top = HAS("never-past-the-goal") ? (goal > start ? goal : start) : 200000;
    seconds[queue[0] = start] = 1;
    while (head < tail) {
        int here = queue[head++], next[] = {here + 1, here - 1, 2 * here};
        for (int move = 0; move < 3; move++) {
            int there = next[move];
            if (there < HAS("zero-is-outside") || there > top || seconds[there]) continue;
            if (HAS("back-only-from-beyond") && move == 1 && here < goal) continue;
            seconds[there] = seconds[here] + 1, before[there] = here, queue[tail++] = there;
        }
    }
    int count = 0;
    for (int here = goal; count < seconds[goal]; here = before[here]) way[count++] = here;
    printf("%d\n", count - 1);
    if (HAS("short-way") && count > 1000) count = 1000;
    if (HAS("no-way-when-equal") && start == goal) count = 0;
    while (count--) printf("%d ", way[count]);
}
