/* Each program is named by its number on Baekjoon, and is right unless its argument names one of its faults. */
#include <stdio.h>
#include <string.h>

#define HAS(name) ({ static int has = -1; has < 0 ? has = !strcmp(fault, name) : has; })
