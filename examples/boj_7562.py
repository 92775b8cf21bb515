"""Baekjoon 7562: the fewest moves of a knight, for each of many boards."""

import sys

import numpy as np

from gridwave import Map

cases = np.array(sys.stdin.read().split()[1:], int).reshape(-1, 5)
answers = np.zeros(len(cases), int)
for side in np.unique(cases[:, 0]):
    board, asked = Map(np.ones((side, side), bool), moves="knight"), cases[:, 0] == side
    answers[asked] = board.lengths(cases[asked, 1:3], cases[asked, 3:])
print(*answers, sep="\n")
