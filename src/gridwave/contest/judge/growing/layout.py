"""Infer an input's layout from examples: the simplest one that reads them all to their last line.

A layout is a row of parts. A part is one line, or as many lines as earlier numbers say. The last parts may
form a loop, as the tests of an input with several do:

    2          part 0: one line
    3          part 1: one line              -+  a loop, which part 0 counts
    1 2        part 2: (part 1) - 1 lines     |
    2 3                                      -+
    2          part 1 again
    1 2        part 2 again

The search is uniform-cost search: each part costs a little, and each thing left unexplained costs more.
"""

import heapq
import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from gridwave.contest.judge.growing.formulas import Formula, Numbers, Place, fit, formulas

Lines: TypeAlias = list[list[str]]  # the words of each line

INTEGER = re.compile(r"0|-?[1-9]\d{0,18}")
MOST_HEAD = 8  # words of a line that each have a meaning of their own
MOST_PARTS = 14
MOST_LAYOUTS, MOST_COSTED = 20_000, 600  # caps on the layouts tried, and on those found to fit
SAMPLED_LINES = 4  # from each end of a block, to judge its shape by
RAGGED_COST, UNCOUNTED_COST = 3, 6


class Loop(NamedTuple):
    start: int  # its first part
    turns: Formula | None  # None if it goes on until only the ending is left
    ending: int = 0  # lines, such as "0 0"


class Layout(NamedTuple):
    parts: tuple[Formula | None, ...]  # the count of each one's lines; None for a single line
    loop: Loop | None = None


class Block(NamedTuple):
    """The lines of one example that a part has read, in one turn of the loop."""

    example: int
    start: int
    lines: Lines
    numbers: Numbers  # those that came before


class Shape(NamedTuple):
    """A line has `head` words with a meaning each, and then perhaps a list of `tail` words."""

    head: int
    tail: Formula | None = None


def numbers_in(words: list[str], part: int) -> dict[Place, int]:
    return {(part, at): int(word) for at, word in enumerate(words[:MOST_HEAD]) if INTEGER.fullmatch(word)}


def shape_of(blocks: Sequence[Block], part: int) -> Shape | None:
    """The shape of a part's lines, or None if they are ragged and no earlier number gives their widths."""
    lines = [
        (words, block.numbers)
        for block in blocks
        for words in block.lines[:SAMPLED_LINES] + block.lines[SAMPLED_LINES:][-SAMPLED_LINES:]
    ]
    if not lines:
        return None
    widths = {len(words) for words, _numbers in lines}
    for head in range(min(*widths, MOST_HEAD) + 1):
        tail = fit(
            [({**before, **numbers_in(words[:head], part)}, len(words) - head) for words, before in lines]
        )
        if tail and tail.places and max(widths) > head + 1:
            return Shape(head, tail)
    if len(widths) > 1:
        return None
    return Shape(width) if (width := widths.pop()) <= MOST_HEAD else Shape(0, Formula(width))


def read(layout: Layout, examples: Sequence[Lines], *, whole: bool = True) -> list[list[Block]] | None:
    """The blocks of each part, or None if the layout does not fit. Unless `whole`, lines may be left."""
    blocks: list[list[Block]] = [[] for _part in layout.parts]
    for example, lines in enumerate(examples):
        numbers: dict[Place, int] = {}
        at, end = 0, len(lines) - (layout.loop.ending if layout.loop else 0)
        try:
            for part in _parts_in_turn(layout, numbers):
                if layout.loop and layout.loop[:2] == (part, None) and at == end:
                    break
                height = 1 if (counted := layout.parts[part]) is None else counted(numbers)
                if not 0 <= height <= end - at:
                    return None
                blocks[part].append(Block(example, at, lines[at : at + height], numbers.copy()))
                if counted is None:
                    numbers |= numbers_in(lines[at], part)
                at += height
        except KeyError:  # a count is no number in this example
            return None
        if whole and at != end:
            return None
    return blocks


def _parts_in_turn(layout: Layout, numbers: dict[Place, int]) -> Iterator[int]:
    """The parts in reading order. The caller fills in `numbers`, and each turn of the loop starts afresh."""
    loop = layout.loop or Loop(len(layout.parts), Formula(0))
    yield from range(loop.start)
    for _turn in range(loop.turns(numbers)) if loop.turns else count():
        for place in [place for place in numbers if place[0] >= loop.start]:
            del numbers[place]
        yield from range(loop.start, len(layout.parts))


def infer(examples: Sequence[Lines]) -> Layout | None:
    """The cheapest layout that reads every example to its end, if one is found."""
    order = count()  # of two layouts that cost the same, the one that was thought of first wins
    queue: list[tuple[float, int, bool, Layout]] = [(0, next(order), False, Layout(()))]
    tried = costed = 0
    while queue and tried < MOST_LAYOUTS and costed < MOST_COSTED:
        *_rank, is_whole, layout = heapq.heappop(queue)
        if is_whole:
            return layout
        for other, whole in _successors(layout, examples):
            tried += 1
            if (blocks := read(other, examples, whole=whole)) is not None:
                costed += 1
                heapq.heappush(queue, (_cost(other, blocks), next(order), whole, other))
    return min((entry for entry in queue if entry[2]), default=(None,))[-1]


def _successors(layout: Layout, examples: Sequence[Lines]) -> Iterator[tuple[Layout, bool]]:
    """Each way to end the layout, and each way to add a part to it."""
    parts = layout.parts
    places = _possible_counts(layout, examples)
    yield layout, True
    for start in (start for start, counted in enumerate(parts) if counted is None):
        counts = [Formula(0, "x", (place,)) for place in places if place[0] < start]
        yield from ((Layout(parts, Loop(start, turns)), True) for turns in counts)
        if len({tuple(lines[-1]) for lines in examples if lines}) == 1:
            yield Layout(parts, Loop(start, None, ending=1)), True
        yield Layout(parts, Loop(start, None)), True
    if len(parts) < MOST_PARTS:
        for formula in formulas(places):
            for offset in (0, -1, 1) if formula.rule in ("x", "2x", "2^x") else (0,):
                yield Layout((*parts, formula._replace(offset=offset))), False
        yield Layout((*parts, None)), False


def _possible_counts(layout: Layout, examples: Sequence[Lines]) -> list[Place]:
    """The places in the heads of single lines where every example has a number."""
    places: list[Place] = []
    for part, blocks in enumerate(read(layout, examples, whole=False) or ()):
        if layout.parts[part] is None and (shape := shape_of(blocks, part)):
            found = [set(numbers_in(block.lines[0][: shape.head], part)) for block in blocks]
            places += sorted(set.intersection(*found))
    return places


def _cost(layout: Layout, blocks: list[list[Block]]) -> float:
    cost = 0.0
    for part, counted in enumerate(layout.parts):
        cost += 1 if shape_of(blocks[part], part) else 1 + RAGGED_COST
        if counted:  # a plain count is likelier than a formula, and than as many single lines
            cost += (counted.rule != "x") + abs(counted.offset) / 2 - 0.1
    if layout.loop:
        cost += 0.5 if layout.loop.turns else UNCOUNTED_COST - layout.loop.ending
    return cost
