"""Hints for the faults that learners meet most, from a program's source and what it printed.

A hint about a language is given only for a program in that language.
"""

import re
from collections.abc import Iterator

from gridwave.contest.judge.builds import Build
from gridwave.contest.judge.showing import decoded, visible
from gridwave.contest.judge.sources import without_comments
from gridwave.contest.judge.trials import Trial
from gridwave.language import N_, _

MANY_WORDS = 50_000  # of input, from which on the way of reading it matters

_PROMPT = re.compile(r"""(?<![\w.])input\(\s*f?(["'])(.+?)\1""")
_ENDLESS_RECURSION = (
    b"RecursionError",
    b"StackOverflowError",
    b"Maximum call stack",
    b"overflowed its stack",
)
# From taking a cell off the queue to the loop over its neighbours, and then that loop.
_VISIT = re.compile(r"\.(?:popleft|pop|poll|shift|pop_front)\((.{0,300}?)\bfor\b(.{0,600})", re.DOTALL)
_MARK = r"(?:(?:\[[^=\n]+\])+\s*=\s*(?:[Tt]rue|1)\b|\.add\()"

# For each language: how a source reads slowly, what shows that it does not, and the cure.
_SLOW_READING = {
    "Python": (r"\binput\(", r"stdin|open\(0", N_("Read with sys.stdin.readline, since input() is slow.")),
    "C++": (
        r"\bcin\b",
        "sync_with_stdio",
        N_("Call ios::sync_with_stdio(false) and cin.tie(nullptr) first."),
    ),
    "Java": (r"\bScanner\b", "BufferedReader", N_("Read with a BufferedReader, since a Scanner is slow.")),
}


def habits(build: Build, failure: Trial) -> Iterator[str]:
    code = without_comments(build.source.code) if build.source else ""
    language = build.language.name if build.language else ""
    if language == "Python" and (prompt := _printed_prompt(code, failure)):
        yield _(
            "The prompt in input({prompt}) is printed, so it becomes part of the answer. Call input() with "
            "nothing in its brackets."
        ).format(prompt=visible(prompt))
    if any(sign in failure.run.errors for sign in _ENDLESS_RECURSION):
        if b"RecursionError" in failure.run.errors and "setrecursionlimit(" not in code:
            yield _(
                "Python stops a recursion at 1,000 calls. If this one is meant to go deeper, call "
                "sys.setrecursionlimit(10**6) first, or use a loop."
            )
        else:
            yield _("The recursion went too deep. Check that it always ends, or use a loop.")
    if failure.verdict in ("TLE", "MLE") and marks_on_pop(code):
        yield _(
            "The program seems to mark a cell as visited when it leaves the queue, so a cell can enter many "
            "times. Mark it when it enters."
        )
    if failure.verdict == "TLE" and language in _SLOW_READING and len(failure.case.text.split()) > MANY_WORDS:
        slow, quick, cure = _SLOW_READING[language]
        reads_much = language != "Python" or failure.case.text.count(b"\n") > MANY_WORDS
        if reads_much and re.search(slow, code) and not re.search(quick, code):
            yield _(cure)


def _printed_prompt(code: str, failure: Trial) -> str | None:
    output = decoded(failure.run.output)
    return next(
        (mark + text + mark for mark, text in _PROMPT.findall(code) if text.removesuffix("\\n") in output),
        None,
    )


def marks_on_pop(code: str) -> bool:
    """Whether a search marks what it has just taken, with no test, and not the neighbours that it adds."""
    for taken, neighbours in _VISIT.findall(code):
        for name in re.findall(rf"(\w+){_MARK}", taken):
            is_asked = re.search(rf"\bif\b[^\n]*\b{name}\b", taken)
            if not (is_asked or re.search(rf"\b{name}{_MARK}", neighbours)):
                return True
    return False
