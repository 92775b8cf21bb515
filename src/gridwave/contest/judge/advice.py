"""What to look for in a program that has failed."""

import re
from collections.abc import Iterator

from gridwave.contest.judge.check import Report
from gridwave.contest.judge.habits import habits
from gridwave.contest.judge.parting_report import describe_runs
from gridwave.contest.judge.running import system
from gridwave.contest.judge.showing import LINES, WIDTH, decoded, visible
from gridwave.contest.judge.sources import Source, without_comments
from gridwave.contest.judge.step_report import describe_steps
from gridwave.contest.judge.steps import AllRight
from gridwave.contest.judge.trials import Trial
from gridwave.language import N_, _, ngettext

TINY_INPUT_BYTES = 100

_OUT_OF_RANGE = N_("Such a crash often means an index out of range, or recursion that is too deep.")
_DIVISION = N_("Such a crash often means a division by zero.")
CRASH_CAUSES = {
    **dict.fromkeys(("SIGSEGV", "SIGBUS", "ACCESS_VIOLATION", "STACK_OVERFLOW"), _OUT_OF_RANGE),
    **dict.fromkeys(("SIGFPE", "INTEGER_DIVIDE_BY_ZERO"), _DIVISION),
    "SIGABRT": N_(
        "Such a crash often means a failed assertion, an uncaught exception, or a write out of range."
    ),
}

_INPUT_FILE = re.compile(r"""["'`](?:[^"'`\n]{0,200}[/\\])?([\w-]{1,60}\.(?:txt|inp?))["'`]""")
_DEV_STDIN = re.compile(rb"(?im)^(?=.*no such file).*dev[/\\]+stdin")
_FOR_HOME = re.compile(rb"(?s:#\s*if.*?(?:#\s*endif|\Z))|^.*dev/stdin.*$", re.MULTILINE)


def fits_on_screen(text: bytes) -> bool:
    return text.count(b"\n") <= LINES and all(len(line) <= WIDTH for line in text.splitlines())


def advice(report: Report, failure: Trial) -> Iterator[str]:
    """Paragraphs, the last of which is about the first wrong step, if there is one."""
    task, is_tiny = report.task, len(failure.case.text) <= TINY_INPUT_BYTES
    if file := _file_read(report, failure):
        yield " ".join(_instead_of(file, report.build.source))
    if not report.build.source and _DEV_STDIN.search(failure.run.errors):
        yield _("With -c, the program runs in the current folder, with no ./dev/stdin. Give it as SOURCE.")
    hints = list(habits(report.build, failure))
    yield from hints
    if report.verdict in ("TLE", "MLE"):
        yield from _too_costly(report, failure)
        return
    slip = _slip(report, failure)
    if not (file or hints):
        yield from filter(None, (failure.ruling.remark, "" if is_tiny else task.shrinking.caveat))
        yield from _causes(report, failure, slip)
    # A program that was cut short did not choose its last step.
    cut_short = not failure.run.ended_well and isinstance(report.steps, AllRight)
    boards_would_help = failure.run.ended_well and not (file or hints or slip or failure.ruling.is_slip)
    if task.timeline and not cut_short and (report.steps or boards_would_help):
        yield describe_steps(report.steps, task.timeline)
    if report.runs and (report.runs.is_comparable or boards_would_help):
        yield describe_runs(report.runs)


def _too_costly(report: Report, failure: Trial) -> Iterator[str]:
    if failure.case.phase == "grown":
        yield _(
            "This input was grown towards the problem's limits. The validator accepts it, and the reference "
            "answers it in time. Count the program's steps and memory at this size."
        )
    elif len(failure.case.text) <= TINY_INPUT_BYTES:
        yield _("The input is tiny, so look first for a loop or a recursion that never ends.")
    if hint := report.task.time_hint if report.verdict == "TLE" else report.task.memory_hint:
        yield hint


