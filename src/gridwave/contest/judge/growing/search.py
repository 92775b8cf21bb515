"""Find the largest sizes that the validator accepts, and then each style that it accepts at those."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from gridwave.contest.judge.growing.fields import Field
from gridwave.contest.judge.growing.grids import PATTERNS
from gridwave.contest.judge.growing.layout import infer, read
from gridwave.contest.judge.growing.learning import Learner, Validator, numbers_named
from gridwave.contest.judge.growing.values import REPEATED, STYLES
from gridwave.contest.judge.growing.writing import Grammar, Recipe, TooLargeError, Writer

EXAMPLES = 24
EXAMPLE_BYTES = 200_000  # of all the examples together
MODELS = 3  # examples whose values are copied in turn, until one gives a legal input
MODERATE = 24  # a size that is cheap to try, but too large for a wrong style to be legal by luck
TRIAL_SIZES = (1_234, 123_456, 1_234_567)  # the validator bounds a size if it refuses one of these
UNSTATED_TURNS = 100_000  # what the validators of testcase.ac allow where the statement sets no bound
NO_LIMIT = 10**18
MIN_GROWTH = 4  # an input short of the limits must be so many times as long as the largest example
STYLES_AT_LIMITS = 6  # so many styles are tried with every size at its limit, before bisection
MOST_LOPSIDED = 3  # inputs in which one size is as large as it can be, and the others are 1
STARTING_STYLES = ("copied", "random", REPEATED, "rising", "low", "high")  # the likeliest to be legal first
HINTS = 3  # numbers from the validator's objections that one search tries
TOO_LARGE = "too large"

# The work is counted in words and not in seconds, so that every machine grows the same inputs.
SIZING_WORK, STYLING_WORK = 25_000_000, 25_000_000
WORK_OF_A_RUN = 30_000  # starting the validator costs about as much as writing so many words


class Grown(NamedTuple):
    name: str
    text: str


class Attempt(NamedTuple):
    objection: str
    text: str = ""
    sizes: Mapping[Field, int] = {}  # as they were written


def grow(texts: Sequence[str], validator: Validator) -> Iterator[Grown]:
    """Legal inputs like the `texts`, and as large as may be. The likeliest to show a fault come first."""
    if not (examples := _chosen(texts)) or not (grammar := _learn(examples, validator)):
        return
    known = set(texts)
    for one in _Search(grammar, validator).inputs(len(examples[0])):
        if one.text not in known:
            known.add(one.text)
            yield one


def _chosen(texts: Sequence[str]) -> list[str]:
    """The examples to learn from, largest first. The smallest are left out: empty lists hide the layout."""
    ranked = sorted(set(texts), key=lambda text: (len(text), text))
    chosen, size = [], 0
    ranked = [text for text in ranked if len(text) <= EXAMPLE_BYTES]
    for text in ranked[len(ranked) // 5 :]:
        if (size := size + len(text)) > EXAMPLE_BYTES:
            break
        chosen.append(text)
    return chosen[:: -max(1, math.ceil(len(chosen) / EXAMPLES))]


def _learn(texts: list[str], validator: Validator) -> Grammar | None:
    examples = [[line.split() for line in text.removesuffix("\n").split("\n")] for text in texts]
    if not (layout := infer(examples)) or not (blocks := read(layout, examples)):
        return None
    learner = Learner(examples, texts, validator)
    forms = [learner.forms(layout, part, found) for part, found in enumerate(blocks)]
    ending = " ".join(examples[0][-1]) + "\n" if layout.loop and layout.loop.ending else ""
    return Grammar(layout, forms, ending, Field((-1, 0), [], is_number=True))


def _sizes_of(grammar: Grammar) -> list[Field]:
    """The numbers that count something or bound a later line's, and the words that may have any length."""
    forms = [form for part in grammar.forms for form in part]
    fields = [one for form in forms for one in form.fields]
    parts, loop = grammar.layout
    counts = [*parts, loop and loop.turns, *(form.width for form in forms), *(one.length for one in fields)]
    places = {place for count in counts if count for place in count.places}
    places |= {place for one in fields if one.high for place in one.high.places if place[0] != one.place[0]}
    places |= {place for one in fields if one.high and one.place in places for place in one.high.places}
    return [
        one
        for one in fields
        if not one.is_choice and (one.place in places if one.is_number else one.length is None)
    ]


