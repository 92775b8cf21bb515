"""The page on a phone, and a link that goes from one screen to another."""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks import replay_inputs as inputs
from gridwave.contest.replay import Mismatch
from tests.contest.replay.driver import DESKTOP, PATIENCE, PHONE, PIXELS, SIDEWAYS, numbers

TABLET = {"width": 768, "height": 600}
SMALL = {"width": 360, "height": 553}


def well_in_sight(shown):
    board = shown.box("#board")
    return {
        cell
        for cell, (_, _, x, y) in shown.survey().items()
        if 30 < x - board["x"] < board["width"] - 30 and 30 < y - board["y"] < board["height"] - 30
    }


def test_a_link_shows_the_same_cells_on_any_screen(replay):
    shown = replay("tomato-3d", inputs.box((12, 10, 10), 0, 1))
    start = shown.survey()[7, 5, 5]
    shown.page.mouse.click(start.x, start.y)
    shown.press("+", "+")
    inner, link = well_in_sight(shown), shown.page.evaluate("location.href")
    assert (7, 5, 5) in inner
    for size in (PHONE, SIDEWAYS):
        shown.reopen(size, link)
        there = set(shown.survey())
        assert inner <= there
        assert len(there) < 300


def test_a_link_holds_the_cells_that_closing_the_panel_brings_into_view(replay):
    shown = replay("tomato", inputs.box((30, 30), 0, 1), size=PHONE)
    shown.press("+", "+")
    before, tab = shown.survey(), shown.page.locator("#tabs").get_by_text("Why?")
    shown.tap(tab)
    inner, link = well_in_sight(shown), shown.page.evaluate("location.href")
    assert inner - set(before)
    shown.tap(tab)
    assert shown.survey() == before
    shown.reopen(SIDEWAYS, link)
    assert inner <= set(shown.survey())


def test_the_address_is_up_to_date_as_soon_as_a_key_is_let_go(replay):
    shown = replay("tomato", inputs.corridor(9))
    for time in (1, 2, 3):
        shown.press("ArrowRight")
        assert shown.fragment == f"#t={time}"
    shown.press("Space", "Space")
    assert shown.fragment == f"#t={shown.time}"


@pytest.mark.parametrize(
    ("name", "fragment", "label", "in_use"),
    [
        ("hyper-tomato", "", "Slice", ".slider"),
        ("cheese", "", "Rules", ".open p"),
        ("maze", "", "Stack", ".slider"),
        ("shark", "shark=1", "Why?", "#options .taken"),
    ],
)
def test_a_phone_keeps_the_board_the_player_and_the_panel_in_view(replay, name, fragment, label, in_use):
    wrong = Mismatch("a-long-name" * 30, "12345 " * 500, step=1)
    shown = replay(name, fragment=fragment, mismatch=wrong, source="x" * 200, size=PHONE)
    shown.tap(shown.page.locator("#tabs").get_by_text(label))
    canvas = "#stack" if name == "maze" else "#board"
    for size in (PHONE, SIDEWAYS):
        shown.resize(size)
        parts = [canvas, in_use, "#scrubber", "#tabs", "#legend", "#answer b", "#answer .meaning"]
        assert shown.obscured(*parts) == []
        assert shown.box(canvas)["height"] > 200
        assert shown.page.evaluate("document.documentElement.scrollWidth") == size["width"]
    shown.tap(shown.page.get_by_label("Step forward"))
    assert shown.time == 2


def test_a_tab_closes_to_leave_room_and_a_selection_opens_its_own(replay):
    shown = replay("tomato-3d", size=PHONE)
    before = shown.box("#board")["height"]
    shown.tap(shown.page.locator("#tabs").get_by_text("Slice"))
    shown.settle()
    assert shown.box("#board")["height"] > before + 100
    cell = shown.survey()[0, 0, 0]
    shown.touch([(cell.x, cell.y)])
    assert shown.page.locator("#selection").is_visible()


