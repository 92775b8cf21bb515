"""The inputs of a folder: read from its files, and made by its generators."""

import re
from pathlib import Path
from typing import NamedTuple

from gridwave.contest.judge.folders.comparing import trimmed
from gridwave.contest.judge.folders.contents import Contents
from gridwave.contest.judge.folders.jury import Jury
from gridwave.contest.judge.running.runs import Run
from gridwave.contest.judge.sources import read_utf8
from gridwave.contest.judge.task import Phase
from gridwave.contest.judge.trials import Deadline
from gridwave.formats.text import Note
from gridwave.grid.options import Progress
from gridwave.language import _

DRAWS = 300  # from all the generators together
BATCH = 8  # draws that are validated together
MAX_DRAWN_BYTES = 64 * 2**20


class Input(NamedTuple):
    text: bytes
    name: str
    phase: Phase
    answer: bytes | None = None  # if a file gives it


def plain_lines(data: bytes) -> bytes:
    """With each line ended by LF."""
    text = data.replace(b"\r\n", b"\n")
    return text if text.endswith(b"\n") or not text else text + b"\n"


def as_accepted(texts: list[bytes], contents: Contents, jury: Jury) -> list[tuple[bytes, str]]:
    """Each text, with the validator's objection to it.

    A text keeps its bytes, but for its line ends: a blank may be just what the case is about. Only one that
    the validator refuses loses the blanks at the ends of its lines, which an editor or a copy may have added.
    """
    if not contents.validator:
        return [(plain_lines(text), "") for text in texts]
    texts = [text.replace(b"\r\n", b"\n") for text in texts]
    ruled = list(zip(texts, jury.objections(texts), strict=True))
    for tidy in (plain_lines, lambda text: trimmed(text) + b"\n"):
        others = {
            at: tidy(text) for at, (text, objection) in enumerate(ruled) if objection and tidy(text) != text
        }
        for (at, text), objection in zip(others.items(), jury.objections(list(others.values())), strict=True):
            ruled[at] = text, objection
    return ruled


def fixed_inputs(contents: Contents, jury: Jury) -> list[Input]:
    """Those of the files, and of the generators that take no seed."""
    data = {path: read_utf8(path) for path in contents.inputs}
    for (path, _seed), run in jury.make((path, None) for path in contents.singles):
        if not run.ended_well:
            raise jury.broken(jury.failure(path, run, _name(path)))
        data[path] = run.output
    inputs = []
    for path, (text, objection) in zip(data, as_accepted(list(data.values()), contents, jury), strict=True):
        if objection:
            raise jury.broken(_illegal(path.name, objection), text)
        is_sample = "sample" in path.relative_to(contents.folder).as_posix().lower()
        phase: Phase = "largest" if path in contents.singles else "sample" if is_sample else "fixed"
        answer = plain_lines(read_utf8(contents.answers[path])) if path in contents.answers else None
        inputs.append(Input(text, _name(path), phase, answer))
    return [Input(b"", "no-input", "sample")] if contents.metadata.output_only and not inputs else inputs


class Drawing:
    """Random inputs. Some published generators fail on a rare seed, which is passed over with a note.

    One that fails more often than not is broken.
    """

    def __init__(self, contents: Contents, jury: Jury, note: Note) -> None:
        self._contents, self._jury, self._note = contents, jury, note
        self.inputs: list[Input] = []
        self._made = dict.fromkeys(contents.generators, 0)
        self._faults: dict[Path, list[str]] = {path: [] for path in contents.generators}

    def draw(
        self,
        seed: int,
        seconds: float,
        progress: Progress | None = None,
        most: int | None = None,
        enough: int | None = None,
    ) -> int:
        """Make the seed's draws, or the first `most`, or as many as give `enough` different inputs.

        Give the number of draws that were left out.
        """
        generators, deadline = self._contents.generators, Deadline(seconds)
        # No two of our seeds share one of a generator's, which may be read as a C int.
        seeds = [(seed * DRAWS + number) % (2**31 - 1) + 1 for number in range(DRAWS if generators else 0)]
        orders = [(generators[number % len(generators)], one) for number, one in enumerate(seeds[:most])]
        done = 0
        while done < len(orders) and sum(len(one.text) for one in self.inputs) < MAX_DRAWN_BYTES:
            has_enough = enough and len({one.text for one in self.inputs}) >= enough
            if has_enough or (deadline.passed and self.inputs):
                return len(seeds) - done
            batch = orders[done : done + min(done + 1, BATCH)]  # few at first, in case they never end
            self._take(list(self._jury.make(batch)))
            done += len(batch)
            if progress:
                progress(done, len(orders))
        return len(seeds) - len(orders)

    def note_faults(self) -> None:
        for path, faults in self._faults.items():
            if faults:
                heading = _("{path} gave no legal input on {count:,} of {draws:,} seeds, which are left out.")
                draws = len(faults) + self._made[path]
                self._note(f"{heading.format(path=path, count=len(faults), draws=draws)}\n{faults[0]}")

    def _take(self, runs: list[tuple[tuple[Path, int | None], Run]]) -> None:
        ruled = as_accepted([run.output for _order, run in runs], self._contents, self._jury)
        for ((path, seed), run), (text, objection) in zip(runs, ruled, strict=True):
            name = f"{_name(path)}-seed-{seed}"
            if not run.ended_well:
                self._faults[path].append(self._jury.failure(path, run, name))
            elif not text.strip():
                self._faults[path].append(_("{program} printed nothing.").format(program=path.name))
            elif objection:
                self._faults[path].append(_illegal(f"{path.name} {seed}", objection))
            else:
                self._made[path] += 1
                self.inputs.append(Input(text, name, "random"))
        for path, faults in self._faults.items():
            if len(faults) > self._made[path] + 2:
                raise self._jury.broken(faults[0])


def _illegal(origin: str, objection: str) -> str:
    message = _("The validator crashes on, or refuses, the input of {origin}: {objection}")
    return message.format(origin=origin, objection=objection)


def _name(path: Path) -> str:
    return re.sub(r"[^\w-]+", "-", path.name.partition(".")[0])