class _Search:
    """A *size* is a field whose number or length decides how long the input is. Other fields are *styled*."""

    def __init__(self, grammar: Grammar, validator: Validator) -> None:
        self._grammar, self._validator = grammar, validator
        self._work = SIZING_WORK
        forms = [form for part in grammar.forms for form in part]
        self._sizes = _sizes_of(grammar)
        self._maps = [form.fields[0] for form in forms if form.grid and form.grid.is_map]
        self._styled = [
            one for form in forms for one in form.fields if not (one.is_number and one in self._sizes)
        ]
        self._styled.sort(key=lambda one: (one not in self._maps, -len(one.seen)))
        self._turns: Field | None = None
        if loop := grammar.layout.loop:
            counts = (one for one in self._sizes if loop.turns and one.place in loop.turns.places)
            self._turns = next(counts, grammar.turns)
            self._sizes = [one for one in self._sizes if one is not self._turns]

    def inputs(self, example_bytes: int) -> Iterator[Grown]:
        """Grow one turn of a loop first, and then the number of turns. Give nothing if all stay small."""
        if not (start := next(self._legal_starts({}), None)):
            return
        limits = {size: limit for size in self._sizes if (limit := self._limit(start, size))}
        largest, is_at_limits = self._largest(start, limits)
        others = {} if is_at_limits else self._lopsided(largest, limits)
        if self._turns and (most := self._limit(start, self._turns)):
            for name, recipe in (("many-large", largest), ("many-small", start)):
                others[name] = self._raised(recipe, [self._turns], {self._turns: most})
            if not limits:
                largest = others.pop("many-small")
        self._work = STYLING_WORK
        is_whole = is_at_limits and bool(limits or not self._sizes)
        enough = example_bytes // 2 if is_whole else example_bytes * MIN_GROWTH
        is_bounded = limits or any(one.high for one in self._styled)
        if not (is_bounded and any(self._is_longer(one, enough) for one in (largest, *others.values()))):
            return
        last = [largest.style] if largest.style == REPEATED else []
        for number, style in enumerate((*(PATTERNS if self._maps else ()), *STYLES, *last)):
            if text := self._styled_text(largest, style):
                yield Grown(f"grown-{style}", text)
            for name, recipe in others.items() if number == 1 else ():
                if text := self._styled_text(recipe, "random") or self._styled_text(recipe, recipe.style):
                    yield Grown(f"grown-{name}", text)

    def _is_longer(self, recipe: Recipe, length: int) -> bool:
        return any(len(self._styled_text(recipe, style) or "") > length for style in (recipe.style, "high"))

    def _attempt(self, recipe: Recipe) -> Attempt:
        writer = Writer(self._grammar, recipe)
        if self._work < 0:
            return Attempt(TOO_LARGE)
        try:
            text = writer.write()
        except (TooLargeError, OverflowError):
            self._work -= WORK_OF_A_RUN
            return Attempt(TOO_LARGE)
        self._work -= WORK_OF_A_RUN + int(writer.words)
        return Attempt(self._validator(text), text, writer.sizes)

    def _legal_starts(self, sizes: dict[Field, int]) -> Iterator[Recipe]:
        """A recipe for each style that has a legal one, with these sizes in place of an example's."""
        for style in (*STARTING_STYLES, *(("open", "full") if self._maps else ())):
            recipes = (_resized(self._like(example, style), sizes) for example in range(MODELS))
            yield from islice((one for one in recipes if not self._attempt(one).objection), 1)

    def _like(self, example: int, style: str) -> Recipe:
        """A recipe with this example's sizes, and one turn of any loop."""
        firsts = {one: one.words_of(example)[0] for one in self._sizes}
        sizes = {one: int(word) if one.is_number else len(word) for one, word in firsts.items()}
        if self._turns:
            sizes[self._turns] = 1
        return Recipe(sizes, style, example)

    def _limit(self, start: Recipe, size: Field) -> int:
        """The largest value that the validator accepts for this size, or 0 if it seems to accept any.

        Such a size is not grown, since it might pass the statement's own limit. A size whose range is known
        gets NO_LIMIT, because the writer keeps it within that range.
        """
        if size.high or size.low:
            return NO_LIMIT
        for trial in TRIAL_SIZES:
            objection = self._attempt(_resized(start, {size: trial})).objection
            if objection == TOO_LARGE:
                break
            if objection:
                limit = self._raised(start, [size], {size: trial}).sizes[size]
                return 0 if size is self._grammar.turns and limit >= UNSTATED_TURNS else limit
        return 0

    def _largest(self, start: Recipe, limits: dict[Field, int]) -> tuple[Recipe, bool]:
        """The largest legal recipe, and whether it has every size at its limit."""
        moderate = {size: min(limit, max(MODERATE, start.sizes[size])) for size, limit in limits.items()}
        tried: list[Recipe] = []
        for one in chain(self._legal_starts(moderate), [start]):
            tried.append(one)
            objection = self._attempt(_resized(one, limits)).objection
            if not objection:
                return _resized(one, limits), True
            if objection == TOO_LARGE or len(tried) == STYLES_AT_LIMITS:
                break
        best = self._raised(tried[0], list(limits), limits)
        for size in limits if len(limits) > 1 else ():
            best = self._raised(best, [size], limits)
        return best, False

    def _lopsided(self, largest: Recipe, limits: dict[Field, int]) -> dict[str, Recipe]:
        """Where sizes share a bound, as under N x M <= 10^6: each at its largest, with the others at 1."""
        recipes = {}
        for number, size in enumerate(list(limits)[:MOST_LOPSIDED] if len(limits) > 1 else (), 1):
            narrow = _resized(largest, {other: 1 for other in limits if other is not size})
            if (recipe := self._raised(narrow, [size], limits)).sizes[size] > 2 * largest.sizes[size]:
                recipes[f"long-{number}"] = recipe
        return recipes

    def _raised(self, start: Recipe, sizes: list[Field], limits: dict[Field, int]) -> Recipe:
        """The legal recipe with these sizes raised to the highest common level, each within its limit."""
        best = start

        def objection_at(level: int) -> str:
            nonlocal best
            recipe = _resized(start, {one: max(start.sizes[one], min(level, limits[one])) for one in sizes})
            if not (attempt := self._attempt(recipe)).objection:
                best = _resized(recipe, {one: attempt.sizes[one] for one in sizes if one in attempt.sizes})
            return attempt.objection

        if sizes:
            top = max(
                min(limits[one], one.high.offset if one.high and not one.high.places else NO_LIMIT)
                for one in sizes
            )
            _bisect(objection_at, min(start.sizes[one] for one in sizes), top)
        return best

    def _styled_text(self, recipe: Recipe, style: str) -> str | None:
        """A legal input with every field in this style, or else with as many as the validator allows."""
        wanted = dict.fromkeys(self._styled, style) if style not in PATTERNS else self._beside_a_map(style)
        if not (attempt := self._attempt(replace(recipe, exceptions=wanted))).objection:
            return attempt.text
        text, kept = None, dict[Field, str]()
        for one in self._styled if len(self._styled) > 1 else ():
            attempt = self._attempt(replace(recipe, exceptions=kept | {one: wanted[one]}))
            if not attempt.objection:
                text, kept[one] = attempt.text, wanted[one]
            elif style in PATTERNS and one in self._maps:
                break
        return text

    def _beside_a_map(self, pattern: str) -> dict[Field, str]:
        """The style of each field, when the maps have this pattern.

        A lone position on the map goes to its centre, and two go to opposite corners. All else is high.
        """
        styles = {one: pattern if one in self._maps else "high" for one in self._styled}
        positions = [one for one in styles if one not in self._maps and one.high and one.high.places]
        positions.sort(key=lambda one: one.place)
        return styles | dict.fromkeys(positions[:2], "rising" if len(positions) <= 2 else "low")


