"""`gridwave path` between two cells."""

import numpy as np

import gridwave
from gridwave.formats.lazy import ArrayGrid, sides
from gridwave.formats.memory import require_memory
from gridwave.formats.saving import check_route_output
from gridwave.grid.arrays import Cell
from gridwave.measure.cells import check_inside, check_open, spell
from gridwave.measure.inputs import Inputs
from gridwave.measure.request import Request, Terminal
from gridwave.measure.saving import save_route
from gridwave.measure.summary import Summary, grid_summary, number


def measure_route(request: Request, start: Cell, goal: Cell, terminal: Terminal) -> Summary:
    inputs = Inputs(request, terminal)
    for path in request.outputs:
        check_route_output(path, inputs.grid)
    ends = {"start": start, "goal": goal}
    for name, cell in ends.items():
        check_inside(cell, inputs.shape, name)
    moves, spacing = request.moves(inputs.shape), request.spacings(inputs.shape)
    footprint = 1 + inputs.cost_bytes()  # the search takes more, but only for the cells that it visits
    require_memory(inputs.grid.size * footprint, f"{request.grid}: loading {sides(inputs.shape)} cells")

    passable, rule = inputs.load_passable()
    for name, cell in ends.items():
        check_open(cell, ArrayGrid(inputs.grid.name, passable), rule, name)
    cost = inputs.load_cost(passable)
    route = gridwave.shortest_path(passable, start, goal, cost=cost, spacing=spacing, **moves)

    summary = grid_summary(inputs.shape, rule, int(np.count_nonzero(passable)))
    between = f"from {spell(start)} to {spell(goal)}"
    if route is None:
        within = "" if request.limit is None else f" within the limit of {number(request.limit)}"
        summary.add("no path", between + within, length=None, cells=None)
        summary.negative = True
        for path in request.outputs:
            terminal.note(f"{path}: not written, because there is no path")
        return summary
    steps = len(route.cells) - 1
    summary.add("path", f"{steps} step{'s' * (steps != 1)} {between}")
    summary.add("length", number(route.length), length=route.length, cells=route.cells.tolist())
    save_route(request.outputs, route, summary.facts, inputs.grid, passable, cost)
    return summary
