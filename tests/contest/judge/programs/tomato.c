/* usage: tomato AXES FAULT */
#include "fault.h"

enum { MOST = 1000000 };
static int axes, side[11], cells = 1, box[MOST], *queue, head, tail, room = MOST;

static void push(int cell) {
    if (HAS("short-queue") && tail == 100000) return;
    if (tail == room) queue = realloc(queue, sizeof(int) * (room *= 2));
    queue[tail++] = cell;
}

static int pop(void) {
    if (!HAS("pop-front")) return queue[head++];
    int cell = queue[0];
    memmove(queue, queue + 1, sizeof(int) * --tail);
    return cell;
}

static int neighbours(int cell, int *found) {
    int count = 0;
    for (int axis = 0, stride = 1; axis < axes; stride *= side[axis++]) {
        if (HAS("missing-axis") && axis == axes - 1) continue;
        int at = cell / stride % side[axis];
        int unchecked = HAS("edge-leak") && axis == (axes - 1) / 2;
        if (unchecked ? cell >= stride : at > 0) found[count++] = cell - stride;
        else if (HAS("wraps-round") && axis == 0) found[count++] = cell + side[0] - 1;
        if (HAS("missing-direction") && axis == axes / 2) continue;
        if (HAS("last-column-missed") && axis == 0 && at + 2 == side[0]) continue;
        if (unchecked ? cell + stride < cells : at + 1 < side[axis]) found[count++] = cell + stride;
    }
    return count;
}

/* A ripe cell holds its day plus 1; an empty one that the wave has crossed holds minus that. */
static void spread(void) {
    while (head < tail) {
        int cell = HAS("depth-first") ? queue[--tail] : pop(), found[22];
        for (int i = neighbours(cell, found); i--;) {
            int to = found[i];
            if (box[to] == 0 || (HAS("empty-as-unripe") && box[to] == -1)) box[to] = abs(box[cell]) + 1;
            else if (HAS("empty-as-passable") && box[to] == -1) box[to] = -abs(box[cell]) - 1;
            else continue;
            push(to);
        }
    }
}

static void spread_marking_late(void) {
    for (int day = 1; head < tail; day++)
        for (int end = tail; head < end;) {
            int cell = pop(), found[22];
            if (!box[cell]) box[cell] = day;
            for (int i = neighbours(cell, found); i--;)
                if (!box[found[i]]) push(found[i]);
        }
}

static void rescan(void) {
    for (int day = 1, changed = 1; changed; day++) {
        changed = 0;
        for (int cell = 0, found[22]; cell < cells; cell++)
            for (int i = box[cell] == day ? neighbours(cell, found) : 0; i--;)
                if (!box[found[i]]) box[found[i]] = day + 1, changed = 1;
    }
}

int main(int count, char **arguments) {
    axes = atoi(arguments[1]);
    fault = arguments[count - 1];
    queue = malloc(sizeof(int) * room);
    for (int axis = 0; axis < axes; axis++) cells *= side[HAS("header-order") ? axes - 1 - axis : axis] = next();
    for (int cell = 0; cell < cells; cell++) box[cell] = next();
    for (int cell = 0; cell < cells; cell++) {
        if (box[cell] != 1) continue;
        push(cell);
        if (HAS("one-source")) break;
        if (HAS("sources-in-turn")) spread();
    }
    HAS("rescan") ? rescan() : HAS("mark-late") ? spread_marking_late() : spread();

    int last = 1, unripe = 0;
    for (int cell = HAS("first-cell-missed"); cell < cells; cell++) {
        if (box[cell] == 0 && !HAS("missed-unreachable")) unripe = 1;
        if (box[cell] == -1 && HAS("empty-as-unripe")) unripe = 1;
        if (box[cell] > last) last = box[cell];
    }
    int days = last - !HAS("off-by-one");
    if (HAS("short-counter")) days = (unsigned short)days;
    if (HAS("days-in-19-bits")) days %= 1 << 19;
    if (HAS("short-fifth-side") && side[4] > 65535) abort();
    if (HAS("all-ripe") && days == 0) days = -1;
    if (HAS("crash-at-three") && days >= 3) abort();
    printf("%d\n", unripe ? -1 : days);
}
