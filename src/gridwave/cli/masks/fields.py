"""`gridwave distance`, from its files to its outputs, whether the wave runs in memory or in blocks."""

import math
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import numpy as np

from gridwave.cli.masks import in_blocks, in_memory
from gridwave.cli.masks.inputs import Inputs
from gridwave.cli.masks.question import Answer, Question
from gridwave.cli.masks.request import Face, Machines, Request, Terminal, check_axis
from gridwave.cli.masks.scale import scale_of, unit_of
from gridwave.cli.masks.sources import MaskFile, PointFile, Source, Sources
from gridwave.cli.masks.stores import clear_draft, draft_of, store_among
from gridwave.cli.masks.summary import Summary, add_goal_face, add_reach, grid_summary
from gridwave.errors import InputError
from gridwave.formats.kind import Layer
from gridwave.formats.saving import Outputs, check_apart, check_field_output, companions_of


def ask(
    request: Request,
    given: list[Source],
    labels: Path | None,
    nearest: Path | None,
    machines: Machines,
    terminal: Terminal,
) -> Question:
    """Open the files, and check what needs no cell of them."""
    if given and labels:
        raise InputError("the seeds of --labels are the sources: give no other source with it")
    if not given and not labels:
        raise InputError(
            "say where to start: --source ROW,COLUMN, --source-face AXIS:first, --source-points FILE, "
            "--source-mask FILE or --labels FILE"
        )
    if nearest and nearest.resolve() in map(Path.resolve, request.outputs):
        raise InputError(f"{nearest}: -o and --nearest name the same file")
    masks = [source.path for source in given if isinstance(source, MaskFile)]
    inputs = Inputs(request, terminal, masks, labels)
    scale = scale_of(inputs)
    points = [source.path for source in given if isinstance(source, PointFile)]
    outputs = [*request.outputs, *filter(None, [nearest])]
    drafts = [draft_of(request.outputs)] if request.outputs else []
    inputs.check_spared([*outputs, *chain(*map(companions_of, outputs)), *drafts], points)
    check_apart(outputs)
    return Question(inputs, scale, Sources(inputs, given), nearest, machines)


def measure_field(question: Question, goal_face: Face | None) -> Summary:
    inputs, scale, request = question.inputs, question.scale, question.inputs.request
    unit = unit_of(inputs, scale)
    if goal_face:
        check_axis(goal_face.axis, inputs.shape, "--goal-face")
    is_in_blocks = in_blocks.is_wanted(question)
    store = store_among(request.outputs) if is_in_blocks else None
    holds_labels = {path: bool(inputs.labels) for path in request.outputs if path != store}
    holds_labels |= {question.nearest: True} if question.nearest else {}
    for path in holds_labels:
        check_field_output(path, inputs.shape, inputs.geometry)

    with ExitStack() as stack:
        if is_in_blocks:
            answer = stack.enter_context(in_blocks.measure(question, store))
        else:
            answer = in_memory.measure(question, wants_labels=any(holds_labels.values()))
        summary = grid_summary(inputs.shape, answer.rule, answer.passable_cells, unit)
        add_reach(summary, question, answer.reach)
        if goal_face:
            straight = _thickness(question, answer, goal_face)
            add_goal_face(summary, goal_face, answer.distances[goal_face.box(inputs.shape)], straight)
        with Outputs(inputs.terminal.note) as outputs:
            for path, is_labels in holds_labels.items():
                with inputs.terminal.stage(f"Writing {path}") as progress:
                    outputs.field(path, _layer(question, answer, is_labels, is_in_blocks), progress)
    clear_draft(request.outputs)
    return summary


def _thickness(question: Question, answer: Answer, goal: Face) -> float | None:
    """None unless the field holds the lengths of ways that cross the whole grid to this face."""
    inputs, field = question.inputs, answer.distances
    if inputs.request.is_timed:
        return None
    opposite = Face(goal.axis, not goal.is_last)
    sources = sum(np.count_nonzero(part == 0) for _, part in field.parts())
    if sources > np.count_nonzero(field[opposite.box(inputs.shape)] == 0):
        inputs.terminal.note(f"there is no tortuosity, since not all sources lie on the face {opposite}")
    elif inputs.request.moves(inputs.shape)["periodic"][goal.axis]:
        inputs.terminal.note(f"there is no tortuosity, since axis {goal.axis} is periodic")
    else:
        return question.scale.across(inputs.shape, goal.axis)
    return None


def _layer(question: Question, answer: Answer, is_labels: bool, is_in_blocks: bool) -> Layer:
    grid, largest = answer.distances, max(answer.reach.distance, 0)
    nodata = -1 if question.counts_steps else math.inf
    if is_labels and answer.labels is not None:
        grid, largest, nodata = answer.labels, answer.largest_label, 0
    return Layer(
        grid,
        question.inputs.geometry,
        nodata=nodata,
        largest=largest,
        passable=answer.passable,
        spacing=question.scale.spacing,
        tiled=is_in_blocks and question.inputs.geometry is not None,
    )
