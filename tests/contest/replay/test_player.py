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
from tests.contest.replay.driver import PHONE, SURVEY, no_complaints, numbers

PATIENCE = 30_000  # milliseconds, for a loaded machine
MARKUP = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)> $data &amp; 토마토"


def test_keys_buttons_and_the_scrubber_move_time(replay):
    shown = replay("tomato", inputs.corridor(9))
    last = int(shown.text("#answer"))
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
        "t=1e99&axes=10,10&at=9&cell=" + "-7," * 10 + "99&zoom=9999&centre=NaN,1&shark=77&tilt=x&speed=-1&%"
    )
    shown = replay(name, fragment=fragment)
    time, last = numbers(shown.text("#clock"))
    assert time == last > 0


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


@pytest.mark.parametrize("name", ["hyper-tomato", "cheese", "maze", "shark"])
def test_a_phone_keeps_the_answer_legend_and_player_in_view(replay, name):
    wrong = Mismatch("a-long-name" * 30, "1", "12345 " * 500, step=1)
    shown = replay(
        name, mismatch=wrong, source="x" * 200, viewport=PHONE, has_touch=True, color_scheme="dark"
    )
    main = shown.page.locator("main")
    assert main.evaluate("(main) => main.scrollWidth <= main.clientWidth && main.clientHeight > 350")
    assert shown.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    main.evaluate("(main) => main.scrollTo(0, 9999)")
    for part in ("#answer", "#wrong-answer", "#legend", "#player"):
        expect(shown.page.locator(part)).to_be_in_viewport(ratio=1, timeout=PATIENCE)
    shown.page.get_by_label("Step forward").tap()
    assert shown.time == 2


def test_a_counterexample_opens_at_the_first_wrong_step_and_cell(replay):
    wrong = Mismatch("wrong.py", "4", "7\n", "It leaks.", np.int64(2), tuple(np.array([1, 0, 2])), "it.")
    shown = replay("tomato-3d", fragment="all=0", mismatch=wrong)
    assert shown.time == 2
    assert shown.texts("#wrong-answer, #program, #expected, #note") == ["7", "wrong.py", "4", "It leaks."]
    assert shown.text("#cell-note") == "Corners mark it."
    flag, cell = shown.spot("wrong"), shown.survey()[1, 0, 2]
    assert np.hypot(flag.x - cell.x, flag.y - cell.y) < 3
    shown.press("End")
    shown.click("First wrong step")
    assert shown.time == 2


@pytest.mark.parametrize("shape", [(1, 2, 3), (2, 2, 2), (1,) * 11, (1, 2, 1, 1, 1, 2, 1, 1, 1, 3, 1)])
def test_the_page_and_the_judge_give_a_cell_one_name(replay, shape):
    shown = replay("tomato-3d" if len(shape) == 3 else "hyper-tomato", Box(np.ones(shape, np.int8)))
    hovered = {name.replace("\u00a0", " ") for name, _ in shown.page.locator("#board").evaluate(SURVEY)}
    assert hovered == {name_cell(cell, shape, AXIS_NAMES[len(shape)]) for cell in np.ndindex(shape)}


def test_names_and_output_stay_text(replay):
    shown = replay("tomato", source=MARKUP, mismatch=Mismatch(MARKUP, MARKUP, MARKUP, MARKUP))
    assert shown.texts("#wrong-answer, #program, #expected, #output, #note") == [MARKUP] * 5
    assert MARKUP in shown.text("#source")
    assert MARKUP in shown.page.title()
    assert (shown.page.locator("img").count(), shown.page.locator("script").count()) == (0, 2)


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
    assert shown.text("#answer") == ", ".join(map(str, puzzle.answer()))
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
    ("air", "hole", "melting", "cheese"),
    ("melted", "hole", "melting", "cheese"),
    ("open", "block", "walk"),
]


def lab(colour, vision):
    linear = np.clip(np.dot(vision, (np.array(colour) / 255) ** 2.2), 0, 1)
    xyz = XYZ_OVER_WHITE @ linear
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def test_colours_differ_for_colour_blind_readers_in_light_and_dark(replay):
    shown = replay("tomato", color_scheme="light")
    trays, close = [], []
    for scheme in ("light", "dark"):
        shown.page.emulate_media(color_scheme=scheme)
        shown.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        colours = {name: shown.colour(name) for name in set(itertools.chain(*TOLD_APART))}
        assert shown.spot("tray").pixels > 1000  # the canvas follows the change
        trays.append(colours["tray"])
        for names, (kind, vision) in itertools.product(TOLD_APART, VISIONS.items()):
            for one, other in itertools.combinations(names, 2):
                difference = np.linalg.norm(lab(colours[one], vision) - lab(colours[other], vision))
                if difference < 20:
                    close.append((scheme, kind, one, other, round(difference)))
    assert close == []
    assert sum(trays[0]) > 3 * sum(trays[1])
