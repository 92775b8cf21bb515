"""What takes seconds to make, kept from one check to the next: the folders' builds, and their grown cases.

An entry is a folder named by the digest of all that went into it, so none can go stale. It gets that name
only when it is whole, so checks may run side by side, and the cache may be deleted at any time between them.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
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
    entries = [_shelf("builds") / _digest(source) for source in sources]
    missing = {entry: source for entry, source in zip(entries, sources, strict=True) if not _is_whole(entry)}
    with ExitStack() as stack:
        jobs = [(source, stack.enter_context(_draft_of(entry))) for entry, source in missing.items()]
        compile_each(jobs, runner, progress)
    return list(map(built, sources, entries))


def cached_files(
    kind: str, made_of: Iterable[bytes], make: Callable[[], dict[str, bytes]]
) -> dict[str, bytes]:
    """The files that `make` gives, by their names and in their order."""
    digest = sha256(b"".join(sha256(part).digest() for part in made_of)).hexdigest()[:32]
    entry = _shelf(kind) / digest
    if _is_whole(entry):
        return {path.name.partition("-")[2]: path.read_bytes() for path in sorted(entry.glob("*-*"))}
    files = make()
    with _draft_of(entry) as draft:
        for number, (name, data) in enumerate(files.items()):
            (draft / f"{number:03}-{name}").write_bytes(data)
    return files


def _shelf(kind: str) -> Path:
    root = os.environ.get(CACHE_VARIABLE) or user_cache_path("gridwave")
    return Path(root, f"{kind}-{VERSION}").absolute()


@contextmanager
def _draft_of(entry: Path) -> Iterator[Path]:
    """A folder that becomes the entry, if the block ends without an error."""
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=entry.parent, ignore_cleanup_errors=True) as draft:
            yield Path(draft)
            _publish(Path(draft), entry)
    except OSError as error:
        message = _("{path}: cannot keep builds and cases there: {why}. Set {variable} to another folder")
        raise StorageError(
            message.format(path=entry.parent, why=error.strerror, variable=CACHE_VARIABLE)
        ) from None


def _digest(source: Source) -> str:
    command = source.command(source.language.build)
    compiler = Path(command[0])
    installed = compiler.exists() and compiler.stat().st_mtime
    made_of = command, installed, source.code, sorted(source.headers.items())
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
