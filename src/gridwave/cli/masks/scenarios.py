"""`gridwave path --scen`: every query of a Moving AI scenario, against its published length."""

import math
import os
from pathlib import Path, PureWindowsPath

import numpy as np

from gridwave.cli.masks.inputs import Inputs
from gridwave.cli.masks.loading import load_passable
from gridwave.cli.masks.places import locate, spell
from gridwave.cli.masks.request import Request, Terminal, refuse
from gridwave.cli.masks.summary import Summary, grid_summary, number
from gridwave.errors import InputError
from gridwave.formats.kinds.movingai import Query, Scenario, read_scenario
from gridwave.formats.lazy import Shape, sides
from gridwave.formats.text import text_of
from gridwave.grid.arrays import Mask
from gridwave.measure.map import Map

TOLERANCE = 1e-5  # relative; published lengths are rounded
_SHOWN = 10
_WORTH_PREPARING = 1000  # queries, in space, where preparing takes dozens of waves


def load_scenario(path: Path) -> Scenario:
    with text_of(path) as text:
        return read_scenario(text)


def map_beside(path: Path, scenario: Scenario) -> Path:
    found = path.with_name(PureWindowsPath(scenario.map_name).name or "?")  # either kind of slash
    if not os.path.isfile(found):  # noqa: PTH113  (Path.is_file fails on a name that is too long)
        raise InputError(f"{path}: its map, {scenario.map_name!r}, is not beside it: name the map, as GRID")
    return found


def run_scenario(request: Request, path: Path, scenario: Scenario, terminal: Terminal) -> Summary:
    inputs = Inputs(request, terminal)
    _refuse_other_moves(request, len(inputs.shape))
    _check_fit(path, scenario, inputs.shape)
    passable, rule = load_passable(inputs, inputs.passable), inputs.passable.words
    lengths = _lengths(passable, scenario, terminal)
    pairs = zip(scenario.queries, lengths, strict=True)
    wrong = [(query, length) for query, length in pairs if not _matches(query, length, scenario.rounding)]

    summary = grid_summary(inputs.shape, rule, int(np.count_nonzero(passable)), None)
    summary.negative = bool(wrong)
    total, matched = len(lengths), len(lengths) - len(wrong)
    mismatches = [
        {
            "line": query.line,
            "start": query.start,
            "goal": query.goal,
            "published": query.length,
            "length": length,
        }
        for query, length in wrong
    ]
    words = f"{matched:,} of {total:,} lengths match"
    summary.add("scenario", words, queries=total, matched=matched, mismatches=mismatches)
    for query, length in wrong[:_SHOWN]:
        found = "no path" if length is None else number(length)
        between = f"from {spell(query.start)} to {spell(query.goal)}"
        summary.add(
            "mismatch", f"line {query.line}, {between}: published {number(query.length)}, found {found}"
        )
    if len(wrong) > _SHOWN:
        summary.add("", f"and {len(wrong) - _SHOWN:,} more, which --json lists")
    return summary


def _refuse_other_moves(request: Request, ndim: int) -> None:
    flags = {
        "--connectivity": None if request.connectivity == ndim else request.connectivity,
        "--cut-corners": request.cut_corners,
        "--periodic": request.periodic,
        "--spacing": request.spacing,
        "--cost": request.cost,
        "--world": request.world,
        "--elevation": request.elevation,
        "--toward": request.toward,
        "--any-angle": request.any_angle,
        "--clearance": request.clearance,
        "--limit": request.limit,
    }
    refuse(flags, "does not go with --scen, whose lengths are for all neighbours and no cutting of corners")
    refuse({"-o": request.outputs or None}, "writes one path, and does not go with --scen: see --json")


def _check_fit(path: Path, scenario: Scenario, shape: Shape) -> None:
    if scenario.shape not in (None, shape):
        raise InputError(
            f"{path}: it is for a map of {sides(scenario.shape or ())}, but the grid is {sides(shape)}"
        )
    for query in scenario.queries:
        locate(query.start, shape, f"{path}: line {query.line}: start")
        locate(query.goal, shape, f"{path}: line {query.line}: goal")


def _lengths(passable: Mask, scenario: Scenario, terminal: Terminal) -> list[float | None]:
    """None where there is no way, or an end is blocked."""
    ground = Map(passable, connectivity=passable.ndim, cut_corners=False)
    if passable.ndim == 2 or len(scenario.queries) >= _WORTH_PREPARING:
        with terminal.stage("Preparing the map") as progress:
            ground.prepare(progress=progress)
    ends = np.array([(query.start, query.goal) for query in scenario.queries], np.int64).reshape(
        -1, 2, passable.ndim
    )
    is_open = passable[*ends.T].all(axis=0)
    lengths = np.full(len(ends), math.inf)
    with terminal.stage("Running the scenario") as progress:
        lengths[is_open] = ground.lengths(ends[is_open, 0], ends[is_open, 1], progress=progress)
    return [None if length == math.inf else length for length in lengths.tolist()]


def _matches(query: Query, length: float | None, rounding: float) -> bool:
    if length is None:
        return query.length == 0 and query.start != query.goal  # how some published files say "no path"
    return math.isclose(length, query.length, rel_tol=TOLERANCE, abs_tol=rounding)
