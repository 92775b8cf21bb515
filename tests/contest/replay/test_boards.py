"""The scene of printed boards, as the commands write it."""

from gridwave.contest.judge.printout import Step
from gridwave.contest.replay import Mismatch, write_boards
from tests.contest.judge import piles
from tests.contest.replay.driver import PHONE, SIDEWAYS, numbers

YOURS = ".run + .run canvas"


def tips(cells):
    return {place: cell.tip for place, cell in cells.items() if cell.tip != "no cell"}


def test_a_counterexample_shows_both_runs_from_where_they_part(invoke, visit, tmp_path):
    assert invoke("check", *piles.write(tmp_path), "--view", tmp_path / "out.html").exit_code == 1
    shown = visit(tmp_path / "out.html")
    assert shown.texts("h1, .verdict b, h3") == ["piles 더미", "3", "2", "Expected", "Your program"]
    assert (
        shown.text("#narration") == "Step 2 is the first wrong one. 2 cells differ. Also wrong: top, parity."
    )
    assert shown.texts(".values .wrong") == ["top 3", "top 2"]
    assert shown.texts("#chain li") == ["Step 0 2", "Step 2 expected 2, found 3"]
    right, yours = shown.survey(), shown.survey(YOURS)
    wrong = {(0, 1): "expected 2, found 3", (2, 2): "expected 3, found 2"}
    same = {(0, 0): "1", (1, 0): "0", (1, 1): "-1", (2, 0): "9", (2, 1): "4"}
    assert tips(right) == tips(yours) == same | wrong
    assert right[0, 0].y == yours[0, 0].y
    assert (right[0, 1].colour, right[2, 2].colour) == (yours[2, 2].colour, yours[0, 1].colour)
    for canvas, word in (("#board", "2"), (YOURS, "3")):
        writing, cell = shown.writing(canvas), shown.survey(canvas)[0, 1]
        shown.press("End")
        assert {text for text, x, y in writing() if abs(x - cell.x) + abs(y - cell.y) < 12} == {word}
        assert shown.spot("wrong", canvas).pixels > 200

    shown.press("ArrowLeft")
    assert (shown.text("#narration"), shown.spot("wrong", YOURS).pixels) == ("Step 1 is right.", 0)
    shown.click("parity")
    assert shown.survey()[0, 0].tip == "odd"
    shown.click("First wrong step")
    assert (shown.time, tips(shown.survey())) == (2, same | wrong)
    for size in (PHONE, SIDEWAYS):
        shown.resize(size)
        assert shown.obscured(".values li", "#parts", "#narration", "#scrubber") == []


def test_both_boards_zoom_together_and_a_run_may_go_on_too_long(invoke, visit, tmp_path):
    program = piles.REFERENCE.replace("range(3)", "range(4)")
    folder, source = piles.write(tmp_path, program)
    (folder / "sample.in").write_text("".join(f"{' '.join(map(str, range(y, y + 20)))}\n" for y in range(20)))
    invoke("check", folder, source, "--view", tmp_path / "out.html")
    shown = visit(tmp_path / "out.html")
    assert shown.text("#narration") == "The right run has no step 3, but your program prints one."
    assert shown.page.locator(".absent:visible").count() == 1
    shown.press("Home", "+", "+")
    right = tips(shown.survey())
    assert right == tips(shown.survey(YOURS)) == {(y, x): str(y + x) for y, x in right}
    assert 20 < len(right) < 100


def test_a_large_board_opens_close_up_on_its_first_wrong_cell(visit, tmp_path):
    right = Step(1, [" ".join(["100"] * 60)] * 60)
    wrong = Step(1, [*right.lines[:-1], f"{right.lines[-1]}1"])
    fault = Mismatch("a.py", "1", step=1, cell=(59, 59))
    write_boards(tmp_path / "out.html", [[right], [wrong]], title="", source="", answer="0", mismatch=fault)
    seen = visit(tmp_path / "out.html", size=PHONE).survey(YOURS)
    assert seen[59, 59].tip == "expected 100, found 1001"
    assert seen[59, 59].x - seen[59, 58].x > 20


def test_any_file_of_boards_plays_by_its_own_numbers_and_stays_text(invoke, visit, tmp_path):
    text = (
        "step 10\n0 #\n<img> 7\nstep 20\n0 # 1\n<img>\n</script> 7\nstep 25\n0 # 1\n<img>\n</script> 7\n99\n"
    )
    (tmp_path / "mine.txt").write_text(text, encoding="utf-16")
    assert invoke("view", tmp_path / "mine.txt", "-o", tmp_path / "out.html").exit_code == 0
    shown = visit(tmp_path / "out.html")
    cells = shown.survey()
    assert tips(cells) == {(0, 0): "0", (0, 1): "#", (1, 0): "<img>", (1, 1): "7"}
    looks = [cells[place].colour for place in ((0, 0), (0, 1), (1, 1), (2, 2))]
    assert looks == list(map(shown.colour, ("tray", "wall", "many", "surface")))
    shown.press("ArrowRight")
    assert (numbers(shown.text("#clock")), shown.text("#narration")) == ([20, 25], "Step 20 changes 4 cells.")
    shown.page.mouse.click(cells[2, 0].x, cells[2, 0].y)
    assert shown.texts("#chain li") == ["Step 10 no cell", "Step 20 </script>"]
    assert (shown.answer(), shown.page.locator("img").count()) == ((99,), 0)
