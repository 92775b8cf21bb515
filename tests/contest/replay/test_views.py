"""Each view, in a real browser, against the engines."""

import itertools

import numpy as np
import pytest

from benchmarks import replay_inputs as inputs
from gridwave.contest.problems import find
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.contest.problems.shark.puzzle import DIRECTIONS, Sea
from gridwave.contest.problems.tomato.puzzle import EMPTY, RIPE, UNRIPE, Box
from tests.contest.replay.driver import numbers

HYPER = (2, 1, 1, 1, 2, 1, 1, 2, 1, 3, 3)


def example(name):
    problem = find(name)
    return problem.read(problem.example)


@pytest.mark.parametrize(
    ("name", "shape"), [("tomato", (6, 9)), ("tomato-3d", (5, 3, 4)), ("hyper-tomato", HYPER)]
)
def test_each_tomato_is_drawn_and_described_as_the_engine_has_it(replay, name, shape):
    box = inputs.box(shape, 0.45, 2)
    boards = [board.squeeze() for board in box.boards()]
    days = box.days().squeeze()
    shown = replay(name, box)
    colours = {name: shown.colour(name) for name in ("tray", "never", "unripe", "today")}
    assert shown.answer() == box.answer()
    assert UNRIPE in boards[-1]

    for time in (len(boards) - 1, 2):
        shown.scrub(time)
        cells, board = shown.survey(), boards[time]
        fresh = board != boards[time - 1]
        assert sorted(cells) == list(np.ndindex(board.shape))
        assert numbers(shown.text("#narration")) == [fresh.sum(), time, (board == UNRIPE).sum()]
        for cell, seen in cells.items():
            if board[cell] == RIPE and not fresh[cell]:
                assert seen.colour not in colours.values()
            elif board[cell] == UNRIPE:
                assert seen.colour == colours["never" if boards[-1][cell] == UNRIPE else "unripe"]
            else:
                assert seen.colour == colours["tray" if board[cell] == EMPTY else "today"]
            assert numbers(seen.tip) == ([days[cell]] if days[cell] > 0 else [])


def test_a_click_traces_a_chain_across_slices_to_a_ripe_tomato(replay):
    box = inputs.box(HYPER, 0.45, 1, seed=2)
    days = box.days().squeeze()
    end = np.unravel_index(days.argmax(), days.shape)
    shown = replay("hyper-tomato", box)
    cells, ink = shown.survey(), shown.spot("ink").pixels
    shown.page.mouse.click(cells[end].x, cells[end].y)
    assert shown.spot("ink").pixels > ink + 200

    first, *legs = shown.texts("#chain li")
    cell, crossed = numbers(first)[1:], set()
    assert days[tuple(cell)] == 0
    for leg in legs:
        day, start, stop = numbers(leg)
        axis = "wspnm".index(leg.split()[2])
        assert cell[axis] == start
        cell[axis] = stop
        assert days[tuple(cell)] == day
        crossed.add(axis)
    assert tuple(cell) == end
    assert crossed - {3, 4}

    shown.page.locator("#chain button").nth(1).click()
    assert shown.time == numbers(legs[0])[0]


def test_axes_and_sliders_choose_the_slice(replay):
    box = inputs.box((3, 4, 5), 0.2, 1)
    shown = replay("tomato-3d", box)
    shown.click("One slice")
    shown.page.get_by_role("slider", name="layer").fill("2")
    assert sorted(shown.survey()) == list(itertools.product([2], range(4), range(5)))

    shown.page.get_by_label("Across").select_option(label="layer")
    shown.page.get_by_role("slider", name="column").fill("3")
    cells = shown.survey()
    assert sorted(cells) == list(itertools.product(range(3), range(4), [3]))
    assert cells[1, 0, 3].x > cells[0, 0, 3].x
    assert cells[0, 1, 3].y > cells[0, 0, 3].y

    shown.page.get_by_label("Down").select_option(label="layer")  # swaps the two
    cells = shown.survey()
    assert cells[1, 0, 3].y > cells[0, 0, 3].y


def test_only_the_long_axes_that_are_not_shown_have_sliders(replay):
    shown = replay("hyper-tomato", inputs.box(HYPER, 0, 1))
    assert shown.texts(".slider:visible > span:first-child") == ["w", "s", "p"]


