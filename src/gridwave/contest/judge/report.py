"""A check's result, in words and as JSON."""

from collections.abc import Iterator, Sequence

from gridwave.contest.judge.advice import advice, fits_on_screen
from gridwave.contest.judge.builds import CompileError
from gridwave.contest.judge.check import Report
from gridwave.contest.judge.parting_report import describe_runs, exhibit
from gridwave.contest.judge.showing import LINES, WIDTH, decoded, ending, excerpt, wrap
from gridwave.contest.judge.step_report import side_by_side
from gridwave.contest.judge.steps import WrongCell
from gridwave.contest.judge.task import Case
from gridwave.contest.judge.trials import Trial
from gridwave.formats.text import quoted
from gridwave.language import _, ngettext


def as_json(result: Report | CompileError) -> dict[str, object]:
    """Every verdict has the same keys."""
    facts: dict[str, object] = {"verdict": "CE", "cases": 0, "input": None, "expected": None, "output": None}
    facts |= {"mistakes": [], "candidates": [], "planned": 0, "complete": False}
    facts |= {"time": None, "memory": None, "errors": None, "largest": None, "full_size": False}
    if isinstance(result, CompileError):
        return facts | {"errors": result.errors}
    facts |= {
        "verdict": result.verdict,
        "cases": len(result.searched),
        "mistakes": result.mistakes,
        "candidates": result.candidates,
        "planned": result.planned,
        "complete": result.is_complete,
        "largest": max(len(case.text) for case in result.cases),
        "full_size": _is_full_size(result.cases, result.may_be_small),
        "time": round(result.seconds, 3),
        "memory": result.megabytes and round(result.megabytes, 1),
    }
    if failure := result.failure:
        texts = failure.case.text, failure.case.expected, failure.run.output
        facts |= zip(("input", "expected", "output"), map(decoded, texts), strict=True)
        facts["errors"] = decoded(crash_errors(result, failure)) or None
    return facts


def as_text(report: Report) -> str:
    return "\n\n".join(_finding(report, report.failure) if report.failure else _acceptance(report)).rstrip()


def in_brief(report: Report, failure: Trial) -> str:
    """How the program failed, for a caption."""
    return _("It {deed}.").format(deed=_deed(report, failure))


def crash_errors(report: Report, failure: Trial) -> bytes:
    """Standard error, which matters only after a crash."""
    run = failure.run
    return (
        report.build.in_own_words(run.errors) if run.status and not run.stop and run.errors.strip() else b""
    )


def _acceptance(report: Report) -> Iterator[str]:
    ran, planned, limits = len(report.searched), report.planned, report.limits
    verdict = ngettext(
        "AC: {program} passed {ran:,} of {planned:,} case. That is evidence, not proof.",
        "AC: {program} passed {ran:,} of {planned:,} cases. That is evidence, not proof.",
        planned,
    )
    if not report.is_complete:
        verdict = _(
            "AC so far (partial): {program} passed {ran:,} of up to {planned:,} cases, and time ran out."
        )
    verdict = verdict.format(program=report.build.label, ran=ran, planned=planned + report.unmade)
    memory = f"{report.megabytes:.0f} MB" if report.megabytes else _("too little to see")
    usage = _("Most time: {seconds:.2f} s of {most_seconds:g} s. Most memory: {memory} of {most_memory} MB.")
    usage = usage.format(
        seconds=report.seconds, most_seconds=limits.seconds, memory=memory, most_memory=limits.memory >> 20
    )
    yield "\n".join([verdict, usage, wrap(describe_size(report.cases, report.may_be_small))])
    if report.seconds > limits.seconds:
        yield _("That time is over the limit, and was let pass because the machine was busy.")
    if left := planned - ran:
        yield ngettext(
            "The time budget left out {count:,} case. Raise --budget to run all.",
            "The time budget left out {count:,} cases. Raise --budget to run all.",
            left,
        ).format(count=left)
    if report.unmade:
        yield wrap(
            ngettext(
                "There was no time for {count:,} more random draw, which may be a new case. Raise --budget.",
                "There was no time for {count:,} more random draws, which may be new cases. Raise --budget.",
                report.unmade,
            ).format(count=report.unmade)
        )


def _is_full_size(cases: Sequence[Case], may_be_small: bool) -> bool:
    return not may_be_small or any(case.phase == "grown" for case in cases)


def describe_size(cases: Sequence[Case], may_be_small: bool) -> str:
    largest = max((case.text for case in cases), key=len)
    lines = largest.splitlines() or [b""]
    size = ngettext(
        "Largest input: {bytes:,} bytes in {lines:,} line, beginning {start}.",
        "Largest input: {bytes:,} bytes in {lines:,} lines, beginning {start}.",
        len(lines),
    ).format(bytes=len(largest), lines=len(lines), start=quoted(lines[0]))
    if _is_full_size(cases, may_be_small):
        return size
    caveat = _(
        "No input could be grown to the problem's limits, so a fault that needs a larger one would be missed."
    )
    return f"{size} {caveat}"


def _deed(report: Report, trial: Trial) -> str:
    if trial.run.ended_well:
        return _("gave a wrong answer")
    if trial.verdict == "TLE":
        return _("took more than {seconds:g} s, also when run alone").format(seconds=report.limits.seconds)
    if trial.verdict == "MLE" and trial.run.stop != "memory":
        return _("ran out of memory")
    return ending(trial.run, report.limits)


def _finding(report: Report, failure: Trial) -> Iterator[str]:
    case = report.searched[report.failed_at].case
    # The name of an essential case would suggest a mistake, and no name describes what shrinking leaves.
    named = case.phase == "own" or (case.phase != "essential" and failure.case is case)
    yield _("{verdict}: {program} {deed}, on case {number:,}{name}.").format(
        verdict=report.verdict,
        program=report.build.label,
        deed=_deed(report, failure),
        number=report.failed_at + 1,
        name=f" ({case.name})" if named else "",
    )
    yield "\n".join(_exhibits(report, failure))
    boards = side_by_side(report.steps) if isinstance(report.steps, WrongCell) else []
    paragraphs = list(advice(report, failure))
    if report.runs and describe_runs(report.runs) in paragraphs:
        boards = exhibit(report.runs)
    yield "\n".join(["\n\n".join(map(wrap, paragraphs)), *boards])


def _exhibits(report: Report, failure: Trial) -> Iterator[str]:
    text, output = failure.case.text, failure.run.output
    heading = _("Input, shrunk") if failure.case.phase == "offer" else _("Input")
    if not report.fully_shrunk:
        heading += _(" (a smaller one may exist)")
    if not (fits := fits_on_screen(text)):
        heading += _("; check --save FILE keeps all {count:,} bytes").format(count=len(text))
    yield f"{heading}:\n{excerpt(text, first=LINES if fits else 6, last=0, width=WIDTH)}"
    yield _("Expected:") + "\n" + excerpt(failure.case.expected, first=8, last=2)
    yield _("Output:") + "\n" + excerpt(output, first=8, last=2) if output.strip() else _("Output: none")
    if errors := crash_errors(report, failure):
        yield _("Errors:") + "\n" + excerpt(errors.expandtabs(4), first=8, last=8)
