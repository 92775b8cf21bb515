"""Text as people save it: any usual encoding, any line end, and what a web page adds to a copy."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from gridwave.errors import InputError
from gridwave.language import _

Note: TypeAlias = Callable[[str], object]

STANDARD_STREAM = Path("-")
MAX_BYTES = 1 << 30
MAX_TITLES = 100

_CHUNK = 1 << 24
_SHOWN = 40  # how many characters of the user's text a message repeats

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp949", "cp1252", "latin_1"]

# Each plain character, and the characters that look like it.
_LOOKALIKES = {
    "": "\ufeff\u00ad\u200b\u200c\u200d\u200e\u200f\u2060",
    " ": "\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000",
    "\n": "\u0085\u2028\u2029",
    "-": "\u2010\u2011\u2012\u2013\u2212\ufe63\uff0d",
    ",": "\uff0c",
    ";": "\uff1b",
    ".": "\uff0e",
    **{str(digit): chr(0xFF10 + digit) for digit in range(10)},
}

_PLAIN = str.maketrans({other: plain for plain, others in _LOOKALIKES.items() for other in others})

NUMBER = re.compile(rb"[-+]?((\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?|inf|nan)|true|false", re.IGNORECASE)
_THOUSANDS = re.compile(rb"[-+]?[1-9]\d{0,2},\d{3}")
_DOTTED_THOUSANDS = re.compile(rb"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,e])")
_DECIMAL_COMMA = re.compile(rb"(?<![\d,])(0,\d+|\d{4,},\d+|\d+,(\d{1,2}|\d{4,}))(?![\d.,])")
_TRUTHS = {b"true": b"1", b"false": b"0"}
_CONTENT = re.compile(rb'[^\s,;"]')


def read_bytes(path: Path | None) -> bytes:
    """All of a file, or of standard input for None."""
    if path is None:
        if sys.stdin is None:
            raise InputError(_("standard input is closed: name a file"))
        return _read_bounded(sys.stdin.buffer, None)
    try:
        if path.is_dir():
            raise InputError(_("{path}: found a folder, expected a file").format(path=path))
        if path.stat().st_size > MAX_BYTES:
            raise _too_long(path)
        with path.open("rb") as stream:
            return _read_bounded(stream, path)
    except FileNotFoundError:
        raise InputError(_("{path}: no such file").format(path=path)) from None
    except OSError as error:
        cause = error.strerror or error
        raise InputError(_("{path}: cannot read: {cause}").format(path=path, cause=cause)) from None


def _read_bounded(stream: BinaryIO, path: Path | None) -> bytes:
    """Read in chunks, because a pipe may never end."""
    chunks = []
    size = 0
    while True:
        chunks.append(stream.read(_CHUNK))
        size += len(chunks[-1])
        if size > MAX_BYTES:
            raise _too_long(path)
        if len(chunks[-1]) < _CHUNK:  # to ask a terminal again would need a second Ctrl-D
            return b"".join(chunks)


def _too_long(path: Path | None) -> InputError:
    message = _("{name}: the text is longer than the limit of {limit:,} bytes")
    return InputError(message.format(name=path or _("standard input"), limit=MAX_BYTES))


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """An error about a file gets the file's name."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@contextmanager
def text_of(path: Path) -> Iterator[bytes]:
    """The plain text of a file. An error in reading it gets the file's name."""
    data = read_bytes(path)
    with naming(path):
        yield plain_text(data)


def plain_text(data: bytes) -> bytes:
    """The same lines in UTF-8, each ended by LF, with ASCII spaces, digits and minus signs.

    Text that is so already is not copied.
    """
    if not data.isascii() or b"\0" in data:
        data = decode(data).translate(_PLAIN).encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\x1a" in data:  # Ctrl-Z ends a file under DOS, and typed input under Windows
        data = data.rstrip(b"\x1a \t\n")
    return data


def decode(data: bytes) -> str:
    """Numbers tell nothing of a language, and judged by them even UTF-8 loses. So no sample is judged, and
    the first encoding that fits every byte wins."""
    from charset_normalizer import from_bytes

    data = data.removesuffix(b"\x1a")  # DOS appends one byte for Ctrl-Z, whatever the encoding
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(_("found binary data, or UTF-16 without its mark: save it as UTF-8 text or CSV"))
    return str(match)


def skip_titles(text: bytes, note: Note | None) -> int:
    """The offset in plain text after the lines at its top that begin with a letter. Each gets a note."""
    offset = 0
    for _title in range(MAX_TITLES):
        content = _CONTENT.search(text, offset)
        if content is None:
            break
        start = content.start()
        if not text[start : start + 4].decode(errors="ignore")[:1].isalpha():
            break
        end = text.find(b"\n", start)
        offset = len(text) if end < 0 else end
        if note is not None:
            title = quoted(text[start:offset].rstrip(b' \t,;"'))
            note(_("line {line}: skipped the title {title}").format(line=line_at(text, start), title=title))
    return offset


def has_decimal_commas(rows: Sequence[tuple[int, bytes]]) -> bool:
    """Whether a number settles that commas mark decimals, in numbered rows that no comma parts."""
    if not any(b"," in row and _DECIMAL_COMMA.search(row) for _line, row in rows):
        return False
    for line, row in rows:
        if found := _DOTTED_THOUSANDS.search(row):
            raise InputError(
                f"line {line}: other numbers have a decimal comma, so the point in {quoted(found[0])} "
                "may mark thousands: write a comma or nothing"
            )
    return True


def as_number(field: bytes, where: str, decimal_commas: bool = False) -> float:
    """Also what `float` does not take: TRUE, FALSE and a decimal comma."""
    if not NUMBER.fullmatch(field):
        raise InputError(f"{where}: expected a number, found {quoted(field) if field else 'nothing'}")
    if not decimal_commas and _THOUSANDS.fullmatch(field):
        raise InputError(
            f"{where}: the comma in {quoted(field)} may mark decimals or thousands: write a point or nothing"
        )
    return float(_TRUTHS.get(field.lower(), field.replace(b",", b".")))


def line_at(text: bytes, offset: int) -> int:
    """The number of the line, from 1, that holds this offset of plain text."""
    return text.count(b"\n", 0, offset) + 1


def quoted(piece: bytes) -> str:
    """A piece of plain text for a message: short, and with control characters spelt out."""
    shown = piece[: 4 * _SHOWN + 4].decode(errors="ignore")
    return repr(shown if len(shown) <= _SHOWN else shown[:_SHOWN] + "...")


def listed(items: Sequence[str], most: int = 5) -> str:
    """The first few for a message, and how many more there are."""
    more = f", and {len(items) - most:,} more" if len(items) > most else ""
    return (", ".join(items[:most]) or "none") + more


def counted(count: int, noun: str) -> str:
    """Such as "1 cell" or "1,000 cells", for a message."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
