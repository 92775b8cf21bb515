"""A check's result, in words and as JSON."""

import signal
from collections.abc import Iterator

from gridwave.contest.judge.check import Report
from gridwave.contest.judge.keeper import Run
from gridwave.contest.judge.naming import Diagnosis
from gridwave.contest.judge.showing import WIDTH, decoded, excerpt, visible, wrap
from gridwave.contest.judge.step_report import describe_steps
from gridwave.contest.judge.trials import Trial
from gridwave.contest.problems.base import format_answer
from gridwave.formats.text import counted

MAX_INPUT_LINES = 40
TINY_INPUT_BYTES = 100

SIGNAL_CAUSES = {
    signal.SIGSEGV: "an index out of range, or recursion that is too deep",
    signal.SIGBUS: "an index out of range",
    signal.SIGFPE: "a division by zero",
    signal.SIGABRT: "a failed assertion, an uncaught exception, or a write out of range",
}


def as_json(report: Report) -> dict[str, object]:
    failure = report.failure
    return {
        "verdict": report.verdict,
        "cases": len(report.searched),
        "input": failure.case.puzzle.text() if failure else None,
        "expected": format_answer(failure.case.expected) if failure else None,
        "output": decoded(failure.run.output) if failure else None,
        "mistakes": [diagnosis.mistake.name for diagnosis in report.diagnoses],
    }


def as_text(report: Report) -> str:
    return "\n\n".join(_finding(report, report.failure) if report.failure else _acceptance(report))


def in_brief(report: Report) -> str:
    """How the program failed and what that is consistent with, for a caption."""
    assert report.failure is not None
    names = " or ".join(map(_name, report.diagnoses))
    return f"It {_deed(report, report.failure)}." + (f" That is consistent with {names}." if names else "")


def _acceptance(report: Report) -> Iterator[str]:
    ran, limits = len(report.searched), report.limits
    seconds = max(trial.run.seconds for trial in report.searched)
    memory = max(trial.run.memory for trial in report.searched)
    yield (
        f"AC: {report.submission.label} passed {counted(ran, 'case')}. That is evidence, not proof.\n"
        f"Most time: {seconds:.2f} s of {limits.seconds:g} s. "
        f"Most memory: {f'{memory / 2**20:.0f} MB' if memory else 'too little to see'} "
        f"of {limits.memory >> 20} MB."
    )
    if seconds > limits.seconds:
        yield "That time is over the limit, and was let pass because the machine was busy."
    if ran < report.planned:
        yield wrap(
            f"The time budget left out {counted(report.planned - ran, 'case')}. Raise --budget to run all."
        )


def _deed(report: Report, trial: Trial) -> str:
    run, limits = trial.run, report.limits
    if trial.verdict == "TLE":
        return f"took more than {limits.seconds:g} s, also when run alone"
    if trial.verdict == "MLE":
        return f"used more than {limits.memory >> 20} MB" if run.stop == "memory" else "ran out of memory"
    if trial.verdict == "RE":
        return f"exited with status {run.status}" if run.status > 0 else f"was killed by {_signal(run)}"
    return f"printed more than {limits.output >> 10} KB" if run.stop else "gave a wrong answer"


def _signal(run: Run) -> str:
    return next((known.name for known in signal.Signals if known == -run.status), f"signal {-run.status}")


def _finding(report: Report, failure: Trial) -> Iterator[str]:
    case = report.searched[-1].case
    # The name of a sought case would suggest a mistake, and no name describes what shrinking leaves.
    name = f" ({case.name})" if case.phase != "sought" and failure is report.searched[-1] else ""
    yield (
        f"{report.verdict}: {report.submission.label} {_deed(report, failure)}, "
        f"on case {len(report.searched)}{name}."
    )
    yield from _exhibits(report, failure)
    if report.verdict in ("TLE", "MLE") and len(case.text()) <= TINY_INPUT_BYTES:
        yield wrap("The input is tiny, so look first for a loop or a recursion that never ends.")
    if report.verdict in ("TLE", "MLE"):
        yield wrap(report.exam.time_hint if report.verdict == "TLE" else report.exam.memory_hint)
        return
    yield from map(wrap, _causes(report, failure))
    boards_would_help = report.verdict == "WA" and not failure.run.stop and not _slip(report, failure)
    if report.exam.time_unit and (report.steps or boards_would_help):
        yield describe_steps(report.steps, report.exam)


