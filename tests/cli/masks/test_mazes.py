"""Grids of characters, as they are pasted from a puzzle."""

from pathlib import Path

import numpy as np
import pytest

import gridwave

MAZE = "S.#..\n#.#.E\n#...#\n"
SOLVED = "S*#..\n#*#*E\n#***#\n"


def save(text=MAZE):
    Path("maze.txt").write_bytes(text.encode())


def test_a_pasted_maze_is_printed_with_its_route(invoke):
    result = invoke("path", "-", "--start", "S", "--goal", "E", "-o", "-", stdin="3 5\n" + MAZE)
    assert (result.exit_code, result.stdout) == (0, SOLVED)
    assert "any character but '#'" in result.stderr
    assert "7 steps from S to E" in result.stderr


def test_a_maze_with_no_way_is_printed_as_it_is(invoke):
    result = invoke("path", "-", "--start", "S", "--goal", "E", "-o", "-", stdin="S#\n#E\n")
    assert (result.exit_code, result.stdout) == (1, "S#\n#E\n")
    assert "walls that touch at a corner" in result.stderr


def test_python_does_the_same(capsys):
    save()
    maze = gridwave.read("maze.txt")
    gridwave.write("-", gridwave.shortest_path(maze, "S", "E"), maze)
    assert capsys.readouterr().out == SOLVED
    assert gridwave.distance(maze, "S")[maze.values == "E"].tolist() == [7]


@pytest.mark.parametrize(
    ("wall", "rule"), [("X", "--wall X"), ("█", "--wall █%"), ("X", "--passable ."), ("*", "--wall *")]
)
def test_other_walls_and_a_file_of_text(route, wall, rule):
    save(MAZE.replace("#", wall))
    assert route(f"maze.txt {rule} --start S --goal E -o a.txt")["length"] == 7
    mark = "o" if wall == "*" else "*"
    assert Path("a.txt").read_bytes().decode() == SOLVED.replace("*", mark).replace("#", wall)


def test_the_cells_of_one_character_are_one_place(facts, route):
    save("E...1.E\n2#####1\n")
    assert route("maze.txt --start 0,2 --goal E")["cells"][-1] == [0, 0]
    assert facts("distance maze.txt --source 1 --source 2 --nearest n.npy")["farthest"]["distance"] == 2
    assert np.load("n.npy")[0].tolist() == [2, 2, 1, 1, 1, 1, 1]


def test_any_plane_is_printed_as_a_maze(invoke, room):
    result = invoke("path", "room.npy", "--start", "1,1", "--goal", "2,2", "-o", "-")
    assert result.stdout == "..#..#.\n.*#..##\n.**....\n"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (
            "SX\n.E",
            "--start S --goal E",
            "'.', 'E', 'S', 'X', and no # for a wall: name the walls with --wall",
        ),
        (MAZE, "--start S --goal G", "no cell holds the character 'G'"),
        (MAZE, "--start S --goal #", "goal '#' is in a wall"),
        (MAZE, "--start S --goal E --threshold 1", "it holds characters"),
        (MAZE, "--start S --goal E --cost maze.txt", "costs are numbers, found characters"),
        (MAZE, "--start S --goal E -o - --json", "both print"),
        (MAZE, "--start S --goal E -o maze.txt", "would replace an input"),
        ("1 1\n1 0\n1 1", "--start S --goal 0,0", "the grid holds no characters"),
    ],
)
def test_refusals(refusal, text, line, message):
    save(text)
    assert message in refusal(f"path maze.txt {line}")
