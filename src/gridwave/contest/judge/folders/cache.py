"""Builds of the folders' programs, kept from one check to the next: testlib.h takes seconds to compile.

An entry is a folder named by the digest of all that went into it, so none can go stale. It gets that name
only when it is whole, so checks may run side by side, and the cache may be deleted at any time between them.
"""

import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from gridwave.contest.judge.builds import Build, built, compile_each
from gridwave.contest.judge.running.runner import Runner
from gridwave.contest.judge.sources import Source
from gridwave.errors import StorageError
from gridwave.grid.options import Progress
from gridwave.language import _

CACHE_VARIABLE = "GRIDWAVE_CACHE"
VERSION = 1


def cached_builds(sources: Sequence[Source], runner: Runner, progress: Progress | None) -> list[Build]:
    cache = (
        Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("gridwave")).absolute() / f"builds-{VERSION}"
    )
    entries = [cache / _digest(source) for source in sources]
    missing = {entry: source for entry, source in zip(entries, sources, strict=True) if not _is_whole(entry)}
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            drafts = {
                entry: Path(stack.enter_context(TemporaryDirectory(dir=cache, ignore_cleanup_errors=True)))
                for entry in missing
            }
            compile_each([(missing[entry], draft) for entry, draft in drafts.items()], runner, progress)
            for entry, draft in drafts.items():
                _publish(draft, entry)
    except OSError as error:
        message = _("{path}: cannot keep builds there: {why}. Set {variable} to another folder")
        raise StorageError(message.format(path=cache, why=error.strerror, variable=CACHE_VARIABLE)) from None
    return list(map(built, sources, entries))


def _digest(source: Source) -> str:
    command = source.command(source.language.build)
    compiler = Path(command[0])
    made_of = (
        command,
        compiler.exists() and compiler.stat().st_mtime,
        source.code,
        sorted(source.headers.items()),
    )
    return sha256(repr(made_of).encode()).hexdigest()[:32]


def _is_whole(entry: Path) -> bool:
    """A cleaner of old files may have taken some."""
    try:
        return all((entry / name).exists() for name in (entry / "files").read_text("utf-8").splitlines())
    except OSError:
        return False


def _publish(draft: Path, entry: Path) -> None:
    (draft / "files").write_text(
        "\n".join(str(path.relative_to(draft)) for path in draft.rglob("*")), "utf-8"
    )
    if not _is_whole(entry):
        shutil.rmtree(entry, ignore_errors=True)
        with suppress(OSError):  # another check has just done the same
            draft.rename(entry)
