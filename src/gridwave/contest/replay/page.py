"""Fill the page's template with a scene, the style and the script."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from gridwave import language
from gridwave.contest.judge.printout import Step
from gridwave.contest.problems.base import Answer, AnyPuzzle, Problem
from gridwave.contest.problems.scenes import Stage
from gridwave.contest.replay import boards
from gridwave.contest.replay.packing import embed
from gridwave.contest.replay.script import asset, link
from gridwave.formats.output import whole_file
from gridwave.language import _

# A later one overrules an earlier one.
STYLES = ("theme.css", "frame.css", "panel.css", "stage.css", "boards.css", "phone.css")
MAX_TEXT = 2000  # characters shown of a program's output, name or note
HEADLINE = 12  # characters of an answer that the header is sure to show whole


@dataclass(frozen=True)
class Mismatch:
    """What a program did wrong. `step` and `cell` are the first wrong ones, where they are known."""

    program: str
    output: str
    note: str = ""
    step: int | None = None
    cell: tuple[int, ...] | None = None
    cell_note: str = ""  # where that cell is, and what it should hold
    notes: tuple[str, ...] = ()  # the paragraphs of the judge's report
    errors: str = ""  # what it wrote to standard error, if it crashed
    last_printed: int | None = None  # its last step, if no board that it printed is wrong
    part: str = ""  # of printed boards: the name of the part that `cell` is in
    model: str = ""  # how to print a board, for a program that does not


def write_replay(
    path: Path,
    problem: Problem[AnyPuzzle],
    puzzle: AnyPuzzle,
    *,
    source: str,
    mismatch: Mismatch | None = None,
) -> None:
    """Write the page whole or not at all. `source` says where the puzzle came from."""
    stage: Stage[AnyPuzzle] = problem.part("scene")
    scene = stage.scene(puzzle)
    verdicts, wrong = _verdict(_("Answer"), "answer", scene.answer, stage.meanings(scene.answer)), None
    if mismatch is not None:
        claimed = _as_answer(mismatch.output, len(scene.answer))
        verdicts += _claim(mismatch, claimed, stage)
        wrong = _shortened(mismatch, shows_output=claimed is None)
    source = _("{source} · Baekjoon {number}").format(source=source, number=problem.number)
    _write(
        path, stage.title, source, verdicts, {"rules": stage.rules, "mismatch": wrong, "scene": scene.data}
    )


def write_boards(
    path: Path,
    runs: Sequence[Sequence[Step]],
    *,
    title: str,
    source: str,
    answer: str,
    given: str = "",
    mismatch: Mismatch | None = None,
) -> None:
    """The same for the steps of one run, or of the right run and a program's. `given` is their input."""
    tag = _("Answer") if given else _("Program")  # with no input, nothing says that it is right
    verdicts, wrong = _plain_verdict(tag, "answer", answer) if answer else "", None
    if mismatch is not None:
        verdicts += _plain_verdict(_("Program"), "wrong-answer", mismatch.output, "wrong")
        wrong = _shortened(mismatch, shows_output=max(len(answer), len(mismatch.output)) > HEADLINE)
    scene = boards.scene(runs) | {"input": _clip(given), "answer": _clip(answer)}
    _write(path, title, source, verdicts, {"rules": "", "mismatch": wrong, "scene": scene})


def _write(path: Path, title: str, source: str, verdicts: str, data: dict[str, Any]) -> None:
    style, script = "\n".join(map(asset, STYLES)), link("main.js")
    texts = {
        "title": title,
        "source": source,
        "stage": _("Replay"),
        "panel": _("Details"),
        "legend": _("Legend"),
        "needs": _("This replay needs JavaScript, in a browser from 2023 or later."),
    }
    page = Template(asset("page.html")).substitute(
        {name: escape(text) for name, text in texts.items()},
        language=language.current(),
        policy=f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}",
        verdicts=verdicts,
        words=embed(language.for_script(script)),
        data=embed(data),
        style=style,
        script=script,
    )
    with whole_file(path) as draft:
        draft.write_bytes(page.encode(errors="replace"))  # a file's name need not be valid Unicode


def _digest(text: str) -> str:
    """How a content security policy names the one script or style that it allows."""
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _verdict(tag: str, name: str, values: Sequence[object], meanings: Sequence[str], kind: str = "") -> str:
    """The one way in which an answer is written, be it the right one or a program's."""
    parts = " ".join(
        f'<span class="part"><b>{escape(str(value))}</b> <span class="meaning">{escape(words)}</span></span>'
        for value, words in zip(values, meanings, strict=True)
    )
    return f'<p class="verdict {kind}"><span class="tag">{tag}</span> <span id="{name}">{parts}</span></p>'


def _as_answer(output: str, count: int) -> Answer | None:
    words = output.split(maxsplit=count)
    fits = len(words) == count and all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", word) for word in words)
    return tuple(map(int, words)) if fits else None


def _claim(mismatch: Mismatch, claimed: Answer | None, stage: Stage[AnyPuzzle]) -> str:
    if claimed is not None:
        return _verdict(_("Program"), "wrong-answer", claimed, stage.meanings(claimed), "wrong")
    return _plain_verdict(_("Program"), "wrong-answer", mismatch.output, "wrong")


def _plain_verdict(tag: str, name: str, output: str, kind: str = "") -> str:
    return _verdict(tag, name, [" ".join(_clip(output).split()) or _("no output")], [""], kind)


def _clip(text: str) -> str:
    """Both ends are kept: Java names an error on its first line, and Python on its last."""
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT // 2]}…{text[-MAX_TEXT // 2 :]}"


def _cause(errors: str) -> str:
    """The line that names a crash: the last of a Python traceback, or else the first to name an error."""
    lines = errors.strip().splitlines()
    if "Traceback" in errors:
        return lines[-1]
    return next((line for line in lines if re.search(r"(?i)error\b|exception|panic", line)), "")


def _shortened(mismatch: Mismatch, *, shows_output: bool) -> dict[str, Any]:
    return {
        "program": _clip(mismatch.program),
        "output": _clip(mismatch.output.strip()) if shows_output else "",
        "errors": _clip(mismatch.errors.strip()),
        "cause": _clip(_cause(mismatch.errors)),
        "notes": list(map(_clip, mismatch.notes)),
        "note": _clip(mismatch.note),
        "step": None if mismatch.step is None else int(mismatch.step),
        "cell": None if mismatch.cell is None else tuple(map(int, mismatch.cell)),
        "cell_note": mismatch.cell_note,
        "last_printed": mismatch.last_printed,
        "part": mismatch.part,
        "model": _clip(mismatch.model),
    }
