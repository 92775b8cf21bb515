"""A program's source, read and made ready for its compiler."""

import re
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from gridwave.contest.judge.languages import SUFFIXES, Language, language_of
from gridwave.contest.judge.running import system
from gridwave.contest.judge.showing import legible
from gridwave.errors import InputError
from gridwave.formats.text import decode, naming, read_bytes
from gridwave.language import _

MAX_SOURCE_BYTES = 2**24


@dataclass(frozen=True)
class Source:
    label: str  # its name, for messages
    language: Language
    code: bytes
    name: str  # of the copy that is built, to which no compiler can object
    standard: str  # of C or C++
    headers: dict[str, bytes] = field(default_factory=dict)  # files that go beside it
    flags: tuple[str, ...] = ()  # further ones for the compiler of C or C++

    def write(self, folder: Path) -> None:
        for name, data in {**self.headers, self.name: self.code}.items():
            (folder / name).write_bytes(data)

    def command(self, template: str, folder: Path = Path(), main: str = "") -> tuple[str, ...]:
        """One of the language's commands, for a copy in `folder`."""
        fields = {"python": sys.executable, "executable": system.EXECUTABLE, "standard": self.standard}
        fields |= {"folder": str(folder), "source": self.name, "main": main}
        words = template.replace("{flags}", " ".join((*system.LINKER_FLAGS, *self.flags))).split()
        tool, *arguments = (word.format_map(fields) for word in words)
        return (shutil.which(tool) or tool, *arguments)  # Windows finds a .bat only by its whole name

    def missing_tool(self) -> str | None:
        tools = (template.split()[0] for template in (self.language.build, self.language.run))
        return next((tool for tool in tools if "{" not in tool and not shutil.which(tool)), None)


def read_source(path: Path, standard: str) -> Source:
    """`standard` is that of C++."""
    if path.is_file() and path.stat().st_size > MAX_SOURCE_BYTES:
        message = _("{path}: found over {size} MiB, expected a program's source")
        raise InputError(message.format(path=path, size=MAX_SOURCE_BYTES >> 20))
    code = read_bytes(path)
    if (language := language_of(path)) is None:
        raise InputError(
            _(
                "{path}: cannot tell the language: expected a name that ends in one of {suffixes}. "
                "For any other program, use -c COMMAND"
            ).format(path=path, suffixes=", ".join(SUFFIXES))
        )
    declares_encoding = language.name == "Python" and re.match(rb"(.*\n)?[ \t]*#.*coding[:=]", code)
    code = code if declares_encoding else as_code(code)
    name = (public_class(code) if language.name == "Java" else "main") + path.suffix.lower()
    return Source(legible(Path(path.name)), language, code, name, "11" if language.name == "C" else standard)


def as_utf8(data: bytes) -> bytes:
    """Text as any editor saves it, with LF for each line end. Unlike a puzzle's, it keeps its look-alikes."""
    if not data.isascii() or b"\0" in data:
        data = decode(data).encode()
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    ctrl_z = data.find(b"\x1a", len(data.rstrip(b"\x1a \t\n")))
    return data if ctrl_z < 0 else data[:ctrl_z]


def as_code(data: bytes) -> bytes:
    """What is no text is left for the compiler to refuse."""
    try:
        return as_utf8(data)
    except InputError:
        return data


def read_utf8(path: Path) -> bytes:
    data = read_bytes(path)
    with naming(path):
        return as_utf8(data)


def without_comments(code: bytes) -> str:
    """Roughly, and in any of the languages."""
    return re.sub(
        r"/\*.*?(?:\*/|\Z)|(?://|(?m:^)[ \t]*#)[^\n]*", " ", code.decode(errors="replace"), flags=re.S
    )


def public_class(code: bytes) -> str:
    """Java wants a file to be named after its public class."""
    found = re.search(r"\bpublic\s+(?:(?:final|abstract)\s+)?class\s+([\w$]+)", without_comments(code))
    return found[1] if found else "Main"
