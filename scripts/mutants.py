"""Mutation testing of the judge's cases: ``python -m scripts.mutants [PROBLEM]``.

Each mutant is one of the tests' right C programs with one token changed, or with one value forced through a
narrow type. None is a modelled mistake by design. Mutants that compile to the same code count once, and
those that compile to the original's do not count. An index out of bounds is a crash. Every survivor is
printed: it is either a right program still, or a gap in the cases.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gridwave.contest.problems import TABLE
from gridwave.contest.problems.base import format_answer
from gridwave.contest.problems.tomato.puzzle import AXES
from tests.contest.judge import faulty

MUTANTS = 100  # of each program
SECONDS = 3
COMPILE = ["gcc", "-xc", "-", "-w", "-O1", "-fsanitize=bounds", "-fsanitize-undefined-trap-on-error"]
SWAPS = {
    "<": ["<="], "<=": ["<"], ">": [">="], ">=": [">"], "==": ["!=", ">=", "<="], "!=": ["=="],
    "&&": ["||"], "||": ["&&"], "+": ["-"], "-": ["+"], "/": ["%"], "%": ["/"], "+=": ["="], "-=": ["+="],
    "!": [""], "continue": ["break"],
}  # fmt: skip
TOKEN = re.compile(r'"[^"]*"|/\*.*?\*/|#.*|\w+|\+\+|--|&&|\|\||[-+<>=!]=?|[/%]')
ASSIGNED = re.compile(r" = ([^{;,]*[a-z][^;,]*)[;,]")

Change = tuple[int, int, str]  # from where to where in the source, and what stands there instead


def changes(source: str) -> Iterator[Change]:
    for token in TOKEN.finditer(source):
        text = token[0]
        near = [str(int(text) + 1), f"({int(text) - 1})", str(int(text) * 2 // 3)] if text.isdigit() else []
        yield from ((*token.span(), other) for other in SWAPS.get(text, near))
    for value in ASSIGNED.finditer(source):
        yield from ((*value.span(1), f"({kind})({value[1]})") for kind in ("char", "unsigned char", "short"))


def compiled(source: str, binary: Path) -> bytes | None:
    command = [*COMPILE, "-I", str(faulty.PROGRAMS), "-o", str(binary)]
    failed = subprocess.run(command, input=source, text=True, capture_output=True).returncode
    return None if failed else binary.read_bytes()


def passes(command: list[str], text: str, answer: str) -> bool:
    try:
        run = subprocess.run(command, input=text.encode(), capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return not run.returncode and run.stdout.split() == answer.encode().split()


def examine(name: str, binary: Path) -> None:
    source = re.sub(r'HAS\("[^"]*"\)', "NO", (faulty.PROGRAMS / f"{TABLE[name][1]}.c").read_text())
    prefix, command = "#define NO 0\n", [str(binary), str(AXES.get(name, ""))]
    cases = [(puzzle.text(), format_answer(puzzle.answer())) for _, puzzle in faulty.cases_of(name)]
    seen = {None, compiled(prefix + source, binary)}
    if not all(passes(command, *case) for case in cases):
        sys.exit(f"{name}: the program fails before it is changed")
    candidates, tried, killed = list(changes(source)), 0, 0
    for index in np.random.default_rng(0).permutation(len(candidates)):
        start, end, text = candidates[index]
        if (code := compiled(prefix + source[:start] + text + source[end:], binary)) in seen:
            continue
        seen.add(code)
        tried += 1
        if all(passes(command, *case) for case in cases):
            before, after = source[:start].rpartition("\n")[2], source[end:].partition("\n")[0]
            print(f"  survives: {before.lstrip()}[{source[start:end]} -> {text}]{after}", flush=True)
        else:
            killed += 1
        if tried == MUTANTS:
            break
    print(f"{name}: {killed} of {tried} mutants killed by {len(cases)} cases", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for problem in sys.argv[1:] or TABLE:
            examine(problem, Path(folder) / "mutant")
