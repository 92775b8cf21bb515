"""The hints for common faults."""

import pytest

from gridwave.contest.judge.habits import marks_on_pop
from tests.contest.judge.rows import write

SEARCH = """
while queue:
    y, x = queue.popleft()
    {taken}
    for a, b in around(y, x):
        if not seen[a][b]:
            {added}
            queue.append((a, b))
"""


@pytest.mark.parametrize(
    ("code", "is_late"),
    [
        (SEARCH.format(taken="seen[y][x] = True", added=""), True),
        (SEARCH.format(taken="seen.add((y, x))", added=""), True),
        (SEARCH.format(taken="", added="seen[a][b] = True"), False),
        (SEARCH.format(taken="seen[y][x] = 1", added="seen[a][b] = 1"), False),
        (SEARCH.format(taken="if seen[y][x]: continue\n    seen[y][x] = True", added=""), False),
        (
            "auto [y, x] = q.front(); q.pop(); v[y][x] = true; for (int d : ds) if (!v[y+d][x]) q.push(d);",
            True,
        ),
    ],
)
def test_marking_on_pop(code, is_late):
    assert marks_on_pop(code) == is_late


@pytest.mark.parametrize(
    ("name", "code", "hint", "other"),
    [
        ("a.py", "print(input('N: '))", "The prompt in input('N: ') is printed", "every time"),
        ("a.py", "f = lambda n: n and f(n - 1)\nf(5000)", "call sys.setrecursionlimit", "always ends"),
        ("a.py", "import sys\nsys.setrecursionlimit(99)\nf = lambda: f()\nf()", "always ends", "1,000"),
        ("a.py", "exit(3)", "Any exit status but 0", "void main"),
        ("a.c", "int main() { return 3; }", "void main", "Python"),
    ],
)
def test_a_hint_fits_the_fault_and_the_language(invoke, workplace, name, code, hint, other):
    write(workplace, {"p/1.in": "5\n", "p/1.out": "5\n", name: code})
    text = " ".join(invoke("check", "p", name, "-j", 1).stdout.split())
    assert hint in text and other not in text
