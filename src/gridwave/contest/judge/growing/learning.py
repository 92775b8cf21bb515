"""Learn what each word of a layout's lines may be, from the validator and from the examples."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple, TypeAlias

from gridwave.contest.judge.growing.fields import Field, Form, Pair, Sighting
from gridwave.contest.judge.growing.formulas import Formula, Numbers, Place, fit
from gridwave.contest.judge.growing.grids import Grid, learn_grid
from gridwave.contest.judge.growing.layout import INTEGER, Block, Layout, Lines, Shape, numbers_in, shape_of

Validator: TypeAlias = Callable[[str], str]  # gives its objection to an input, or "" if it is legal

ABSURD = (-(2**31), -9 * 10**18)  # testlib tells no range for a number that its type cannot hold
PROBED = 5  # the validator is asked for a field's range in so many examples
MOST_KINDS = 10  # of line in one part, as of the queries "1 x" and "2 l r"
MOST_OPERANDS = 3  # of a query; a longer line that starts with a count is a list
MOST_VOCABULARY = 12
EVIDENCE = 3  # so many examples must show a regularity before it is taken for a rule

_BOUND = r"(-?\d+|-?(?:\d+\*)?10\^\d+)"
_RANGE = re.compile(rf"\[{_BOUND}, ?{_BOUND}\]")
_DECIMAL = re.compile(r"-?\d+\.\d+")
# The validators of testcase.ac allow this many tests wherever the statement sets no bound.
_UNSTATED_TESTS = re.compile(r"(?i)name=(t|tc|\w*(test|case)\w*)\].*, 100000\]")


def numbers_named(objection: str) -> list[int]:
    """The numbers in a validator's objection, one of which is often the bound."""
    return [_value(text) for text in re.findall(r"(?:\d+\*)?10\^\d\d?|\d{1,19}", objection)]


def _value(text: str) -> int:
    """testlib writes 200000000 as 2*10^8."""
    factor, is_power, exponent = text.partition("10^")
    if not is_power:
        return int(text)
    return int({"": 1, "-": -1}.get(factor) or factor[:-1]) * int(10 ** int(exponent))