def _resized(recipe: Recipe, sizes: dict[Field, int]) -> Recipe:
    return replace(recipe, sizes={**recipe.sizes, **sizes})


def _bisect(objection_at: Callable[[int], str], legal: int, top: int) -> None:
    """Try levels until the highest legal one up to `top` is known to two digits.

    An objection often names the bound, so its numbers are tried before the geometric middle, the roundest
    first. If such a hint is legal, the level above it is tried next, to confirm that it is the bound.
    """
    level, illegal, hints = top, top + 1, HINTS
    is_hint = False
    while legal < level < illegal:
        named = []
        if objection := objection_at(level):
            illegal = level
            named = [one for one in numbers_named(objection.partition("(stdin")[0]) if legal < one < illegal]
        else:
            legal = level
        if is_hint and not objection:
            level, is_hint = legal + 1, False
        elif named and hints:
            level = min(named, key=lambda one: (len(str(one).rstrip("0")), -one))
            is_hint, hints = True, hints - 1
        else:
            level, is_hint = _round_middle(legal, illegal), False


def _round_middle(low: int, high: int) -> int:
    """A number of two digits and then zeros, near the geometric mean, and above `low`."""
    middle = max(math.isqrt(max(low, 1) * high), low + 1)
    unit = int(10 ** max(0, len(str(middle)) - 2))
    return max(middle // unit, low // unit + 1) * unit
