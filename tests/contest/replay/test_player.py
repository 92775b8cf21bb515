"""What every page shares, in a real browser."""

import itertools
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks import replay_inputs as inputs
from gridwave.contest.problems import find
from gridwave.contest.problems.base import name_cell
from gridwave.contest.problems.tomato.puzzle import AXIS_NAMES, Box
from gridwave.contest.replay import Mismatch
from gridwave.language import speaking
from tests.contest.replay.driver import DESKTOP, FIREFOX, PATIENCE, PHONE, SURVEY, no_complaints, numbers

MARKUP = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)> $data &amp; 토마토"


def test_keys_buttons_and_the_scrubber_move_time(replay):
    shown = replay("tomato", inputs.corridor(9))
    last = shown.answer()[0]
    moves = [("ArrowLeft", 0), ("ArrowRight", 1), ("End", last), ("ArrowRight", last), ("Home", 0)]
    for key, time in moves:
        shown.press(key)
        assert shown.time == time
    shown.click("Step forward")
    shown.click("Step forward")
    shown.click("Step back")
    assert shown.time == 1

    # A click on a bar of the chart goes to its day, and the arrows then still step by one.
    box = shown.page.locator(".timeline").bounding_box()
    for time in (0, 17, last):
        x = box["x"] + 7 + (box["width"] - 14) * (time + 0.5) / (last + 1)
        shown.page.mouse.click(x, box["y"] + 30)
        assert shown.time == time
    shown.press("ArrowLeft")
    assert shown.time == last - 1


@pytest.mark.parametrize("name", ["tomato", "maze", "shark"])
def test_space_plays_to_the_end_and_pauses(replay, name):
    shown = replay(name, reduced_motion="no-preference")
    last = numbers(shown.text("#clock"))[1]
    shown.page.clock.install()
    shown.page.clock.pause_at(4e9)
    shown.press("Space")
    shown.page.clock.run_for(700)
    shown.press("Space")
    shown.page.clock.run_for(600)
    assert shown.time == 2  # one step at once, then two a second

    shown.scrub(last - 2)
    shown.page.get_by_label("Speed").select_option("8")
    shown.click("Play")
    shown.page.clock.run_for(200)
    assert shown.time == last
    assert shown.page.locator("#play").get_attribute("aria-label") == "Play"


def test_the_fragment_keeps_the_time_and_the_view(replay):
    shown = replay("tomato-3d", inputs.box((3, 40, 50), 0.2, 1))
    shown.click("One slice")
    shown.page.get_by_label("Down").select_option(label="layer")
    shown.page.locator("#board").focus()
    shown.press("Shift+ArrowLeft", "Enter", "+", "ArrowRight", "ArrowRight")
    expect(shown.page).to_have_url(re.compile("t=2"), timeout=PATIENCE)
    before = shown.picture(), shown.text("#panel")
    shown.page.reload()
    shown.wait()
    assert shown.time == 2
    assert (shown.picture(), shown.text("#panel")) == before

    shown.page.evaluate("location.hash = 't=5'")
    expect(shown.page.locator("#clock b")).to_have_text("5", timeout=PATIENCE)


@pytest.mark.parametrize("name", ["hyper-tomato", "maze", "shark"])
def test_a_garbled_fragment_is_put_right(replay, name):
    fragment = (
        "t=1e99&axes=10,10&at=9&cell="
        + "-7," * 10
        + "99&span=1e-9,3&abreast=0,99&panel=x&centre=NaN,1&shark=77&tilt=x&speed=-1&%"
    )
    shown = replay(name, fragment=fragment)
    time, last = numbers(shown.text("#clock"))
    assert time == last > 0
    expect(shown.page).to_have_url(re.compile(f"#t={last}&"), timeout=PATIENCE)


def test_a_cell_can_be_reached_and_selected_by_keys_alone(replay):
    shown = replay("tomato-3d")
    shown.press("Shift+ArrowUp", *["Shift+ArrowUp"] * 3, *["Shift+ArrowLeft"] * 5)
    assert numbers(shown.text("#tip")) == [0, 0, 0]
    shown.press("Shift+ArrowDown", "Enter")
    assert numbers(shown.text("#selection"))[:4] == [1, 0, 1, 0]
    assert shown.time == 0
    shown.press("Escape")
    assert shown.texts("#chain li") == []

    reached = set()
    for _ in range(16):
        shown.press("Tab")
        reached.add(
            shown.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText")
        )
    assert reached >= {"Board", "One slice", "Down", "Across", "layer", "Play", "Time", "Speed"}