def _is_c(report: Report) -> bool:
    """Or whether it may be, as a command may run anything."""
    return report.build.language is None or report.build.language.name in ("C", "C++")


def _file_read(report: Report, failure: Trial) -> str | None:
    """The file that the program reads in place of its input. Many sources name one only for use at home."""
    found = _INPUT_FILE.search(decoded(failure.run.errors))
    blind = len({(trial.run.status, trial.run.output) for trial in report.trials}) == 1
    if not found and blind and report.build.source:
        found = _INPUT_FILE.search(without_comments(_FOR_HOME.sub(b"", report.build.source.code)))
    return found[1] if found else None


def _instead_of(file: str, source: Source | None) -> Iterator[str]:
    yield _(
        "The program seems to open {file}. An online judge gives the input on standard input, and has no "
        "such file."
    ).format(file=visible(file))
    if source and source.language.defines_online_judge:
        yield _("Remove that line, or keep it for when ONLINE_JUDGE is not defined.")
    else:
        yield _("Remove that line.")


def _slip(report: Report, failure: Trial) -> str | None:
    """What points to the program's reading or printing, and not to its method."""
    if not failure.run.ended_well or failure.ruling.is_slip:
        return None
    if not (tokens := failure.run.output.split()):
        return _(
            "The program printed nothing. The answer must go to standard output, on every way out of it."
        )
    alike = all(trial.run.output.split() == tokens for trial in report.trials)
    if alike and len({trial.case.expected for trial in report.trials}) > 1:
        return _(
            "The program printed {output} every time, which many faults can cause. Check first that it reads "
            "standard input, and not a file."
        ).format(output=visible(decoded(b" ".join(tokens)[:WIDTH])))
    return None


def _causes(report: Report, failure: Trial, slip: str | None) -> Iterator[str]:
    if not report.steady:
        if _is_c(report):
            causes = _("Look for a variable that is never set, a read out of range, randomness or the clock.")
        else:
            causes = _("Look for a loop over a set, randomness or the clock.")
        yield f"{_('The program does not always do the same on this input.')} {causes}"
        return
    if slip:
        yield slip
    if report.diagnoses:
        yield from _named(report)
    elif sentences := list(_unnamed(report, failure)):
        yield " ".join(sentences)
    if any(trial.verdict == "TLE" for trial in report.trials):
        yield f"{_('On another input it ran out of time.')} {report.task.time_hint}".rstrip()


def _named(report: Report) -> Iterator[str]:
    count = len({hash(trial.case.text) for trial in report.trials})
    if len(report.diagnoses) == 1:
        opening = ngettext(
            "On the {count:,} input that it was given, its answer is consistent with {mistake}.",
            "On all {count:,} inputs that it was given, its answers are consistent with {mistake}.",
            count,
        )
    else:
        yield _("Several known mistakes give all of its answers, and no input told them apart.")
        opening = _("It may be {mistake}.")
    for diagnosis in report.diagnoses:
        yield f"{opening.format(count=count, mistake=diagnosis.summary)} {diagnosis.hint}"


def _unnamed(report: Report, failure: Trial) -> Iterator[str]:
    if report.task.naming and report.verdict == "RE":
        yield _("No known mistake is named for a crash.")
    elif report.task.naming:
        yield _("None of the known mistakes fits all of the program's answers.")
    if report.verdict == "RE":
        crash = system.crash_name(failure.run.status)
        if crash in CRASH_CAUSES:
            yield _(CRASH_CAUSES[crash])
        elif not (crash or failure.run.errors.strip()):
            yield _("Any exit status but 0 is an error, whatever was printed.")
            if _is_c(report):
                yield _("In C and C++, write int main, not void main, and end it with return 0.")
    smaller_passed = any(trial.verdict == "AC" for trial in report.trials)
    is_located = report.runs and report.runs.parting
    if smaller_passed and not is_located and not fits_on_screen(failure.case.text):
        yield _("No small input failed, so check the sizes of arrays and counters against the limits.")
