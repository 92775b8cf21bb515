"""The view follows the story, and the story is whole."""

import re
from collections import defaultdict

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks import replay_inputs as inputs
from gridwave.contest.problems import find
from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.contest.problems.tomato.puzzle import EMPTY, RIPE, UNRIPE, Box
from gridwave.contest.replay import write_replay
from tests.contest.replay.driver import DESKTOP, PHONE, PIXELS, SIDEWAYS, numbers

# Whether a colour fills a square that is wider than the maze's walk, so that only the walker can hold it.
HOLDS_SQUARE = f"""(stack, colour) => {{
  const {{ data, width }} = ({PIXELS})(stack);
  const is = (at) => colour.every((value, channel) => data[4 * at + channel] === value);
  const square = [0, 3, 6].flatMap((down) => [0, 3, 6].map((across) => down * width + across));
  for (let at = 0; at < data.length / 4; at++) if (square.every((by) => is(at + by))) return true;
  return false;
}}"""


def ripe_corner(shape):
    cells = np.full(shape, UNRIPE, np.int8)
    cells.flat[0] = RIPE
    return Box(cells)


def test_zoomed_in_a_slider_brings_its_slice_into_view_with_its_numbers(replay):
    shown = replay("tomato-3d", ripe_corner((12, 10, 10)), "cell=7,5,5")
    shown.press("Escape", "+", "+")
    writing = shown.writing()
    shown.page.get_by_role("slider", name="layer").fill("1")
    cell, board = shown.survey()[1, 5, 5], shown.box("#board")
    written = writing()
    assert [text for text, x, y in written if abs(x - cell.x) < 2 and 0 < y - board["y"] < 24] == ["5"]
    assert [text for text, x, y in written if abs(y - cell.y) < 2 and 0 < x - board["x"] < 24] == ["5"]
    assert "layer\u00a01" in [text for text, _, _ in written]
    assert_names_cover_no_cell(shown, [(x, y) for text, x, y in written if text.startswith("layer")])


def assert_names_cover_no_cell(shown, places):
    assert places
    for x, y in places:
        for dy in (-3, 3):
            shown.page.locator("#board").dispatch_event("pointermove", {"clientX": x, "clientY": y + dy})
            assert shown.page.locator("#tip").is_hidden()


def test_in_eleven_dimensions_zoomed_slices_and_the_two_axes_within_them_have_names(replay):
    shown = replay("hyper-tomato", ripe_corner((3, 1, 1, 2, 1, 2, 2, 1, 2, 4, 4)), size=PHONE)
    writing = shown.writing()
    shown.press("+")
    texts = [text for text, _, _ in writing()]
    assert {"m→", "n↓"} <= set(texts)
    assert any(re.fullmatch(r"in the middle: w=\d t=\d r=\d q=\d o=\d", text) for text in texts)
    shown.press("+")
    names = {tuple(numbers(text)): (x, y) for text, x, y in writing() if text.startswith("w")}
    seen = shown.survey()
    assert (
        set(names) >= {cell[:5] for cell in seen if cell[5:] == (3, 0) and (*cell[:5], 3, 3) in seen} != set()
    )
    for name, (x, _) in names.items():
        assert min(abs(cell.x - x) for place, cell in seen.items() if place[:5] == name) < 20
    assert_names_cover_no_cell(shown, names.values())


def test_a_chains_line_pauses_and_marks_its_tomato_and_the_view_goes_along(replay):
    shown = replay("tomato", inputs.corridor(41), "speed=1")
    shown.click("Trace the last")
    shown.press("+", "+", "Space")
    assert shown.playing
    lines = shown.page.locator("#chain button")
    assert lines.count() == 42  # none is hidden
    lines.nth(21).click()
    assert (shown.playing, shown.time) == (False, 460)
    assert shown.texts("#chain [aria-current]") == ["Day 460 column 0 → 40"]
    assert shown.at(shown.spot("pin")) == (20, 40)
    shown.press("+")
    assert shown.at(shown.spot("pin")) == (20, 40)
    shown.press(*["ArrowLeft"] * 20)
    assert shown.at(shown.spot("pin")) == (20, 20)


@pytest.mark.parametrize("size", [DESKTOP, PHONE, SIDEWAYS])
def test_a_chains_heading_and_its_marked_line_stay_in_sight(replay, size):
    shown = replay("tomato", inputs.corridor(41), "panel=why", size=size)
    shown.click("Trace the last")
    for key in ("End", "Home"):
        shown.press(key)
        expect(shown.page.locator("#chain [aria-current]")).to_be_in_viewport(ratio=0.9)
        assert shown.obscured("#chain-heading p", "#chain [aria-current]") == []
    assert shown.page.evaluate("scrollY") == 0