def test_a_counterexample_opens_at_the_first_wrong_step_and_cell(replay):
    wrong = Mismatch("wrong.py", "7\n", "It leaks.", np.int64(2), tuple(np.array([1, 0, 2])), "it.")
    shown = replay("tomato-3d", fragment="all=0", mismatch=wrong)
    assert shown.time == 2
    assert shown.texts("#wrong-answer b, #note, #program") == ["7", "It leaks.", "wrong.py"]
    assert shown.text("#cell-note") == "Marked: it."
    flag, cell = shown.spot("wrong"), shown.survey()[1, 0, 2]
    assert np.hypot(flag.x - cell.x, flag.y - cell.y) < 3
    shown.press("End")
    shown.click("First wrong step")
    assert shown.time == 2


def test_a_crash_shows_its_error_and_the_judges_notes(replay):
    errors = "Traceback\n" + "  again\n" * 999 + "RecursionError: too deep"
    shown = replay(
        "tomato", mismatch=Mismatch("a.py", "", "It crashes.", notes=("One.", "Two."), errors=errors)
    )
    assert re.fullmatch("Traceback.*RecursionError: too deep", shown.text("#errors"), re.DOTALL)
    assert shown.texts("#wrong-answer b, .note") == ["no output", "One.", "Two."]
    assert shown.texts(".wrong button") == []
    assert shown.text("#cause") == "RecursionError: too deep"
    for size in (DESKTOP, PHONE):
        shown.resize(size)
        assert shown.obscured("#cause") == []


def test_a_day_after_the_right_runs_end_is_not_called_the_first_wrong_step(replay):
    shown = replay("tomato", inputs.corridor(3), mismatch=Mismatch("a.py", "7", step=7, cell=(1, 0)))
    assert shown.texts(".wrong button") == ["The run should end here: day 6"]
    assert numbers(shown.text("#overrun")) == [7]


@pytest.mark.parametrize(
    ("printed", "time", "label"),
    [(1001, 1000, "The run should end here: second 1,000"), (999, 999, "Its last board: second 999")],
)
def test_a_right_step_is_not_called_wrong(replay, printed, time, label):
    shown = replay(
        "shark", inputs.sea(7, 12, 4, seed=1), mismatch=Mismatch("a.py", "1001", last_printed=printed)
    )
    assert (shown.answer(), shown.time, shown.texts(".wrong button")) == ((-1,), time, [label])
    assert shown.spot("wrong", ".timeline canvas").pixels == 0


def test_after_a_click_on_a_control_the_keys_still_drive_the_player(replay):
    shown = replay("tomato-3d", inputs.box((9, 9, 9), 0, 1))
    (last,) = shown.answer()
    slider, menu = shown.page.get_by_role("slider", name="layer"), shown.page.get_by_label("Down")
    for control in (slider, menu, shown.page.get_by_label("Speed"), shown.page.get_by_text("Keys")):
        for key, time in (("End", last), ("ArrowLeft", last - 1), ("Home", 0), ("Space", None)):
            # An open menu's list is no part of the page, so this is the click without the list.
            control.dispatch_event("pointerdown")
            control.focus()
            shown.press(key)
            assert shown.playing if time is None else shown.time == time
        shown.press("Home")
    slider.click()
    shown.press("End")
    assert (shown.time, slider.input_value(), menu.input_value()) == (last, "4", "1")

    shown.click("Step back")
    shown.press("Shift+ArrowUp", "Enter")
    assert shown.time == last - 1 and shown.texts("#chain li")

    # One that is reached by Tab keeps its keys.
    shown.page.locator("#board").focus()
    shown.press("Tab", "Home")
    assert (shown.time, slider.input_value()) == (last - 1, "0")


@pytest.mark.parametrize(
    ("name", "fragment"),
    [("tomato-3d", "t=1&cell=1,1,1"), ("cheese", "t=1"), ("maze", "t=3"), ("shark", "shark=2")],
)
def test_a_korean_page_has_no_english(replay, name, fragment):
    with speaking("ko"):
        shown = replay(name, fragment=fragment, source="예제", mismatch=Mismatch("풀이", "", step=1))
    labels = "[...document.querySelectorAll('[aria-label]')].map((each) => each.ariaLabel).join(' ')"
    words = " ".join([*shown.texts("header, main, footer"), shown.page.title(), shown.page.evaluate(labels)])
    assert set(re.findall("[A-Za-z][a-z]+|[{}]", words)) <= {"Space", "Home", "End", "Shift", "Enter", "Esc"}
    assert shown.page.locator("html").get_attribute("lang") == "ko"
    assert numbers(shown.text("#clock"))[1] == shown.answer()[0]


