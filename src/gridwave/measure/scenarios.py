"""`gridwave path --scen`: every query of a Moving AI scenario, against its published length."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PureWindowsPath

import numpy as np

import gridwave
from gridwave.errors import InputError
from gridwave.formats.kinds.movingai import Query, Scenario, read_scenario
from gridwave.formats.lazy import Shape, sides
from gridwave.formats.text import text_of
from gridwave.grid.arrays import Mask
from gridwave.grid.options import as_workers
from gridwave.measure.cells import check_inside, spell
from gridwave.measure.inputs import Inputs
from gridwave.measure.request import Request, Terminal, refuse
from gridwave.measure.summary import Summary, grid_summary, number

TOLERANCE = 1e-5  # relative; published lengths are rounded
_SHOWN = 10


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
    passable, rule = inputs.load_passable()
    with terminal.stage("Running the scenario") as progress:
        lengths = []
        pool = ThreadPoolExecutor(as_workers(None))
        try:
            for length in pool.map(lambda query: _length(passable, query), scenario.queries):
                lengths.append(length)
                if progress:
                    progress(len(lengths), len(scenario.queries))
        finally:
            pool.shutdown(cancel_futures=True)
    pairs = zip(scenario.queries, lengths, strict=True)
    wrong = [(query, length) for query, length in pairs if not _matches(query, length, scenario.rounding)]

    summary = grid_summary(inputs.shape, rule, int(np.count_nonzero(passable)))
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
        "--cut-corners": request.cut_corners or None,
        "--periodic": request.periodic,
        "--spacing": request.spacing,
        "--cost": request.cost,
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
        check_inside(query.start, shape, f"{path}: line {query.line}: start")
        check_inside(query.goal, shape, f"{path}: line {query.line}: goal")


def _length(passable: Mask, query: Query) -> float | None:
    if not (passable[query.start] and passable[query.goal]):
        return None
    route = gridwave.shortest_path(
        passable, query.start, query.goal, connectivity=passable.ndim, cut_corners=False
    )
    return None if route is None else route.length


def _matches(query: Query, length: float | None, rounding: float) -> bool:
    if length is None:
        return query.length == 0 and query.start != query.goal  # how some published files say "no path"
    return math.isclose(length, query.length, rel_tol=TOLERANCE, abs_tol=rounding)
