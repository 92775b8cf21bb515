"""Baekjoon 2206: the shortest way through a maze in which one wall may be broken."""

import sys

import numpy as np

from gridwave import Move, distance

_, _, *rows = sys.stdin.buffer.read().split()
wall = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1) == ord("1")
floor, sides = ~wall, [(0, 1), (1, 0), (0, -1), (-1, 0)]
moves = [Move((broken, *side), entering=wall if broken else floor) for broken in (0, 1) for side in sides]
steps = distance(np.ones((2, *wall.shape), bool), (0, 0, 0), moves=moves)[:, -1, -1]
print(min(steps[steps >= 0] + 1, default=-1))