def _fits(text: bytes) -> bool:
    return text.count(b"\n") <= MAX_INPUT_LINES and all(len(line) <= WIDTH for line in text.splitlines())


def _exhibits(report: Report, failure: Trial) -> Iterator[str]:
    text, run = failure.case.text(), failure.run
    heading = "Input" if failure is report.searched[-1] else "Input, shrunk"
    if not report.fully_shrunk:
        heading += " (a smaller one may exist)"
    fits = _fits(text)
    if not fits:
        heading += f"; --save FILE keeps all {len(text):,} bytes"
    parts = [
        f"{heading}:\n{excerpt(text, first=MAX_INPUT_LINES if fits else 6, last=0, width=WIDTH)}",
        f"Expected:\n{excerpt(format_answer(failure.case.expected).encode(), first=5, last=0)}",
        f"Output:\n{excerpt(run.output, first=8, last=2)}" if run.output.strip() else "Output: none",
    ]
    if run.status and not run.stop and run.errors.strip():
        parts.append(f"Errors:\n{excerpt(report.submission.in_own_words(run.errors), first=8, last=8)}")
    yield "\n".join(parts)


def _name(diagnosis: Diagnosis) -> str:
    return diagnosis.mistake.summary + (f" ({diagnosis.detail})" if diagnosis.detail else "")


def _causes(report: Report, failure: Trial) -> Iterator[str]:
    if not report.steady:
        yield (
            "The program does not always do the same on this input. Look for a variable that is never set, "
            "a read out of range, or the use of randomness or the clock."
        )
        return
    if slip := _slip(report, failure):
        yield slip
    opening = f"On all {counted(_inputs(report), 'input')} that it was given, its answers are consistent with"
    for diagnosis in report.diagnoses:
        yield f"{opening} {_name(diagnosis)}. {diagnosis.mistake.hint}"
        opening = "They are also consistent with"
    if not report.diagnoses:
        yield _unnamed(report, failure)


def _inputs(report: Report) -> int:
    return len({hash(trial.case.text()) for trial in report.trials})


def _slip(report: Report, failure: Trial) -> str | None:
    """What points to the program's reading or printing, and not to its method."""
    if report.verdict != "WA" or failure.run.stop:
        return None
    tokens, expected = failure.run.output.split(), len(failure.case.expected)
    if not tokens:
        return "The program printed nothing. The answer must go to standard output, on every way out of it."
    if len(tokens) > expected or not all(token.removeprefix(b"-").isdigit() for token in tokens):
        return (
            f"The output must be {counted(expected, 'integer')} and nothing else. Remove any prompt or "
            "debugging output, or send it to standard error."
        )
    if len(tokens) < expected:
        return f"The output must be {counted(expected, 'integer')}, with a line break between them."
    alike = all(trial.run.output.split() == tokens for trial in report.trials)
    if alike and len({trial.case.expected for trial in report.trials}) > 1:
        return (
            f"The program printed {visible(decoded(b' '.join(tokens)[:WIDTH]))} every time, which many "
            "faults can cause. Check first that it reads standard input, and not a file."
        )
    return None


def _unnamed(report: Report, failure: Trial) -> str:
    if report.verdict == "RE":
        cause = next((cause for number, cause in SIGNAL_CAUSES.items() if number == -failure.run.status), "")
        text = "No known mistake is named for a crash." + (
            f" This signal often means {cause}." if cause else ""
        )
    else:
        text = "None of the known mistakes fits all of the program's answers."
    if not _fits(failure.case.text()):
        text += " No small input failed, so check the sizes of arrays and counters against the limits."
    return text
