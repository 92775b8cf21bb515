"""A folder's grown cases: made once, answered by its first reference, and kept in the cache."""

import math

from gridwave import __version__
from gridwave.contest.judge.folders.cache import cached_files
from gridwave.contest.judge.folders.contents import Contents
from gridwave.contest.judge.folders.jury import Jury, objection_in
from gridwave.contest.judge.folders.making import Drawing, Input, plain_lines
from gridwave.formats.text import read_bytes

DRAWN_EXAMPLES = 32
MAX_BYTES = 48 * 2**20  # of the inputs and answers together; the case that passes this is the last
# The statement's own tests may be milder than ours. So a case is kept only if a program that takes twice as
# long as the reference would still pass it.
SHARE_OF_LIMIT = 0.5
MOST_UNFINISHED = 3
VALIDATOR_SECONDS, VALIDATING_SECONDS = 3, 30  # for one input, and for all but the short ones
SHORT_BYTES = 20_000


def grown_inputs(contents: Contents, jury: Jury, fixed: list[Input]) -> list[Input]:
    """They are the same for every seed. Each has its answer."""
    if not (contents.validator and contents.references):
        return []
    made_of = [
        __version__.encode(),
        jury.references[0].name.encode(errors="replace"),
        *map(read_bytes, contents.files),
    ]
    files = cached_files("grown", made_of, lambda: _grow(contents, jury, fixed))
    names = [name.removesuffix(".in") for name in files if name.endswith(".in")]
    return [Input(files[f"{name}.in"], name, "grown", files[f"{name}.out"]) for name in names]


class _ImpatientValidator:
    """Some validators take quadratic time. One that runs out of it is not given so long a text again."""

    def __init__(self, jury: Jury) -> None:
        self._jury, self._longest, self._seconds = jury, math.inf, 0.0

    def __call__(self, text: str) -> str:
        if len(text) > self._longest or (self._seconds > VALIDATING_SECONDS and len(text) > SHORT_BYTES):
            return "too slow"
        run = self._jury.validate(text.encode(errors="surrogateescape"), VALIDATOR_SECONDS)
        self._seconds += run.seconds
        if run.stop:
            self._longest = len(text) / 8
        return "too slow" if run.stop else objection_in(run)


def _grow(contents: Contents, jury: Jury, fixed: list[Input]) -> dict[str, bytes]:
    from gridwave.contest.judge.growing.search import grow

    drawing = Drawing(contents, jury, lambda _note: None)
    drawing.draw(0, math.inf, most=DRAWN_EXAMPLES)
    examples = [one.text.decode(errors="surrogateescape") for one in (*fixed, *drawing.inputs)]
    files: dict[str, bytes] = {}
    unfinished = 0
    for name, grown in grow(examples, _ImpatientValidator(jury)):
        text = grown.encode(errors="surrogateescape")
        if (answer := jury.answer_within_limits(text, jury.references[0], SHARE_OF_LIMIT)) is None:
            unfinished += 1
        else:
            files |= {f"{name}.in": text, f"{name}.out": plain_lines(answer)}
        if sum(map(len, files.values())) > MAX_BYTES or unfinished > MOST_UNFINISHED:
            break
    return files
