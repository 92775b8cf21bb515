"""Which method measures a Map by default, and which arguments each method takes."""

from typing import Any

from gridwave.errors import MethodError

# "curved" stands for a reference system whose cells differ in size on the ground, such as latitude.
_EVERYWHERE = {"connectivity", "cut_corners", "periodic", "curved", "toward", "labels"}
_OF_THE_MASK = {"clearance", "within_labels"}
_OF_TIMES = {"cost", "centred"}
_OF_SLOPES = {"elevation", "slope_cost"}
_ON_THE_GRID = _EVERYWHERE | _OF_THE_MASK | _OF_TIMES | _OF_SLOPES

TAKES = {
    "steps": _EVERYWHERE | _OF_THE_MASK | {"listed"},
    "listed": {"listed", "move costs", "cost", "periodic", "clearance", "toward", "labels"},
    "grid": _ON_THE_GRID,
    "16-way": _ON_THE_GRID - {"connectivity", "cut_corners"} | {"moves"},
    "any-angle": _EVERYWHERE - {"curved"} | _OF_THE_MASK | _OF_TIMES | {"any_angle"},
    "blocks": _EVERYWHERE | _OF_SLOPES | {"cost", "moves", "any_angle"},
}

_NAMES = {
    "steps": "counting `steps`",
    "listed": "a board with listed `moves`",
    "grid": "measuring on the grid",
    "16-way": "measuring with 16-way `moves`",
    "any-angle": "measuring at any angle",
    "blocks": "working in blocks",
}
_ARGUMENTS = {
    "curved": "longitude and latitude, or a projection whose scale varies",
    "listed": "listed `moves`",
    "move costs": "`moves` that have a cost",
    "size": "a size for its cells, such as `spacing`",
    "moves": "16-way `moves`",
    "labels": "labels for the sources",
    "any_angle": "lengths at any angle",
}


def default_moves(long_axes: int, given: set[str]) -> dict[str, Any]:
    """The truest moves for a place. None of them passes between two walls that touch at a corner."""
    if long_axes == 2 and given & {"cost", "elevation", "periodic", "curved"}:
        return {"moves": "16-way"}
    if long_axes == 3 and given & {"elevation", "curved"}:
        return {"connectivity": 3, "cut_corners": False}
    return {"any_angle": True} if long_axes in (2, 3) else {}


def check(method: str, given: set[str], long_axes: int) -> None:
    """Refuse the first of the `given` arguments that the method does not take, and say what would work."""
    if given <= TAKES[method]:
        return
    refused = min(given - TAKES[method])
    is_any_angle = method == "any-angle" or refused == "any_angle"
    if is_any_angle and method not in ("steps", "listed") and refused != "moves":
        way_on = f": give `connectivity` {long_axes}, without `any_angle`, to measure on the grid"
    elif method == "blocks":
        way_on = ", which needs the grid in memory: leave out `chunks`, and any store or cluster"
    else:
        way_on = ": leave out one of the two"
    raise MethodError(f"{_NAMES[method]} does not take {_ARGUMENTS.get(refused, f'`{refused}`')}{way_on}")
