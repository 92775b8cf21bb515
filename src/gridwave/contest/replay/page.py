"""Fill the page's template with a scene, the style and the script."""

from base64 import b64encode
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

from gridwave.contest.problems.base import AnyPuzzle, Problem
from gridwave.contest.problems.scenes import Stage
from gridwave.contest.replay.packing import embed
from gridwave.contest.replay.script import asset, link
from gridwave.formats.output import whole_file

STYLES = ("theme.css", "frame.css", "panel.css", "stage.css", "phone.css")  # a later one overrules
MAX_TEXT = 2000  # characters shown of a program's output, name or note


@dataclass(frozen=True)
class Mismatch:
    """What a program did wrong. `step` and `cell` are the first wrong ones, where they are known."""

    program: str
    expected: str
    output: str
    note: str = ""
    step: int | None = None
    cell: tuple[int, ...] | None = None
    cell_note: str = ""  # where that cell is, and what it should hold
    notes: tuple[str, ...] = ()  # the paragraphs of the judge's report
    errors: str = ""  # what it wrote to standard error, if it crashed
    last_printed: int | None = None  # its last step, if no board that it printed is wrong


def write_replay(
    path: Path,
    problem: Problem[AnyPuzzle],
    puzzle: AnyPuzzle,
    *,
    source: str,
    mismatch: Mismatch | None = None,
) -> None:
    """Write the page whole or not at all. `source` says where the puzzle came from."""
    stage: Stage[AnyPuzzle] = problem.part("scene", Stage)
    scene = stage.scene(puzzle)
    style, script = "\n".join(map(asset, STYLES)), link("main.js")
    wrong = None if mismatch is None else asdict(_shortened(mismatch))
    page = Template(asset("page.html")).substitute(
        policy=f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}",
        title=escape(stage.title),
        source=escape(f"{source} · Baekjoon {problem.number}"),
        answer=", ".join(map(str, scene.answer)),
        meaning=escape(scene.meaning),
        data=embed({"rules": stage.rules, "mismatch": wrong, "scene": scene.data}),
        style=style,
        script=script,
    )
    with whole_file(path) as draft:
        draft.write_bytes(page.encode(errors="replace"))  # a file's name need not be valid Unicode


def _digest(text: str) -> str:
    """How a content security policy names the one script or style that it allows."""
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _shortened(mismatch: Mismatch) -> Mismatch:
    def clip(text: str) -> str:
        return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…"

    return replace(
        mismatch,
        program=clip(mismatch.program),
        output=clip(mismatch.output),
        note=clip(mismatch.note),
        step=None if mismatch.step is None else int(mismatch.step),
        cell=None if mismatch.cell is None else tuple(map(int, mismatch.cell)),
    )
