"""The replay of the input on which a program failed, with what the judge has to say of it."""

from pathlib import Path

from gridwave.contest.judge.advice import advice
from gridwave.contest.judge.check import Report
from gridwave.contest.judge.report import crash_errors, in_brief
from gridwave.contest.judge.showing import decoded
from gridwave.contest.judge.step_report import describe_cell
from gridwave.contest.judge.steps import AllRight, WrongCell, WrongSize
from gridwave.contest.problems.plan import PuzzleCase
from gridwave.contest.problems.task import ExamTask
from gridwave.contest.replay import Mismatch, write_replay
from gridwave.language import _


def write_counterexample(path: Path, report: Report) -> None:
    task, failure, steps = report.task, report.failure, report.steps
    assert isinstance(task, ExamTask) and failure and isinstance(failure.case, PuzzleCase)
    wrong = steps if isinstance(steps, WrongCell) else None
    notes = tuple(advice(report, failure))
    mismatch = Mismatch(
        program=report.build.label,
        output=decoded(failure.run.output).strip(),
        note=in_brief(report, failure),
        notes=notes[:-1] if wrong else notes,  # the last is what `cell_note` says
        errors=decoded(crash_errors(report, failure)),
        step=steps.step if isinstance(steps, WrongCell | WrongSize) else None,
        cell=wrong.cell if wrong else None,
        cell_note=describe_cell(wrong, task.timeline) if wrong and task.timeline else "",
        last_printed=steps.last_printed if isinstance(steps, AllRight) and failure.run.ended_well else None,
    )
    write_replay(path, task.problem, failure.case.puzzle, source=_("counterexample"), mismatch=mismatch)
