"""What is known of the words of a layout's lines. `learning` finds it out, and `writing` keeps to it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gridwave.contest.judge.growing.formulas import Formula, Numbers, Place
from gridwave.contest.judge.growing.grids import Grid


class Sighting(NamedTuple):
    """One word of an example."""

    example: int
    line: int
    at: int | None  # None if the whole line is taken as one word
    word: str
    numbers: Numbers  # the numbers that came before it, including those of its own line


@dataclass(eq=False)
class Field:
    """The words at one place of a part's lines, or all the words of their lists."""

    place: Place
    runs: list[list[Sighting]]  # each list, or each block's column
    is_number: bool = False
    low: Formula | None = None  # the bounds of a number; None if the validator does not tell
    high: Formula | None = None
    length: Formula | None = None  # of a word that is no number; None if nothing fixes it
    is_choice: bool = False  # whether only the words that were seen will do
    is_distinct: bool = False  # within a run
    order: int = 0  # 1 if each run is sorted, and -1 if it is sorted in reverse
    is_lower_end: bool = False  # whether it is the l of an interval "l r"

    def __post_init__(self) -> None:
        self.seen = [one for run in self.runs for one in run]

    def words_of(self, example: int) -> list[str]:
        """The field's words in this example, or in all the examples if this one has none."""
        return [one.word for one in self.seen if one.example == example] or [one.word for one in self.seen]


class Pair(NamedTuple):
    """Two numbers of a line that may be the ends of an edge, or the coordinates of a point."""

    first: Field
    second: Field
    differ: bool  # from each other
    is_distinct: bool  # whether no two lines of a block have the same pair
    names_vertices: bool  # whether one earlier number bounds both, as it does the ends of an edge


@dataclass
class Form:
    """One kind of line."""

    head: list[Field]
    tail: Field | None = None
    width: Formula | None = None  # of the tail
    pair: Pair | None = None
    grid: Grid | None = None
    fields: list[Field] = field(init=False)

    def __post_init__(self) -> None:
        self.fields = [*self.head, *filter(None, [self.tail])]