def test_on_a_phone_each_slice_has_its_number(replay):
    shown = replay("tomato-3d", ripe_corner((12, 10, 10)), size=PHONE)
    writing = shown.writing()
    shown.press("ArrowRight")
    shown.picture()
    assert {text for text, _, _ in writing()} >= set(map(str, range(12)))


def test_the_middle_of_a_very_long_chain_opens(replay):
    shown = replay("tomato", inputs.corridor(121))
    shown.click("Trace the last")
    assert len(shown.texts("#chain b")) == 100
    shown.click("Show 22 more turns")
    days = [numbers(day)[0] for day in shown.texts("#chain b")]
    assert days == [122 * row + end for row in range(61) for end in (0, 120)]


def test_a_chain_is_drawn_on_its_own_cells_only(replay):
    cells = np.full((2, 5, 7), UNRIPE, np.int8)
    cells[0, 2, 0], cells[0, :, 1:6] = RIPE, EMPTY  # the way from side to side is through the other layer
    shown = replay("tomato-3d", Box(cells), "all=0&cell=0,2,6")
    seen = shown.survey()
    inked = """(board, [x, y, width, height]) => {
      const { left, top } = board.getBoundingClientRect();
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      pen.drawImage(board, left - x, top - y);
      return pen.getImageData(0, 0, width, height).data.some((value) => value < 128);
    }"""
    pitch = int(seen[0, 2, 1].x - seen[0, 2, 0].x)
    boxes = [
        [seen[0, 2, column].x - pitch // 4, seen[0, 2, 0].y - pitch // 2, pitch // 2, pitch]
        for column in range(7)
    ]
    assert [shown.page.locator("#board").evaluate(inked, box) for box in boxes] == [1, 0, 0, 0, 0, 0, 1]


def test_tomatoes_that_never_ripen_go_by_region_with_what_seals_each_off(replay):
    cells = np.int8([[0, 0, -1, 1, 0, 0], [0, -1, 0, 0, -1, 0], [-1, 0, 0, -1, 0, -1], [0, 0, 0, 0, -1, -1]])
    shown = replay("tomato", Box(cells))
    regions = [
        ([1, 2, 3, 3], {(0, 2), (1, 1), (2, 0)}),
        ([2, 2, 1, 4], {(1, 4), (2, 3), (2, 5), (3, 4)}),
    ]
    for said, seal in [*regions, regions[0]]:
        shown.click("never ripens")
        assert numbers(shown.text("#region")) == said
        assert ("edge" in shown.text("#region")) == ((0, 2) in seal)
        colour = shown.colour("seal")
        assert {cell for cell, seen in shown.survey().items() if seen.colour == colour} == seal


def test_no_wall_is_blamed_when_no_tomato_is_ripe(replay):
    shown = replay("tomato", Box(np.int8([[0, -1, 0], [0, -1, 0]])), "cell=0,0")
    assert shown.texts("#narration, #region") == ["No tomato is ripe at the start, so none ever ripens."] * 2
    assert shown.spot("seal").pixels == 0
    assert "seal" not in shown.text("#legend")


def test_cheese_says_when_holes_open(replay):
    cells = np.pad(np.ones((7, 9), np.int8), 1)
    cells[2, 2:4] = cells[6, 8] = cells[4, 6] = 0
    shown = replay("cheese", Tray(cells))
    assert Tray(cells).hours()[[2, 6, 4], [2, 8, 6]].tolist() == [1, 1, 3]
    said = []
    for _ in range(4):
        said += [[part for part in shown.text("#narration").split(". ") if "hole" in part]]
        shown.press("ArrowRight")
    assert [[numbers(part)[0] for part in parts] for parts in said] == [[], [2], [], [1]]


@pytest.mark.parametrize("tilt", [10, 49])
def test_the_walker_is_never_hidden(replay, tilt):
    shown = replay("maze", fragment=f"tilt={tilt}")
    for time in range(0, shown.answer()[0] + 1, 3):
        shown.scrub(time)
        assert shown.page.locator("#stack").evaluate(HOLDS_SQUARE, shown.colour("walk"))


def test_seen_from_above_each_plate_keeps_a_letter_of_its_own(replay):
    shown = replay("maze", fragment="tilt=90")
    writing = shown.writing("#stack")
    shown.press("End")
    letters = sorted((y, text) for text, _, y in writing()[-7:] if text.isupper())
    assert [text for _, text in letters] == shown.texts(".stacked .name")
    assert np.diff([y for y, _ in letters]).min() >= 20


def test_a_maze_blames_only_the_plates_at_fault_and_counts_in_grammar(visit, tmp_path):
    def maze(name, *plates):
        write_replay(tmp_path / name, find("maze"), Maze(np.int8(plates)), source=name)
        return visit(tmp_path / name)

    centre, corner = np.pad([[1]], 1), np.pad([[1]], (0, 2))
    shown = maze("one.html", centre, corner, centre)
    assert shown.texts(".blamed .name") == ["A", "C"]
    assert "to blame" in shown.text("#cards")
    shown = maze("none.html", corner, corner)
    assert shown.texts(".blamed") == []
    assert "to blame" not in shown.text("#cards")
    assert "corners are 1 move apart" in maze("tiny.html", [[1]], [[1]]).text("#cards")


def test_a_shark_that_is_driven_out_is_not_called_clean(replay):
    sea = inputs.sea(8, 16, 1, seed=2)
    swarm = sea.swarm()
    starts = swarm.positions.tolist()
    swarm.step()
    seen = replay("shark", sea, "t=1").survey()
    assert len(swarm.departures)
    for _, loser, winner in swarm.departures.tolist():
        assert seen[tuple(starts[loser])].tip == f"Shark {winner + 1} drives out shark {loser + 1}."


def test_all_who_leave_in_a_crowded_second_are_named_and_marked_where_they_come_from(replay):
    sea = inputs.sea(8, 16, 6, seed=2)
    swarm = sea.swarm()
    starts = swarm.positions.tolist()
    swarm.step()
    clashes = defaultdict(list)
    for _, loser, winner in sorted(swarm.departures.tolist()):
        clashes[winner + 1].append(loser + 1)
    losers = sorted(loser for each in clashes.values() for loser in each)
    assert len(clashes) >= 3

    shown = replay("shark", sea, "t=1")
    assert numbers(shown.text("#narration"))[:-1] == losers
    assert {winner: rest for winner, *rest in map(numbers, shown.texts("#clashes li"))} == clashes
    seen, crosses = shown.survey(), shown.spot("loser")
    ends = [(seen[tuple(starts[loser - 1])], seen[tuple(swarm.positions[loser - 1])]) for loser in losers]
    noses = [0.55 * np.array(start[2:]) + 0.45 * np.array(end[2:]) for start, end in ends]
    assert crosses[1:] == pytest.approx(np.mean(noses, axis=0), abs=6)


def test_next_pauses_stays_put_and_brings_the_clash_into_view(replay):
    sea = inputs.sea(20, 12, 3)
    swarm = sea.swarm()
    swarm.run(1000)
    first = {time: loser for time, loser, _ in sorted(swarm.departures.tolist(), reverse=True)}
    shown = replay("shark", sea, "span=6,6&centre=3,3&speed=1")
    place = shown.box("text=Next →")
    shown.page.get_by_role("combobox", name="Shark").select_option("1")
    for time in sorted(first)[-3:]:
        shown.scrub(max((earlier for earlier in first if earlier < time), default=0))
        shown.press("Space")
        shown.click("Next")
        assert (shown.playing, shown.time, shown.box("text=Next →")) == (False, time, place)
        assert tuple(swarm.positions[first[time]]) in shown.survey()


def test_the_view_goes_along_with_a_selected_shark(replay):
    sea = inputs.sea(20, 12, 3)
    shown = replay("shark", sea, "span=6,6&centre=3,3")
    shown.page.get_by_role("combobox", name="Shark").select_option("1")
    swarm = sea.swarm()
    for _ in range(3):
        swarm.step(9)
        shown.scrub(swarm.time)
        assert tuple(swarm.positions[0]) in shown.survey()


@pytest.mark.parametrize("life", [2**31, 10**18])
def test_a_scent_of_any_life_is_told_exactly(replay, life):
    sea = inputs.sea(4, 2, life)
    shown = replay("shark", sea)
    assert numbers(shown.text("#narration")) == [2, life]
    shown.press("ArrowRight")
    assert numbers(shown.survey()[tuple(sea.swarm().positions[0])].tip) == [1, life - 1]
