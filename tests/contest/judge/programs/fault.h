/* The programs here are written apart from the judge's variants. Each is right unless its last argument
   names a fault. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *fault = "";

/* Each use compares the strings once only, because some are in the innermost loops. */
#define HAS(name) ({ static int known = -1; known < 0 ? (known = !strcmp(fault, name)) : known; })

static int next(void) {
    int c, sign = 1, value = 0;
    while ((c = getchar_unlocked()) != '-' && (c < '0' || c > '9'))
        if (c == EOF) exit(3);
    if (c == '-') sign = -1, c = getchar_unlocked();
    for (; c >= '0' && c <= '9'; c = getchar_unlocked()) value = value * 10 + c - '0';
    return sign * value;
}
