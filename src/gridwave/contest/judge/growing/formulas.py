"""How a count or a bound follows from earlier numbers of the input, such as N - 1 or N x M."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

Place: TypeAlias = tuple[int, int]  # of a number: the part of the layout, and the word of its line
Numbers: TypeAlias = Mapping[Place, Any]  # each an integer, or an array with one for each line

NEAREST = 5  # a formula may use so many of the first numbers, and of the latest
LARGEST_OFFSET = 2
LARGEST_EXPONENT = 40

RULES: dict[str, Callable[..., Any]] = {
    "0": lambda: 0,
    "x": lambda x: x,
    "2x": lambda x: 2 * x,
    "xx": lambda x: x * x,
    "xy": lambda x, y: x * y,
    "x+y": lambda x, y: x + y,
    "pairs": lambda x: x * (x - 1) // 2,
    "2^x": lambda x: 2 ** (abs(x) % LARGEST_EXPONENT),
}


class Formula(NamedTuple):
    """A rule of the numbers at some places, plus an offset. With no places, it is a constant."""

    offset: int
    rule: str = "0"
    places: tuple[Place, ...] = ()

    def __call__(self, numbers: Numbers) -> Any:  # noqa: ANN401
        return RULES[self.rule](*(numbers[place] for place in self.places)) + self.offset


def formulas(places: Iterable[Place]) -> Iterator[Formula]:
    """Each rule on each choice of the places, the simplest first."""
    places = sorted(places)
    del places[NEAREST:-NEAREST]
    for rule, function in RULES.items():
        if arity := function.__code__.co_argcount:
            yield from (Formula(0, rule, chosen) for chosen in combinations(places, arity))


def fit(samples: Sequence[tuple[Numbers, int]], *, constant_first: bool = False) -> Formula | None:
    """The simplest formula that gives each sample's target from its numbers.

    If all the targets are equal, an earlier number with that value is preferred to a constant, unless
    `constant_first` is set.
    """
    first_numbers, first_target = samples[0]
    is_constant = all(target == first_target for _numbers, target in samples)
    if is_constant and constant_first:
        return Formula(first_target)
    shared = set(first_numbers).intersection(*(numbers for numbers, _target in samples))
    fitting = []
    for formula in formulas(shared):
        offset = first_target - formula(first_numbers)
        is_plausible = (formula.rule, offset) == ("x", 0) if is_constant else abs(offset) <= LARGEST_OFFSET
        if is_plausible and all(formula(numbers) + offset == target for numbers, target in samples):
            fitting.append(formula._replace(offset=offset))
    default = Formula(first_target) if is_constant else None
    return min(fitting, key=lambda formula: (formula.rule != "x", abs(formula.offset)), default=default)
