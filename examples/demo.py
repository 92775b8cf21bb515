"""Solve an example of each core problem, and show why that is the answer. `make demo` runs this."""

import numpy as np

from gridwave import survey_stacks
from gridwave.contest.problems import find
from gridwave.contest.problems.shark.puzzle import DIRECTIONS

ARROWS = dict(zip(DIRECTIONS, "^v<>", strict=True))


def heading(name: str, question: str) -> None:
    print(f"\n== {name}: {question}\n   $ gridwave solve {name} --example\n")


def side_by_side(boards: dict[str, np.ndarray]) -> None:
    """Print boards of strings in a row, each under its title."""
    panels = []
    for title, board in boards.items():
        width = max(len(cell) for cell in board.flat)
        lines = [title, *(" ".join(cell.rjust(width) for cell in row) for row in board)]
        panels.append([line.ljust(max(map(len, lines))) for line in lines])
    for lines in zip(*panels, strict=True):
        print("   " + "    ".join(lines).rstrip())
    print()


def hyper_tomato() -> None:
    problem = find("hyper-tomato")
    box = problem.read(problem.example)
    heading(problem.name, "when is the last tomato of an 11-dimensional box ripe?")
    days = box.days().squeeze()
    sides = " x ".join(map(str, days.shape))
    print(f"Four of the 11 sides are longer than 1, so the box is {sides}. Ripeness spreads one cell a day,")
    print("within a slice or to the same place in a next one. The day of each tomato (# is empty):\n")
    labels = np.where(days < 0, "#", days.astype(str))
    side_by_side({f"slice {index}": labels[index] for index in np.ndindex(days.shape[:-2])})
    (answer,) = box.answer()
    print(
        f"Answer: {answer}. Each tomato ripens a day after its earliest neighbour, and that is the last day."
    )


def maze() -> None:
    problem = find("maze")
    puzzle = problem.read(problem.example)
    heading(problem.name, "turn and stack five plates for the shortest walk between opposite corners")
    print("The plates (. is open, # is blocked):\n")
    side_by_side({f"plate {index}": np.where(plate, ".", "#") for index, plate in enumerate(puzzle.plates)})
    stack = puzzle.best()
    walk = np.where(puzzle.stacked(stack), ".", "#").astype("U2")
    for move, cell in enumerate(stack.path):
        walk[cell] = str(move)
    print("The best stack from the top down, each plate turned anticlockwise, and the moves of its walk:\n")
    titles = [
        f"plate {plate}, {90 * turns} deg" for plate, turns in zip(stack.order, stack.turns, strict=True)
    ]
    side_by_side(dict(zip(titles, np.char.rjust(walk, 2), strict=True)))
    counts = survey_stacks(puzzle.plates)
    lengths = ", ".join(f"{count} take {length}" for length, count in counts.items() if length is not None)
    print(f"Answer: {stack.length}. Of all {sum(counts.values()):,} stacks, {lengths} moves,")
    print("and the rest have no way through.")


def shark() -> None:
    problem = find("shark")
    sea = problem.read(problem.example)
    heading(problem.name, "when has shark 1 driven out all the others?")
    print("Each shark moves to a cell without scent if it can, and the smallest number wins a cell.")
    print("1> is shark 1 facing right, and (1) is its scent:\n")
    solution = sea.solve()
    (answer,) = solution.answer
    swarm = sea.swarm()
    boards = {}
    for second in range(answer + 1):
        board = np.array(
            [[f"({owner + 1})" if owner >= 0 else " . " for owner in row] for row in swarm.scent_owner]
        )
        for agent in np.flatnonzero(swarm.alive):
            board[tuple(swarm.positions[agent])] = f"{agent + 1}{ARROWS[DIRECTIONS[swarm.facing[agent]]]}"
        boards[f"second {second}"] = board
        swarm.step()
    side_by_side(boards)
    for departure in solution.evidence["departures"]:
        print(
            "At second {second}, shark {winner} drives out shark {loser} on cell {cell}.".format(**departure)
        )
    print(f"Answer: {answer}. That is the first second at which shark 1 is alone.")


if __name__ == "__main__":
    hyper_tomato()
    maze()
    shark()
    print("\nNext: .venv/bin/gridwave solve --help")
