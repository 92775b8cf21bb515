/* The most that N cards can cost, in packs of each size. */
#include "fault.h"

static int price[1001], most[1001];

int main(int argc, char **argv) {
    int count;
    const char *fault = argv[1];
    scanf("%d", &count);
    for (int size = 1; size <= count; size++) scanf("%d", price + size);
    for (int cards = 1; cards <= count; cards++) {
        int dearest = 1; /* by the card */
        for (int size = 1; size <= cards - (HAS("never-one-pack") && cards > 1); size++) {
            int total = price[size] + (HAS("two-packs-at-most") ? price : most)[cards - size];
            if (HAS("one-size-only")) total = cards % size ? 0 : cards / size * price[size];
            if (total > most[cards]) most[cards] = total;
            if (price[size] * dearest > price[dearest] * size) dearest = size;
        }
        if (HAS("greedy")) most[cards] = price[dearest] + most[cards - dearest];
        if (HAS("sixteen-bits")) most[cards] = (short)most[cards];
    }
    printf("%d\n", most[count]);
}
