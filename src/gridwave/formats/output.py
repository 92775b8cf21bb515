"""An output appears whole or not at all.

It is written under its own name in a hidden folder beside its place, with any files that go with it, and
then moved out. The folder's name tells the output and the process, so a later run can clear a dead one's.
"""

import errno
import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gridwave.errors import InputError, StorageError
from gridwave.language import _

_PROBE_BYTES = 1 << 17
_RUN = os.urandom(3).hex()  # In a container, each run may have the same process number.
_WRONG_PLACE = (errno.ENOENT, errno.ENOTDIR, errno.EACCES, errno.EROFS, errno.ENAMETOOLONG, errno.EINVAL)


def check_writable(path: Path) -> None:
    """Refuse what can be seen to fail before anything is written."""
    if path.is_dir():
        raise InputError(_("{path}: cannot write: it is a folder").format(path=path))
    if not path.is_file():
        return
    if not os.access(path, os.W_OK):  # renaming over it would not ask
        raise InputError(_("{path}: cannot write: the file is read-only").format(path=path))
    if os.name == "nt":  # which does not replace a file that a spreadsheet has open
        try:
            path.open("r+b").close()
        except PermissionError:
            raise InputError(
                _("{path}: cannot write: another program has it open").format(path=path)
            ) from None


@contextmanager
def whole_file(path: Path, *, folder: bool = False, stale: Sequence[Path] = ()) -> Iterator[Path]:
    """Give a draft to write, which replaces `path` only if the block ends without an error.

    Files written beside the draft go beside `path`. The `stale` ones go with the file that is replaced, and
    are removed. With `folder`, the draft is to be one, and may replace one.
    """
    if not folder:
        check_writable(path)
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            yield path  # a pipe or a device has no contents to protect, and must not be replaced
            return
        target = path.resolve()  # write through a symbolic link, not over it
        with _drafts_of(target) as drafts:
            yield drafts / path.name
            for old in stale:
                old.unlink(missing_ok=True)
            for companion in set(drafts.iterdir()) - {drafts / path.name}:
                companion.replace(target.with_name(companion.name))
            _replace(drafts / path.name, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        kind = InputError if error.errno in _WRONG_PLACE else StorageError
        raise kind(
            _("{path}: cannot write: {cause}").format(path=path, cause=error.strerror or error)
        ) from error


def check_room(draft: Path) -> None:
    """For a library that keeps quiet about a full disk: if it ran out of room, more bytes fail too."""
    for path in draft.parent.iterdir() if draft.is_file() else ():
        with path.open("r+b") as file:
            size = file.seek(0, os.SEEK_END)
            file.write(os.urandom(_PROBE_BYTES))
            file.truncate(size)


def _replace(draft: Path, target: Path) -> None:
    if target.is_dir():
        target.replace(draft.with_name(".replaced"))  # no system renames over a folder that holds anything
    elif target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)


@contextmanager
def _drafts_of(target: Path) -> Iterator[Path]:
    prefix = f".gridwave-{zlib.crc32(os.fsencode(target.name)):08x}"
    for left in target.parent.glob(f"{prefix}-*-*-*"):
        process, run = left.name.split("-")[2:4]
        if not process.isdecimal() or _has_ended(int(process), run):
            shutil.rmtree(left, ignore_errors=True)
    drafts = target.with_name(f"{prefix}-{os.getpid()}-{_RUN}-{os.urandom(3).hex()}")
    try:
        drafts.mkdir()
        yield drafts
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def _has_ended(process: int, run: str) -> bool:
    """A process's time of starting is no evidence, because it changes when the clock is set."""
    if process == os.getpid():
        return run != _RUN
    import psutil

    try:
        return bool(psutil.Process(process).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