class Learner:
    """`examples` holds the words of the `texts`, which are legal inputs."""

    def __init__(self, examples: Sequence[Lines], texts: Sequence[str], validator: Validator) -> None:
        self._examples, self._validator = examples, validator
        self._texts = [text.removesuffix("\n").split("\n") for text in texts]

    def forms(self, layout: Layout, part: int, blocks: list[Block]) -> list[Form]:
        """The kinds of line in one part. Most parts have one, but a list of queries may have several."""
        is_repeated = layout.parts[part] is not None
        if not any(block.lines for block in blocks):
            return []
        shape = shape_of(blocks, part)
        lines = [one for block in blocks for one in _numbered(block)]
        if is_repeated and self._has_kinds(part, lines, shape):
            return list(self._kinds(part, blocks, lines))
        if shape is None:
            return [self._free_text(part, blocks)]
        form = self._form(part, shape, [list(_numbered(block)) for block in blocks])
        if is_repeated:
            form.grid = _grid_of(form, blocks)
        return [form]

    def _has_kinds(self, part: int, lines: list["_Line"], shape: Shape | None) -> bool:
        """Whether a line's first word tells what it is. Small numbers may instead be counts or vertices."""
        if not all(one.words for one in lines) or shape == Shape(1):
            return False
        names = {one.words[0] for one in lines}
        is_list = shape and shape.tail and max(len(one.words) for one in lines) > 1 + MOST_OPERANDS
        if is_list or not 1 < len(names) <= min(MOST_KINDS, len(lines) // 2):
            return False
        if shape is None or not all(map(INTEGER.fullmatch, names)):
            return True
        high = self._field((part, 0), [[one.sighting(part, 0) for one in lines]]).high
        return bool(shape.head and high and not high.places and high.offset <= MOST_KINDS)

    def _kinds(self, part: int, blocks: list[Block], lines: list["_Line"]) -> Iterator[Form]:
        """A form for each first word and width."""
        for name, width in sorted({(one.words[0], len(one.words)) for one in lines}):
            chosen = [
                [one for one in _numbered(block) if (one.words[0], len(one.words)) == (name, width)]
                for block in blocks
            ]
            form = self._form(part, Shape(width), chosen)
            form.head[0].is_choice, form.head[0].is_distinct = True, False
            yield form

    def _free_text(self, part: int, blocks: list[Block]) -> Form:
        runs = [
            [
                Sighting(example, line, None, self._texts[example][line], numbers)
                for example, line, _, numbers in _numbered(block)
            ]
            for block in blocks
        ]
        form = Form([self._field((part, 0), runs)])
        form.grid = _grid_of(form, blocks)
        return form

    def _form(self, part: int, shape: Shape, blocks: list[list["_Line"]]) -> Form:
        lines = [line for block in blocks for line in block if len(line.words) >= shape.head]
        head = [
            self._field(
                (part, at),
                [[one.sighting(part, at) for one in block if at < len(one.words)] for block in blocks],
            )
            for at in range(shape.head)
        ]
        tail = None
        if shape.tail:
            runs = [
                [one.sighting(part, at, shape.head) for at in range(shape.head, len(one.words))]
                for one in lines
            ]
            tail = self._field((part, shape.head), runs)
        form = Form(head, tail, shape.tail)
        alike = [
            (a, b) for a, b in combinations(head, 2) if a.is_number and b.is_number and a.high and b.high
        ]
        for first, second in alike:
            _learn_interval(first, second)
        neighbours = pairwise(one for one in head if one.is_number)
        form.pair = next(filter(None, (_learn_pair(*two) for two in neighbours if two in alike)), None)
        return form

    def _field(self, place: Place, runs: list[list[Sighting]]) -> Field:
        found = Field(place, [run for run in runs if run])
        words = [one.word for one in found.seen]
        if all(map(INTEGER.fullmatch, words)) and found.seen[0].at is not None:
            self._learn_range(found)
        if not found.is_number:
            found.length = fit([(one.numbers, len(one.word)) for one in _spread(found.seen, 200)])
            is_counted = bool(found.length and found.length.places)
            is_repetitive = len(set(words)) <= min(MOST_VOCABULARY, len(words) // EVIDENCE)
            found.is_choice = (is_repetitive and not is_counted) or any(map(_DECIMAL.fullmatch, words))
        _learn_runs(found)
        return found

    def _learn_range(self, found: Field) -> None:
        """Read the bounds from the validator's objections to an absurd value, and fit formulas to them."""
        last_of_each = list({one.example: one for one in found.seen}.values())
        probed = _spread(last_of_each, PROBED)
        objections = [self._objection_to_absurd(one) for one in probed]
        found.is_number = not any("pattern" in objection for objection in objections)
        ranges = [(one, _RANGE.search(objection)) for one, objection in zip(probed, objections, strict=True)]
        told = [(one.numbers, _value(match[1]), _value(match[2])) for one, match in ranges if match]
        if told and found.is_number:
            found.low = fit([(numbers, low) for numbers, low, _high in told], constant_first=True)
            found.high = fit([(numbers, high) for numbers, _low, high in told])
        values = [(one.numbers, int(one.word)) for one in _spread(found.seen, 200)]
        if _UNSTATED_TESTS.search(objections[0]):  # Many tests might be more than the problem ever asks.
            found.high = Formula(max(value for _numbers, value in values))
        elif len({value for _numbers, value in values}) > EVIDENCE and (tie := fit(values)):
            found.low = found.high = tie  # as a tree's M is N - 1

    def _objection_to_absurd(self, one: Sighting) -> str:
        lines, words = list(self._texts[one.example]), list(self._examples[one.example][one.line])
        for absurd in ABSURD:
            words[one.at or 0] = str(absurd)
            lines[one.line] = " ".join(words)
            if _RANGE.search(objection := self._validator("\n".join(lines) + "\n")):
                break
        return objection


class _Line(NamedTuple):
    example: int
    line: int
    words: list[str]
    numbers: Numbers

    def sighting(self, part: int, at: int, head: int | None = None) -> Sighting:
        numbers = {**self.numbers, **numbers_in(self.words[: at if head is None else head], part)}
        return Sighting(self.example, self.line, at, self.words[at], numbers)


def _numbered(block: Block) -> Iterator[_Line]:
    return (
        _Line(block.example, line, words, block.numbers)
        for line, words in enumerate(block.lines, block.start)
    )


def _spread(sightings: list[Sighting], most: int) -> list[Sighting]:
    return sightings[:: -(-len(sightings) // most)]


def _learn_runs(found: Field) -> None:
    """Note whether every run is distinct or sorted, if there are too many values for that to be chance."""
    key: Callable[[str], int | str] = int if found.is_number else str
    runs = [[key(one.word) for one in run] for run in found.runs]
    if sum(len(run) - 1 for run in runs) >= 2 * EVIDENCE:
        found.is_distinct = all(len(set(run)) == len(run) for run in runs)
        is_rising, is_falling = (
            all(run == sorted(run, reverse=back) for run in runs) for back in (False, True)
        )
        found.order = is_rising - is_falling


def _pairs_of(first: Field, second: Field) -> list[list[tuple[int, int]]]:
    return [
        [(int(a.word), int(b.word)) for a, b in zip(one, other, strict=False)]
        for one, other in zip(first.runs, second.runs, strict=False)
    ]


def _learn_interval(first: Field, second: Field) -> None:
    """Take two fields for an interval "l r" if their ranges are alike and l is never above r."""
    assert first.high and second.high
    gap = min(b - a for run in _pairs_of(first, second) for a, b in run)
    is_alike = first.high[1:] == second.high[1:] and abs(first.high.offset - second.high.offset) <= 1
    if is_alike and gap >= 0 and len(first.seen) >= 3 * EVIDENCE and not (second.low and second.low.places):
        second.low = Formula(min(gap, 1), "x", (first.place,))
    if second.low and second.low.places == (first.place,) and is_alike:
        first.is_lower_end = True
        first.high = first.high._replace(
            offset=min(first.high.offset, second.high.offset - second.low.offset)
        )


def _learn_pair(first: Field, second: Field) -> Pair | None:
    """Two fields are a pair if they look like the ends of an edge, or like a point that never recurs."""
    assert first.high and second.high
    runs = _pairs_of(first, second)
    if max(map(len, runs)) < 2 or first.is_choice:
        return None
    differ = all(a != b for run in runs for a, b in run)
    is_distinct = all(len(set(run)) == len(run) for run in runs)
    names_vertices = bool(first.high.places) and first.high[1:] == second.high[1:]
    is_point = is_distinct and not (first.is_distinct or second.is_distinct or first.is_lower_end)
    return Pair(first, second, differ, is_distinct, names_vertices) if names_vertices or is_point else None


def _grid_of(form: Form, blocks: list[Block]) -> Grid | None:
    """A block is a grid if it is a table of words, or its lines are words of one length."""
    if form.tail and not form.head:
        return learn_grid([(block.example, block.lines) for block in blocks])
    only = form.head[0] if len(form.fields) == len(form.head) == 1 else None
    if only and not only.is_number and only.length and not only.is_choice:
        return learn_grid([(run[0].example, [list(one.word) for one in run]) for run in only.runs])
    return None
