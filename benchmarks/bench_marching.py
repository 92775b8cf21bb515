"""Times at any angle in space and with costs, beside the fast marching libraries and the true times."""

import statistics
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from benchmarks.grids import DATA, Cell, Mask, game_map, summary, with_source
from benchmarks.harness import report, timed
from benchmarks.marching_peers import PEERS, Floats
from benchmarks.taut import taut_lengths
from gridwave import distance, travel_time
from tests.waves.naive_eikonal import steiner_times

Cells = NDArray[np.intp]


class Case(NamedTuple):
    passable: Mask
    source: Cell
    truth: Callable[[Cells], Floats]  # NaN where it is not known
    cost: Floats | None = None
    spacing: float | tuple[float, ...] = 1.0


def box(shape: Cell, spacing: tuple[float, ...]) -> Case:
    source = tuple(side // 3 for side in shape)
    return Case(
        np.ones(shape, bool),
        source,
        lambda at: np.linalg.norm((at - source) * spacing, axis=1),
        None,
        spacing,
    )


def drawn_out(mask: Mask, axis: int) -> Case:
    """Walls that are the same in each of 48 slices. Unfolded, a way round them climbs evenly."""
    flat, start = with_source(mask)

    def truth(at: Cells) -> Floats:
        return np.hypot(taut_lengths(flat, start, np.delete(at, axis, 1), (1.0, 1.0)), at[:, axis] - 12)

    return Case(np.repeat(np.expand_dims(flat, axis), 48, axis), (*start[:axis], 12, *start[axis:]), truth)


def gradient(shape: Cell) -> Case:
    """The speed rises evenly from 1 to 3 with depth, so rays are arcs of circles."""
    source, rate = tuple(side // 3 for side in shape), 2 / shape[0]
    speed = 1 + rate * np.indices(shape)[0]

    def truth(at: Cells) -> Floats:
        bend = rate**2 * ((at - source) ** 2).sum(axis=1) / (2 * speed[source] * speed[tuple(at.T)])
        return np.arccosh(1 + bend) / rate

    return Case(np.ones(shape, bool), source, truth, 1 / speed)


def refraction(shape: Cell, slow: float = 3.0) -> Case:
    """Two media. The truth is for the cells of the far one, by trying points of the border."""
    source, border = tuple(side // 4 for side in shape), shape[0] // 2

    def truth(at: Cells) -> Floats:
        aside, share = np.linalg.norm((at - source)[:, 1:], axis=1), np.linspace(0, 1, 4001)[:, None]
        near = np.hypot(border - 0.5 - source[0], share * aside)
        far = np.hypot(at[:, 0] - border + 0.5, (1 - share) * aside)
        return np.where(at[:, 0] >= border, (near + slow * far).min(axis=0), np.nan)

    return Case(np.ones(shape, bool), source, truth, np.where(np.indices(shape)[0] < border, 1.0, slow))


def tube(radius: float) -> Case:
    """A straight, oblique tube. A cell near its middle sees the source."""
    source, heading = (12, 12, 12), np.array([7, 4, 2]) / np.sqrt(69)

    def off_middle(at: Cells) -> Floats:
        return np.linalg.norm(np.cross(at - source, heading), axis=-1)

    def truth(at: Cells) -> Floats:
        return np.where(off_middle(at) < radius - 1, np.linalg.norm(at - source, axis=1), np.nan)

    return Case(off_middle(np.moveaxis(np.indices((200, 130, 80)), 0, -1)) < radius, source, truth)


def staircase() -> Case:
    """A diagonal tube one cell thick. The line through its corners joins the cells on the diagonal."""
    z, y, x = np.indices((100,) * 3)
    passable = (z >= y) & (y >= x) & (z - x <= 1)
    return Case(passable, (0, 0, 0), lambda at: np.where(np.ptp(at, axis=1), np.nan, np.sqrt(3) * at[:, 0]))


def dear_boxes() -> Case:
    """Boxes that cost a million times the ground, which a way goes round as it would round walls."""
    ground, rng = np.ones((400, 400), bool), np.random.default_rng(0)
    for y, x, height, width in rng.integers((5, 5, 5, 5), (380, 380, 40, 40), (30, 4)):
        ground[y : y + height, x : x + width] = False

    def truth(at: Cells) -> Floats:
        lengths, is_ground = np.full(len(at), np.nan), ground[tuple(at.T)]
        lengths[is_ground] = taut_lengths(ground, (0, 0), at[is_ground], (1.0, 1.0))
        return lengths

    return Case(np.ones_like(ground), (0, 0), truth, np.where(ground, 1.0, 1e6))


def pores(spacing: tuple[float, ...], parts: Cell) -> Case:
    """Pores a few cells wide. The truth is the tests' plain search over points on every cell's surface."""
    passable, source = with_source(
        ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(30,) * 3), 1.3) > 0
    )

    def truth(at: Cells) -> Floats:
        return steiner_times(passable, [source], spacing=spacing, parts=parts)[tuple(at.T)]

    return Case(passable, source, truth, None, spacing)


def space() -> Iterator[tuple[str, Case]]:
    yield "open 128^3", box((128,) * 3, (1.0,) * 3)
    yield "thick slices", box((64, 160, 160), (3.0, 1.0, 1.0))
    if DATA.exists():
        yield "game map, drawn out", drawn_out(game_map()[256:512, 256:512], 0)
        yield "depot, drawn out", drawn_out(np.array(Image.open(DATA / "robots/depot.pgm"))[:, :250] > 191, 2)


def costs() -> Iterator[tuple[str, Case]]:
    for make in gradient, refraction:
        yield f"{make.__name__} 1000^2", make((1000, 1000))
        yield f"{make.__name__} 128^3", make((128,) * 3)


def narrow_and_steep() -> Iterator[tuple[str, Case]]:
    yield "oblique tube", tube(8)
    yield "narrow oblique tube", tube(2)
    yield "thin diagonal tube", staircase()
    yield "narrow pores", pores((1.0, 1.0, 1.0), (6, 6, 6))
    yield "pores, thick slices", pores((10.0, 1.0, 1.0), (30, 4, 4))
    yield "jumps of 10^6", dear_boxes()


def compare(name: str, case: Case) -> tuple[float, float, float]:
    """Print a row. Returns our speed-up over the fastest peer, and our mean and largest errors."""
    passable, source, cost = case.passable, case.source, case.cost
    spacing = tuple(np.broadcast_to(case.spacing, passable.ndim).tolist())
    cells = np.argwhere(distance(passable, source) >= 0)
    cells = np.random.default_rng(0).choice(cells[np.linalg.norm(cells - source, axis=1) > 10], 400)
    truth = case.truth(cells)
    runs = {"gridwave": timed(travel_time, passable, source, cost=cost, spacing=spacing, any_angle=True)}
    runs |= {peer: timed(solve, passable, source, cost, spacing) for peer, solve in PEERS.items()}
    errors = {who: abs(run[1][tuple(cells.T)] / truth - 1)[np.isfinite(truth)] for who, run in runs.items()}
    row = (
        f"{who} {seconds / passable.size * 1e9:.0f} ({errors[who].mean():.3%}, {errors[who].max():.2%})"
        for who, (seconds, _) in runs.items()
    )
    ratio = min(runs[peer][0] for peer in PEERS) / runs["gridwave"][0]
    print(f"{name:20}", *row, f"{ratio:.1f}x", sep="  ", flush=True)
    return ratio, errors["gridwave"].mean(), errors["gridwave"].max()


def main() -> None:
    print("Nanoseconds a cell, then the mean and largest error beyond ten cells from the source")
    for cases, mean, largest in (space, 0.003, 0.02), (costs, 0.0005, 0.007):
        ratios, means, largests = zip(*(compare(*case) for case in cases()), strict=True)
        is_fast = statistics.geometric_mean(ratios) >= 5
        report(f"{cases.__name__}, over the fastest peer", summary(list(ratios)), "5x", is_fast)
        is_close = max(means) <= mean and max(largests) <= largest
        measured, target = f"{max(means):.3%} and {max(largests):.2%}", f"{mean:.2%} and {largest:.1%}"
        report(f"{cases.__name__}, the worst mean and largest errors", measured, target, is_close)
    for case in narrow_and_steep():
        compare(*case)


if __name__ == "__main__":
    main()