@pytest.mark.parametrize("shape", [(1, 2, 3), (2, 2, 2), (1,) * 11, (1, 2, 1, 1, 1, 2, 1, 1, 1, 3, 1)])
def test_the_page_and_the_judge_give_a_cell_one_name(replay, shape):
    shown = replay("tomato-3d" if len(shape) == 3 else "hyper-tomato", Box(np.ones(shape, np.int8)))
    hovered = {name.replace("\u00a0", " ") for name, _ in shown.page.locator("#board").evaluate(SURVEY)}
    assert hovered == {name_cell(cell, shape, AXIS_NAMES[len(shape)]) for cell in np.ndindex(shape)}


def test_names_and_output_stay_text(replay):
    shown = replay(
        "tomato",
        source=MARKUP,
        mismatch=Mismatch(MARKUP, MARKUP, MARKUP, notes=(MARKUP,), errors=MARKUP),
    )
    assert shown.texts("#wrong-answer b, #program, #output, #note, .note, #errors") == [MARKUP] * 6
    assert MARKUP in shown.text("#source")
    assert MARKUP in shown.page.title()
    assert (shown.page.locator("img").count(), shown.page.locator("script").count()) == (0, 3)


def test_these_tests_hear_a_console_error(tab):
    with pytest.raises(AssertionError), no_complaints(tab, ""):
        tab.evaluate("console.error('heard')")


SMALLEST = [
    ("tomato", "1 1\n-1"),
    ("hyper-tomato", "1 " * 11 + "\n0"),
    ("cheese", "1 1\n0"),
    ("shark", "1 1 1\n1\n1\n" + "1 2 3 4\n" * 4),
]


@pytest.mark.parametrize(("name", "text"), SMALLEST)
def test_a_puzzle_with_no_time_is_drawn(replay, name, text):
    puzzle = find(name).read(text)
    shown = replay(name, puzzle)
    shown.press("Space", "ArrowRight", "Shift+ArrowUp", "Enter")
    assert shown.answer() == puzzle.answer()
    assert list(shown.survey()) == [(0, 0)]
    assert not re.search("undefined|NaN", shown.page.locator("body").inner_text())


# Machado, Oliveira and Fernandes (2009): how linear RGB looks with each kind of cone missing.
VISIONS = {
    "full": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
XYZ_OVER_WHITE = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
TOLD_APART = [
    ("tray", "unripe", "today", "ripe", "never"),
    ("tray", "unripe", "today", "ripe-long", "never"),
    ("tray", "never", "seal"),
    ("air", "melted", "opened", "hole", "melting", "cheese"),
    ("open", "block", "walk"),
]


def lab(colour, vision):
    linear = np.clip(np.dot(vision, (np.array(colour) / 255) ** 2.2), 0, 1)
    xyz = XYZ_OVER_WHITE @ linear
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colours_differ_for_colour_blind_readers(replay, scheme):
    shown = replay("tomato", color_scheme=scheme)
    colours = {name: shown.colour(name) for name in set(itertools.chain(*TOLD_APART))}
    assert (sum(colours["tray"]) < 300) == (scheme == "dark")
    assert shown.spot("tray").pixels > 1000
    close = []
    for names, (kind, vision) in itertools.product(TOLD_APART, VISIONS.items()):
        for one, other in itertools.combinations(names, 2):
            difference = np.linalg.norm(lab(colours[one], vision) - lab(colours[other], vision))
            if difference < 20:
                close.append((kind, one, other, round(difference)))
    assert close == []


@pytest.mark.skipif(bool(FIREFOX), reason="Firefox takes its colour scheme only as it starts")
def test_the_board_follows_a_change_of_scheme(replay):
    shown = replay("tomato", color_scheme="light")
    light = shown.colour("unripe")
    shown.page.emulate_media(color_scheme="dark")
    shown.settle()
    assert shown.colour("unripe") != light
    assert shown.spot("unripe").pixels > 1000
