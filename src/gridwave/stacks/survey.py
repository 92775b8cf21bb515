"""How many stacks have each length."""

from math import factorial, prod

from numpy.typing import ArrayLike

from gridwave.errors import InputError
from gridwave.grid.options import Progress, check_progress
from gridwave.language import _
from gridwave.stacks._survey import Survey
from gridwave.stacks.plates import as_plates, straight_length

MAX_SURVEY_CELLS = 6 * 10**11  # different stacks, times the cells of one


def survey_stacks(plates: ArrayLike, *, progress: Progress | None = None) -> dict[int | None, int]:
    """Count the stacks by the length of their shortest walk.

    Every order and every turn counts, even where two plates are equal or a turn changes nothing, so the
    counts add up to ``layers! * 4**layers``. Each stack has a twin, which is the same maze walked backwards,
    so a puzzle with one solution shows a count of 2.

    Parameters
    ----------
    plates : array_like of bool or int, shape (layers, side, side)
        As for `best_stack`. The stacks that look different, times the cells of one stack, may be at most
        6 * 10**11. That admits any 7 plates, 8 of side 5, and more where plates are equal or symmetric.
    progress : callable, optional
        Called now and then with ``(done, total)``.

    Returns
    -------
    dict
        How many stacks have each length, shortest first, and last, under None, how many have no way through.
        No count is 0.

    Notes
    -----
    The cost is at most one search of a maze for every two stacks that look different.

    Examples
    --------
    >>> hook = [[1, 1, 1], [0, 0, 1], [0, 0, 0]]
    >>> survey_stacks([hook, hook])
    {5: 4, None: 28}
    """
    check_progress(progress)
    checked = as_plates(plates)
    layers, side = checked.layers, checked.side
    stacks = factorial(layers) * 4**layers
    alike = prod(factorial(copies) * (4 // poses) ** copies for copies, poses in checked.kinds())
    most = MAX_SURVEY_CELLS // (layers * side * side)
    if stacks // alike > most:
        raise InputError(
            _(
                "these plates make {stacks:,} different stacks, and a survey of {layers} plates of side "
                "{side} can finish at most {most:,}: survey fewer plates, or look for the best stack only"
            ).format(stacks=stacks // alike, layers=layers, side=side, most=most)
        )
    survey = Survey(checked)
    while not survey.advance():
        if progress is not None:
            progress(*survey.position())
    if progress is not None:
        total = survey.position()[1]
        progress(total, total)
    counts: dict[int | None, int] = {
        straight_length(checked) + 2 * detours: count * alike for detours, count in survey.counts()
    }
    if blocked := stacks - sum(counts.values()):
        counts[None] = blocked
    return counts
