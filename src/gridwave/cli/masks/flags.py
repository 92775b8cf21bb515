"""The flags of both commands, in the groups that --help shows."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from gridwave.cli.masks import values
from gridwave.cli.spelling import with_flags
from gridwave.errors import Notice

GRID, PLACES, MOVES, COSTS, RESULTS, MACHINES = GROUPS = (
    "Reading the grid",
    "Places",
    "Size and moves",
    "Costs",
    "Results",
    "Threads and blocks",
)


class Flag(click.Option):
    def __init__(self, *names: Any, group: str, **traits: Any) -> None:  # noqa: ANN401
        super().__init__(*names, **traits)
        self.group = group


def flag(group: str, *names: str, **traits: Any) -> Callable[[Any], Any]:  # noqa: ANN401
    return click.option(*names, cls=Flag, group=group, **traits)


switch = partial(flag, is_flag=True)
file_flag = partial(flag, type=values.FILE, metavar="FILE")
several = partial(flag, multiple=True)

_SHARED = [
    several(
        GRID, "--passable", metavar="VALUE", help="Cells of this value, colour or character are passable."
    ),
    several(
        GRID, "--wall", metavar="VALUE", help="Cells of any other value, colour or character are passable."
    ),
    flag(GRID, "--threshold", type=values.NUMBER, help="Cells at or above this are passable."),
    switch(GRID, "--invert", help="Swap passable and blocked."),
    flag(GRID, "--clearance", type=values.DISTANCE, help="Keep this far from walls."),
    switch(GRID, "--within-labels", help="GRID holds the labels of objects, and no move leaves its object."),
    flag(GRID, "--shape", type=values.SIZES, help="The shape of a raw file, its fastest axis last."),
    flag(GRID, "--dtype", type=values.TYPE, help="The type of a raw file's cells, such as uint8."),
    flag(GRID, "--time", type=click.IntRange(0), metavar="N", help="The time to take, of several."),
    flag(GRID, "--channel", type=click.IntRange(0), metavar="N", help="The channel or band to take."),
    switch(
        GRID, "--ros-thresholds", default=None, help="Let a ROS map's thresholds call unknown cells free."
    ),
    switch(PLACES, "--world", help="Cells are given and written as the world's points: X,Y or X,Y,Z."),
    flag(PLACES, "--name", metavar="COLUMN", help="The column that names places; by default label or name."),
    flag(PLACES, "--snap", type=values.DISTANCE, help="Move a place out of a wall, by at most this far."),
    switch(PLACES, "--skip-outside", help="Leave out the places that lie outside the grid."),
    flag(
        MOVES,
        "--spacing",
        type=values.SPACING,
        help="The size of a cell, in place of the file's: one number or one an axis. 'file' insists on it.",
    ),
    switch(MOVES, "--steps", help="Count steps, whatever the size of a cell."),
    flag(
        MOVES,
        "--connectivity",
        type=int,
        metavar="N",
        help="Step to neighbours that differ on up to N axes: 1 for faces, 2 for diagonals too, and so on.",
    ),
    flag(
        MOVES,
        "--cut-corners/--no-cut-corners",
        default=None,
        help="Whether a diagonal step may pass the corner of a wall. With --connectivity it may.",
    ),
    flag(MOVES, "--moves", type=click.Choice(["16-way", "knight", "hex"]), help="A named set of moves."),
    switch(MOVES, "--any-angle", help="Go in any direction, and not only from cell to cell."),
    flag(
        MOVES, "--periodic", type=values.AXES, help="The axes that wrap round, such as 0,2, 'all' or 'none'."
    ),
    file_flag(COSTS, "--cost", help="A grid of what a unit of length costs in each cell."),
    flag(
        COSTS,
        "--cost-unit",
        type=click.Choice(["s/m", "min/m", "h/km", "m/s", "km/h", "factor"]),
        help="What the costs are, unless their file says.",
    ),
    file_flag(
        COSTS, "--elevation", help="A grid of heights, in metres unless it says otherwise: time a walk."
    ),
    switch(COSTS, "--centred", help="Keep to the centre line, far from the walls."),
    switch(COSTS, "--toward", help="Go toward the sources or starts, which differs on slopes."),
    flag(COSTS, "--limit", type=values.DISTANCE, help="Look no farther than this."),
    switch(RESULTS, "--json", "as_json", help="Print the summary as one JSON object."),
    flag(MACHINES, "--workers", type=click.IntRange(1), metavar="N", help="Threads; by default one a CPU."),
]


def shared_flags(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SHARED):
        function = option(function)
    return function


class MaskCommand(click.Command):
    """Its function gets `sources` and `goals`: the values of the flags whose names end so, in typed order.

    Click keeps the order only among the values of one flag.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = list(args)
        rest = super().parse_args(ctx, args)
        order = [option.name or "" for option in self.make_parser(ctx).parse_args(typed)[2]]
        for ending in ("sources", "goals"):
            given = {
                name: list(ctx.params.pop(name) or ()) for name in [*ctx.params] if name.endswith(ending)
            }
            ctx.params[ending] = [given[name].pop(0) for name in order if given.get(name)]
        return rest

    def invoke(self, ctx: click.Context) -> None:
        """Print the library's notices as notes, each once."""
        shown, show = set[str](), warnings.showwarning

        def note(message: Warning | str, category: type[Warning], *rest: Any) -> None:  # noqa: ANN401
            if category is not Notice:
                show(message, category, *rest)
            elif str(message) not in shown:
                shown.add(str(message))
                click.echo(f"gridwave: note: {with_flags(str(message))}", err=True)

        with warnings.catch_warnings(action="always", category=Notice):
            warnings.showwarning = note  # type: ignore[assignment]
            super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for group in GROUPS:
            flags = [option for option in self.params if isinstance(option, Flag) and option.group == group]
            with formatter.section(group):
                formatter.write_dl([_help_row(option, ctx) for option in flags], col_max=24)
        formatter.write_paragraph()
        formatter.write_text("A flag with ... may be repeated.")


def _help_row(option: Flag, ctx: click.Context) -> tuple[str, str]:
    names, words = option.get_help_record(ctx) or ("", "")
    return names + "..." * option.multiple, words