def test_a_tap_does_not_press_what_then_slides_under_the_finger(replay):
    shown = replay("tomato", inputs.box((16, 8), 0, 1), size=PHONE)
    under = shown.box("#decider")
    shown.tap(shown.page.locator("#tabs").get_by_text("Why?"))
    place, cell = min(shown.survey().items(), key=lambda item: abs(item[1].y - under["y"] - 14))
    assert under["y"] < cell.y < under["y"] + under["height"]
    shown.touch([(cell.x, cell.y)])
    assert (shown.time, tuple(numbers(shown.text("#selection .hint >> nth=0")))) == (0, place)


def test_a_long_corridor_on_a_small_phone_shows_both_its_colours_and_its_whole_clock(replay):
    shown = replay("tomato", inputs.corridor(1000), size=SMALL)
    middle = f"""(board) => {{
      const {{ data, width, height }} = ({PIXELS})(board);
      const pixel = (down) => 4 * (((height >> 1) + down) * width + (width >> 1));
      return Array.from({{ length: 40 }}, (_, down) => [...data.slice(pixel(down), pixel(down) + 3)]);
    }}"""
    half = np.mean([shown.colour("unripe"), shown.colour("tray")], axis=0)
    for size in (PHONE, SIDEWAYS, SMALL):
        shown.resize(size)
        assert np.mean(shown.page.locator("#board").evaluate(middle), axis=0) == pytest.approx(half, abs=6)
    board = shown.box("#board")
    shown.press("End")
    assert shown.obscured("#clock") == []
    assert shown.box("#board") == board


def test_a_sharks_whole_story_is_in_sight_on_a_short_screen(replay):
    shown = replay("shark", inputs.sea(8, 16, 6, seed=2), "panel=why")
    for size in (TABLET, SMALL, SIDEWAYS):
        shown.resize(size)
        for shark in ("1", "9", "13"):
            shown.page.get_by_role("combobox", name="Shark").select_option(shark)
            assert shown.obscured("#selection > p", "#options li") == []


def test_both_answers_are_written_alike_with_their_labels(replay):
    shown = replay("cheese", mismatch=Mismatch("a.py", "1\r\n12\r\n"), size=PHONE)
    assert shown.text("#answer") == "3 hours to melt 1 cell in the last hour"
    assert shown.text("#wrong-answer") == "1 hour to melt 12 cells in the last hour"
    assert shown.obscured(".verdict b", ".meaning") == []
    assert shown.texts("#output") == []


def test_fingers_pinch_and_drag_the_cells_under_them(replay):
    shown = replay("tomato", inputs.box((16, 20), 0, 1), size=PHONE)
    before = shown.survey()
    x, y = before[6, 12][2:]
    shown.touch(*([(x - reach, y), (x + reach, y)] for reach in (20, 40, 60)))
    after = shown.survey()
    pitch = after[6, 13].x - after[6, 12].x
    assert pitch == pytest.approx(3 * (before[6, 13].x - before[6, 12].x), abs=3)
    assert np.hypot(after[6, 12].x - x, after[6, 12].y - y) < pitch / 2

    shown.touch(*([(x - step, y + step)] for step in (0, 20, 40)))
    assert shown.survey()[6, 12][2:] == pytest.approx((after[6, 12].x - 40, after[6, 12].y + 40), abs=2)
    assert "cell=" not in shown.fragment

    shown.touch(*([(x - reach, y), (x + reach, y)] for reach in (70, 40, 15)))
    assert shown.survey() == before


def test_a_tooltip_goes_away(replay):
    shown = replay("tomato", size=PHONE)
    cell, tip = shown.survey()[1, 1], shown.page.locator("#tip")
    shown.touch([(cell.x, cell.y)])
    assert tip.is_visible()
    expect(tip).to_be_hidden(timeout=PATIENCE)
    shown.touch([(cell.x, cell.y)])
    shown.tap(shown.page.locator("h1"))
    assert tip.is_hidden()


@pytest.mark.parametrize("size", [DESKTOP, TABLET, PHONE], ids=["desktop", "tablet", "phone"])
def test_the_board_keeps_its_place_whatever_is_said(replay, size):
    shown = replay("shark", inputs.sea(10, 50, 6), size=size)
    before = shown.box("#board")
    for _ in range(3):
        shown.press("ArrowRight")
        assert shown.box("#board") == before
        assert shown.page.locator("#narration").evaluate("(said) => said.scrollHeight <= said.clientHeight")
