"""A small problem whose reference prints ragged boards that change their shape.

Each row of the input is a pile. In each step, the first pile's last number goes to the last pile.
"""

REFERENCE = """\
import os, sys
piles = [line.split() for line in sys.stdin]
for step in range(3):
    if step:
        piles[-1].append(piles[0].pop())
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for pile in piles:
            print(*pile)
        print("top:", piles[-1][-1])
        print("parity:")
        for pile in piles:
            print(*("odd" if int(value) % 2 else "." for value in pile))
print(piles[-1][-1])
"""
INPUT = "1 2 3 4\n0 -1\n9\n"
WRONG = REFERENCE.replace("piles[0].pop()", "piles[0].pop(-step)")  # in step 2, it moves the 2 for the 3


def write(place, program=WRONG):
    """The problem's folder, and a program's source."""
    (folder := place / "piles").mkdir()
    (folder / "correct.py").write_text(REFERENCE)
    (folder / "sample.in").write_text(INPUT)
    (folder / "metadata.yaml").write_text("title: 더미", encoding="utf-8")
    (source := place / "mine.py").write_text(program)
    return folder, source