def test_one_stranded_tomato_can_be_found_on_a_large_board(replay):
    cells = np.zeros((700, 900), np.int8)
    cells[499:502, 199:202] = EMPTY
    cells[500, 200], cells[0, 0] = UNRIPE, RIPE
    shown = replay("tomato", Box(cells), "t=600")
    ripe, unripe = shown.spot("ripe-long"), shown.spot("unripe")
    assert (ripe.x < unripe.x, ripe.y < unripe.y) == (True, True)
    assert shown.spot("never").pixels > 10

    shown.click("never ripens")
    assert numbers(shown.text("#selection"))[:2] == [500, 200]
    assert shown.survey()[500, 200][:2] == ("Never ripens", shown.colour("never"))


def test_a_chain_through_a_long_corridor_is_drawn_as_far_as_it_has_come(replay):
    box = inputs.corridor(100)
    shown = replay("tomato", box)
    shown.click("Trace the last")
    assert shown.time == box.answer()[0]
    assert shown.spot("unripe").pixels == shown.spot("ripe").pixels == 0
    whole = shown.spot("ink").pixels
    shown.scrub(shown.time // 2)
    assert shown.spot("ink").pixels == pytest.approx(whole / 2, rel=0.2)


def test_air_holes_and_what_melts_next_all_differ(replay):
    tray = example("cheese")
    boards, hours = list(tray.boards()), tray.hours()
    shown = replay("cheese", tray)
    assert shown.answer() == tray.answer()
    colours = {name: shown.colour(name) for name in ("air", "melted", "opened", "hole", "melting", "cheese")}
    met = set()
    for time, (board, after) in enumerate(itertools.pairwise(boards)):
        assert numbers(shown.text("#narration"))[-2:] == [board.sum(), (board - after).sum()]
        for cell, seen in shown.survey().items():
            if board[cell]:
                look = "cheese" if after[cell] else "melting"
            elif tray.cells[cell]:
                look = "melted"
            else:
                look = "hole" if hours[cell] > time else "opened" if hours[cell] == time > 0 else "air"
            assert seen.colour == colours[look]
            met.add(look)
        shown.press("ArrowRight")
    assert met == set(colours)


def drawn_plates(shown, kind, side=5):
    blocks = """(plates) => plates.map((plate) =>
      [...plate.querySelectorAll(".block")].map(({ x, y }) => [y.baseVal.value, x.baseVal.value]))"""
    found = shown.page.locator(f"#plates .{kind}").evaluate_all(blocks)
    plates = np.ones((len(found), side, side), np.int8)
    for plate, corners in zip(plates, found, strict=True):
        for y, x in corners:
            plate[round(y * side / 100), round(x * side / 100)] = 0
    return plates


def test_the_maze_shows_its_plates_their_turns_and_the_walk(replay):
    maze = example("maze")
    stack = maze.best()
    shown = replay("maze", maze)
    assert shown.answer() == (stack.length,)
    assert np.array_equal(drawn_plates(shown, "given"), maze.plates)

    # Doing to the input what the labels say gives the stack that is drawn.
    turns = {"no turn": 0, "↺ 90°": 1, "↺ 180°": 2, "↻ 90°": -1}
    labels = zip(shown.texts(".stacked .name"), shown.texts(".stacked .turn"), strict=True)
    stacked = [np.rot90(maze.plates["ABCDE".index(name)], turns[turn]) for name, turn in labels]
    assert np.array_equal(drawn_plates(shown, "stacked"), stacked)
    assert np.array_equal(stacked, maze.stacked(stack))

    pictures = set()
    for time, (layer, row, column) in enumerate(stack.path):
        here = shown.page.locator(".stacked").nth(layer).locator(".here")
        assert here.text_content() == str(time)
        assert numbers(here.get_attribute("transform")) == [20 * column + 10, 20 * row + 10]
        pictures.add(shown.picture("#stack"))
        shown.press("ArrowRight")
    assert len(pictures) == len(stack.path)


def test_the_stack_turns_by_dragging_and_by_keys(replay):
    shown = replay("maze")
    before, walker = shown.picture("#stack"), shown.spot("walk", "#stack")
    shown.page.mouse.move(walker.x, walker.y)
    shown.page.mouse.down()
    shown.page.mouse.move(walker.x + 120, walker.y + 40)
    shown.page.mouse.up()
    turn = shown.page.get_by_role("slider", name="Turn")
    assert turn.input_value() == "-28"
    dragged = shown.picture("#stack")
    turn.press("ArrowRight")
    assert (turn.input_value(), shown.time) == ("-27", 0)
    assert len({before, dragged, shown.picture("#stack")}) == 3


def test_a_maze_with_no_way_says_why_and_shows_its_plates(replay):
    plates = np.ones((5, 5, 5), np.int8)
    plates[2] = 0
    shown = replay("maze", Maze(plates))
    assert shown.answer() == (-1,)
    assert shown.text("#narration").startswith("Plate C has no open cell")
    assert shown.texts(".blamed .name") == ["C"]
    assert np.array_equal(drawn_plates(shown, "given"), plates)
    assert not shown.page.locator("#player").is_visible()


def swarm_at(sea, time):
    swarm = sea.swarm()
    swarm.step(time)
    return swarm


def test_sharks_and_scents_match_the_engine_forwards_and_backwards(replay):
    sea = inputs.sea(7, 12, 4, seed=1)
    shown = replay("shark", sea)
    water, hues = shown.colour("water"), [shown.colour(f"hue-{index}") for index in range(8)]
    for time in (1, 40, 5):
        shown.scrub(time)
        swarm, cells = swarm_at(sea, time), shown.survey()
        sharks = {tuple(swarm.positions[shark]): shark for shark in np.flatnonzero(swarm.alive)}
        assert len(cells) == sea.board.size
        for cell, seen in cells.items():
            owner, left = swarm.scent_owner[cell], swarm.scent_left[cell]
            if cell in sharks:
                assert (
                    seen.tip == f"Shark {sharks[cell] + 1}, facing {DIRECTIONS[swarm.facing[sharks[cell]]]}"
                )
            elif left:
                assert seen.tip == f"Shark {owner + 1}’s scent, {left} s left"  # noqa: RUF001
            else:
                assert (seen.tip, seen.colour) == ("Clean", water)
        trail = [cell for cell in cells if swarm.scent_owner[cell] == 0 and cell not in sharks]
        trail.sort(key=lambda cell: swarm.scent_left[cell])
        fading = [np.abs(np.subtract(cells[cell].colour, hues[0])).sum() for cell in trail]
        assert fading == sorted(set(fading), reverse=True)
        assert all(shown.spot(f"hue-{shark % 8}").pixels > 100 for shark in sharks.values())


def test_a_selected_shark_explains_the_move_that_it_then_makes(replay):
    sea = inputs.sea(5, 6, 12, seed=3)
    shown = replay("shark", sea)
    start = shown.survey()[tuple(sea.swarm().positions[0])]
    shown.page.mouse.click(start.x, start.y)
    offsets = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
    met = set()
    for time in range(12):
        swarm, after = swarm_at(sea, time), swarm_at(sea, time + 1)
        rows = [row.split(maxsplit=2)[1:] for row in shown.texts("#options li")]
        assert [way for way, _ in rows] == [DIRECTIONS[d - 1] for d in sea.priorities[0, swarm.facing[0]]]
        for way, reason in rows:
            cell = tuple(swarm.positions[0] + offsets[way])
            owner = swarm.scent_owner[cell] if min(cell) >= 0 and max(cell) < 5 else None
            words = {None: "edge", -1: "clean", 0: "own scent"}.get(owner, "s left")
            assert words in reason
            assert ("own scent" in reason) == (owner == 0)
            assert numbers(reason) == ([owner + 1, swarm.scent_left[cell]] if words == "s left" else [])
            met.add(words)
        assert DIRECTIONS[after.facing[0]] == shown.text("#options .taken b").split()[1]
        assert shown.text("#move").startswith(f"So it goes {DIRECTIONS[after.facing[0]]} next.")
        shown.press("ArrowRight")
    assert len(met) == 4


def test_departures_are_marked_and_can_be_visited(replay):
    sea = example("shark")
    departures = swarm_at(sea, sea.answer()[0]).departures.tolist()
    shown = replay("shark", sea)
    for time, loser, winner in departures:
        shown.click("Next")
        assert shown.time == time
        assert f"Shark {winner + 1} drives out shark {loser + 1}." in shown.text("#narration")
        shown.page.get_by_role("combobox", name="Shark").select_option(str(loser + 1))
        assert numbers(shown.text("#selection")) == [loser + 1, time, winner + 1]
    assert shown.text("#narration").endswith("Shark 1 is alone.")
    assert shown.spot("departure", ".timeline canvas").pixels > 10 * len(departures)


def test_a_shark_with_nowhere_to_go_stays(replay):
    sea = Sea(np.int32([[1, 2], [3, 4]]), np.ones(4, np.int8), np.tile(np.int8([1, 2, 3, 4]), (4, 4, 1)), 2)
    shown = replay("shark", sea, "shark=4")
    assert shown.text("#move") == "It has nowhere to go, so it stays."
    assert len(shown.texts("#options .passed")) == 4
