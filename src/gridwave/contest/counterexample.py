"""The replay of the input on which a program failed, with what the judge has to say of it."""

from dataclasses import replace
from pathlib import Path

from gridwave.contest.judge.advice import advice
from gridwave.contest.judge.check import Report
from gridwave.contest.judge.parting import TwoRuns, rising
from gridwave.contest.judge.parting_report import describe_place, describe_runs, model, remarks
from gridwave.contest.judge.printout import Printout
from gridwave.contest.judge.report import crash_errors, in_brief
from gridwave.contest.judge.showing import decoded
from gridwave.contest.judge.step_report import describe_cell
from gridwave.contest.judge.steps import AllRight, WrongCell, WrongSize
from gridwave.contest.judge.trials import Trial
from gridwave.contest.problems.plan import PuzzleCase
from gridwave.contest.problems.task import ExamTask
from gridwave.contest.replay import Mismatch, write_boards, write_replay
from gridwave.errors import InputError
from gridwave.language import _


def write_counterexample(path: Path, report: Report) -> None:
    """The report's task must still be open, since its reference may have to run."""
    task, failure = report.task, report.failure
    assert failure
    mismatch = Mismatch(
        program=report.build.label,
        output=decoded(failure.run.output).strip(),
        note=in_brief(report, failure),
        notes=tuple(advice(report, failure)),
        errors=decoded(crash_errors(report, failure)),
    )
    if isinstance(task, ExamTask) and isinstance(failure.case, PuzzleCase):
        mismatch = _with_steps(mismatch, report, failure)
        write_replay(path, task.problem, failure.case.puzzle, source=_("counterexample"), mismatch=mismatch)
    elif runs := report.runs or _right_run_alone(report, failure):
        write_boards(
            path,
            [rising(run.steps) for run in (runs.right, runs.printed)[: 1 + runs.is_comparable]],
            title=task.title,
            source=_("counterexample"),
            answer=decoded(failure.case.expected).strip(),
            given=decoded(failure.case.text),
            mismatch=_with_runs(mismatch, runs),
        )
    else:
        message = _("{path} was not written: the reference prints no boards for this input")
        raise InputError(message.format(path=path))


def _right_run_alone(report: Report, failure: Trial) -> TwoRuns | None:
    """A program that broke a limit is not run again, so only the replay needs the reference's boards."""
    if report.task.printout and (right := report.task.printout(failure.case)).steps:
        return TwoRuns(right, Printout([]))
    return None


def _with_steps(mismatch: Mismatch, report: Report, failure: Trial) -> Mismatch:
    steps, timeline = report.steps, report.task.timeline
    if isinstance(steps, WrongCell) and timeline:
        cell_note = describe_cell(steps, timeline)  # which is what the last note says
        return replace(
            mismatch, step=steps.step, cell=steps.cell, cell_note=cell_note, notes=mismatch.notes[:-1]
        )
    if isinstance(steps, WrongSize):
        return replace(mismatch, step=steps.step)
    if isinstance(steps, AllRight) and failure.run.ended_well:
        return replace(mismatch, last_printed=steps.last_printed)
    return mismatch


def _with_runs(mismatch: Mismatch, runs: TwoRuns) -> Mismatch:
    if parting := runs.parting:
        first = parting.differences[0]
        return replace(
            mismatch,
            step=parting.step,
            part=first.part,
            cell=first.cells[0],
            cell_note=" ".join([describe_place(parting), *remarks(parting)]),
            notes=mismatch.notes[:-1],
        )
    if runs.is_comparable:
        return replace(mismatch, last_printed=rising(runs.printed.steps)[-1].number)
    return replace(mismatch, model=model(runs) if describe_runs(runs) in mismatch.notes else "")
