"""Lengths at any angle on a plane, the plain way: every pair of points is tested against every wall.

A point's coordinates are doubled, so that cell (y, x) has its centre at (2y, 2x) and its corners at odd ones.
"""

from itertools import pairwise, product

import numpy as np


def sees(passable, squeeze, start, ends):
    """For each end, whether the segment from `start` keeps out of the walls. It may run along them."""
    wall = ~np.pad(passable, 1)
    # Open boxes: a wall's inside is its cells, and the seams between them.
    boxes = [
        (2 * np.argwhere(cells) - 3, size)
        for cells, size in (
            (wall, (2, 2)),
            (wall[1:] & wall[:-1], (4, 2)),
            (wall[:, 1:] & wall[:, :-1], (2, 4)),
        )
    ]
    low, high = np.vstack([at for at, _ in boxes]), np.vstack([at + size for at, size in boxes])
    least, most = np.minimum(start, ends)[:, None], np.maximum(start, ends)[:, None]

    def side(y, x):
        return (ends[:, :1] - start[0]) * (x - start[1]) - (ends[:, 1:] - start[1]) * (y - start[0])

    sides = np.array([side(y[:, 0], x[:, 1]) for y, x in product((low, high), repeat=2)])
    overlaps = ((most > low) & (least < high)).all(axis=2)
    is_barred = (overlaps & (sides.min(axis=0) < 0) & (sides.max(axis=0) > 0)).any(axis=1)
    if not squeeze:
        shut = 2 * np.argwhere(wall[1:, 1:] & wall[:-1, :-1] | wall[1:, :-1] & wall[:-1, 1:]) - 1
        is_barred |= (((most >= shut) & (least <= shut)).all(axis=2) & (side(*shut.T) == 0)).any(axis=1)
    return ~is_barred | (ends == start).all(axis=1)


def taut_times(passable, sources, spacing, squeeze):
    """A field for each source. A way may bend at any corner of a cell that has one or two walls round it."""
    wall = ~np.pad(passable, 1)
    a, b, c, d = wall[:-1, :-1], wall[:-1, 1:], wall[1:, :-1], wall[1:, 1:]
    count = a.astype(int) + b + c + d
    bends = np.vstack([2 * np.asarray(sources), 2 * np.argwhere((count == 1) | (count == 2) & (a == d)) - 1])
    points = np.vstack([bends, 2 * np.argwhere(passable)])
    legs = np.array(
        [
            np.where(
                sees(passable, squeeze, bend, points), np.hypot(*((points - bend) * spacing).T) / 2, np.inf
            )
            for bend in bends
        ]
    )
    times = legs[: len(sources)]
    while not np.array_equal(times, longer := (times[:, : len(bends), None] + legs).min(axis=1)):
        times = longer
    fields = np.full((len(sources), *passable.shape), np.inf)
    fields[:, passable] = times[:, len(bends) :]
    return fields


def check_route(route, passable, start, goal, spacing, connectivity, cut_corners):
    """It is a real way of its length, and its cells are those that it passes, by allowed moves."""
    points, cells = route.points, route.cells
    assert points[[0, -1]].tolist() == cells[[0, -1]].tolist() == [list(start), list(goal)]
    assert np.isclose(
        np.hypot(*(np.diff(points, axis=0) * spacing).T).sum(), route.length, rtol=1e-12, atol=0
    )
    doubled = (2 * points).astype(int)
    assert np.array_equal(doubled, 2 * points)
    is_passed = (cells == start).all(axis=1)
    for one, other in pairwise(doubled):
        assert sees(passable, connectivity == 2 and cut_corners, one, other[None])[0]
        (y, x), (down, across) = (2 * cells - one).T, other - one
        is_beside = (2 * cells >= np.minimum(one, other) - 1) & (2 * cells <= np.maximum(one, other) + 1)
        is_passed |= is_beside.all(axis=1) & (abs(down * x - across * y) <= abs(down) + abs(across))
    assert is_passed.all() and passable[tuple(cells.T)].all()
    assert len(np.unique(cells, axis=0)) == len(cells)
    moves = abs(np.diff(cells, axis=0))
    assert (moves <= 1).all() and (moves.sum(axis=1) <= connectivity).all()
    if not cut_corners:
        assert (passable[cells[1:, 0], cells[:-1, 1]] & passable[cells[:-1, 0], cells[1:, 1]]).all()
