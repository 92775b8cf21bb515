"""The rules of the problems, followed word for word on the text of an input."""

import itertools
import math
from collections import deque


def neighbours(cell):
    for axis, step in itertools.product(range(len(cell)), (-1, 1)):
        yield (*cell[:axis], cell[axis] + step, *cell[axis + 1 :])


def grid(shape, values):
    return dict(zip(itertools.product(*map(range, shape)), values, strict=True))


def distances(cells, sources):
    found = dict.fromkeys(sources, 0)
    queue = deque(found)
    while queue:
        cell = queue.popleft()
        for near in neighbours(cell):
            if near in cells and near not in found:
                found[near] = found[cell] + 1
                queue.append(near)
    return found


def tomato(text, axes):
    numbers = list(map(int, text.split()))
    box = grid(numbers[:axes][::-1], numbers[axes:])
    boards = [list(box.values())]
    while ripening := [c for c in box if box[c] == 0 and any(box.get(n) == 1 for n in neighbours(c))]:
        box.update(dict.fromkeys(ripening, 1))
        boards.append(list(box.values()))
    return [-1 if 0 in box.values() else len(boards) - 1], boards


def cheese(text):
    rows, columns, *numbers = map(int, text.split())
    tray = grid((rows, columns), numbers)
    border = [(r, c) for r, c in tray if r in (0, rows - 1) or c in (0, columns - 1)]
    boards, last = [numbers], 0
    while any(tray.values()):
        last = sum(tray.values())
        air = distances({cell for cell in tray if not tray[cell]}, border)
        tray.update({cell: 0 for cell in tray if any(near in air for near in neighbours(cell))})
        boards.append(list(tray.values()))
    return [len(boards) - 1, last], boards


def turned(plate, turns):
    for _ in range(turns):
        plate = [list(row) for row in zip(*plate, strict=True)][::-1]
    return plate


def stacked(text, side, order, turns):
    """The open cells of one stack."""
    numbers = iter(map(int, text.split()))
    plates = [[[next(numbers) for _ in range(side)] for _ in range(side)] for _ in order]
    layers = [turned(plates[plate], turn) for plate, turn in zip(order, turns, strict=True)]
    return {
        (z, y, x)
        for z, y, x in itertools.product(range(len(order)), range(side), range(side))
        if layers[z][y][x]
    }


def maze(text, layers, side):
    """The length of every stack, or None for one with no way through."""
    lengths = []
    for order in itertools.permutations(range(layers)):
        for turns in itertools.product(range(4), repeat=layers):
            cells = stacked(text, side, order, turns)
            lengths.append(distances(cells, {(0, 0, 0)} & cells).get((layers - 1, side - 1, side - 1)))
    assert len(lengths) == math.factorial(layers) * 4**layers
    return lengths


STEPS = {1: (-1, 0), 2: (1, 0), 3: (0, -1), 4: (0, 1)}


def shark_seconds(text):
    """For each second from 0, without end: the board, the departures, and the full state."""
    numbers = iter(map(int, text.split()))
    side, count, life = itertools.islice(numbers, 3)
    sea = grid((side, side), itertools.islice(numbers, side * side))
    facing = {shark: next(numbers) for shark in range(1, count + 1)}
    prefers = {(shark, way): list(itertools.islice(numbers, 4)) for shark in facing for way in STEPS}
    sharks = {cell: shark for cell, shark in sea.items() if shark}
    scents, departures = {}, []
    while True:
        scents = {cell: (owner, left - 1) for cell, (owner, left) in scents.items() if left > 1}
        scents.update({cell: (shark, life) for cell, shark in sharks.items()})
        yield (
            [sharks.get(cell, 0) for cell in sea],
            departures,
            (sharks, scents, {s: facing[s] for s in sharks.values()}),
        )
        moved, departures = {}, []
        for (row, column), shark in sorted(sharks.items(), key=lambda item: item[1]):
            ways = [
                (way, (row + STEPS[way][0], column + STEPS[way][1])) for way in prefers[shark, facing[shark]]
            ]
            clean = [(way, cell) for way, cell in ways if cell in sea and cell not in scents]
            own = [(way, cell) for way, cell in ways if cell in scents and scents[cell][0] == shark]
            facing[shark], cell = [*clean, *own, (facing[shark], (row, column))][0]
            if moved.setdefault(cell, shark) != shark:
                departures.append({"loser": shark, "winner": moved[cell], "cell": list(cell)})
        sharks = moved


def shark(text):
    boards, departures = [], []
    for second, (board, left, _) in zip(range(1001), shark_seconds(text), strict=False):
        boards.append(board)
        departures += [{"second": second, **departure} for departure in left]
        if max(board) == 1:
            return [second], boards, departures
    return [-1], boards, departures
