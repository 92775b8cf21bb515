"""`gridwave path --scen`: every query of a Moving AI scenario, against its published length."""

import math
import os
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridwave
from gridwave import Map
from gridwave.cli.masks.job import Job, refuse
from gridwave.cli.masks.summary import Summary, number, spell
from gridwave.cli.progress import progress_bar
from gridwave.errors import InputError

TOLERANCE = 1e-5  # relative; published lengths are rounded
_SHOWN = 10
_WORTH_PREPARING = {2: 30, 3: 1000}  # queries, on a plane and in space
_OTHER_MOVES = (
    "cut_corners periodic spacing steps moves any_angle cost cost_unit elevation toward clearance limit "
    "world snap skip_outside all_pairs name centred within_labels"
)


def run_scenario(grid: Path | None, flags: dict[str, Any]) -> Summary:
    path = flags["scen"]
    scenario = gridwave.read_scenario(path)
    job = Job(grid or _map_beside(path, scenario.map_name), flags)
    shape = job.grid.values.shape
    given = {f"--{name.replace('_', '-')}": flags[name] for name in _OTHER_MOVES.split()}
    given["--connectivity"] = None if flags["connectivity"] == len(shape) else flags["connectivity"]
    refuse(given, "does not go with --scen, whose lengths are for all neighbours and no cutting of corners")
    refuse({"-o": flags["outputs"], "--table": flags["table"]}, "does not go with --scen: see --json")
    scenario.check_fit(shape)
    job.flags.connectivity, job.flags.cut_corners = len(shape), False
    job.spacing = None if job.grid.geometry is None else 1
    ground = job.map()

    ends = np.array([(query.start, query.goal) for query in scenario.queries], np.int64)
    lengths = _lengths(ground, ends, flags["workers"])
    wrong: list[dict[str, Any]] = [
        {"line": line, "start": start, "goal": goal, "published": published, "length": length}
        for (line, start, goal, published), length in zip(scenario.queries, lengths, strict=True)
        if not _matches(published, length, start == goal, scenario.rounding)
    ]
    summary = Summary(ground, job.flags, int(np.count_nonzero(ground.passable)))
    summary.negative = bool(wrong)
    total, matched = len(lengths), len(lengths) - len(wrong)
    summary.add(
        "scenario",
        f"{matched:,} of {total:,} lengths match",
        queries=total,
        matched=matched,
        mismatches=wrong,
    )
    for line, start, goal, published, length in (row.values() for row in wrong[:_SHOWN]):
        found = "no path" if length is None else number(length)
        between = f"from {spell(start)} to {spell(goal)}"
        summary.add("mismatch", f"line {line}, {between}: published {number(published)}, found {found}")
    if len(wrong) > _SHOWN:
        summary.add("", f"and {len(wrong) - _SHOWN:,} more, which --json lists")
    return summary


def _map_beside(path: Path, name: str) -> Path:
    found = path.with_name(PureWindowsPath(name).name or "?")  # either kind of slash
    if not os.path.isfile(found):  # noqa: PTH113  (Path.is_file fails on a name that is too long)
        raise InputError(f"{path}: its map, {name!r}, is not beside it: name the map, as GRID")
    return found


def _lengths(ground: Map, ends: NDArray[np.int64], workers: int | None) -> list[float | None]:
    """None where there is no way, or an end is blocked."""
    if len(ends) >= _WORTH_PREPARING[min(len(ground.shape), 3)]:
        with progress_bar("Preparing the map") as progress:
            ground.prepare(workers=workers, progress=progress)
    is_open = ground.passable[*ends.T].all(axis=0)
    lengths = np.full(len(ends), math.inf)
    with progress_bar("Running the scenario") as progress:
        lengths[is_open] = ground.lengths(
            ends[is_open, 0], ends[is_open, 1], workers=workers, progress=progress
        )
    return [None if length == math.inf else length for length in lengths.tolist()]


def _matches(published: float, length: float | None, is_one_cell: bool, rounding: float) -> bool:
    if length is None:
        return published == 0 and not is_one_cell  # This is how some published files say "no path".
    return math.isclose(length, published, rel_tol=TOLERANCE, abs_tol=rounding)
