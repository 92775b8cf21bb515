"""How to build and run a program in each language, and what each is allowed beyond a problem's limits."""

import codecs
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from gridwave.contest.judge.keeper import Limits
from gridwave.contest.judge.runner import Program, Runner
from gridwave.contest.judge.showing import excerpt, visible
from gridwave.errors import InputError
from gridwave.formats.text import read_bytes

BUILD_LIMITS = Limits(seconds=300, memory=4 * 2**30)
MAX_SOURCE_BYTES = 2**24


@dataclass(frozen=True)
class Allowance:
    """A limit for this language is the problem's times a factor, plus an extra."""

    time_factor: float = 1
    extra_seconds: float = 0
    memory_factor: int = 1
    extra_megabytes: int = 0


@dataclass(frozen=True)
class Language:
    """Commands run in the folder of the source. In them, {source} is its name and {main} its main class."""

    name: str
    suffixes: tuple[str, ...]
    build: str
    run: str
    allowance: Allowance = Allowance()
    launchers: str = ""  # a pattern for the first word of a -c command that runs this language
    environment: dict[str, str] = field(default_factory=dict)  # for the build; {folder} is its folder


_PYTHON = shlex.quote(sys.executable)
_JAVA = "java -XX:+UseSerialGC -XX:-UsePerfData -Xms16m -Xss256m"  # PerfData would leave a file in /tmp
_JVM = Allowance(2, 2, 2, 64)

LANGUAGES = (
    Language(
        "Python",
        (".py",),
        f"{_PYTHON} -m py_compile {{source}}",
        f"{_PYTHON} {{source}}",
        Allowance(10, 0, 2, 64),
        launchers=r"(python|pypy)[\d.]*",
    ),
    Language("C", (".c",), "gcc -O2 -std=gnu11 -DONLINE_JUDGE -o main {source} -lm", "./main"),
    Language(
        "C++", (".cpp", ".cc", ".cxx"), "g++ -O2 -std=gnu++17 -DONLINE_JUDGE -o main {source}", "./main"
    ),
    Language(
        "Java",
        (".java",),
        "javac -J-XX:-UsePerfData -encoding UTF-8 -cp . -d . {source}",
        f"{_JAVA} -cp . {{main}}",
        _JVM,
        launchers="java",
    ),
    Language(
        "Kotlin",
        (".kt",),
        "kotlinc -J-XX:-UsePerfData {source} -include-runtime -d main.jar",
        f"{_JAVA} -jar main.jar",
        _JVM,
        launchers="kotlin",
    ),
    Language(
        "JavaScript",
        (".js", ".cjs", ".mjs"),
        "node --check {source}",
        "node --stack-size=7000 {source}",
        Allowance(3, 2, 2, 64),
        launchers="node(js)?",
    ),
    Language(
        "Go",
        (".go",),
        "go build -o main {source}",
        "./main",
        Allowance(2, 0, 2, 0),
        environment={"GOCACHE": "{folder}/cache", "GO111MODULE": "off", "CGO_ENABLED": "0"},
    ),
    Language("Rust", (".rs",), "rustc -O --edition 2021 -o main {source}", "./main"),
)


@dataclass(frozen=True)
class Submission:
    """A program that is ready to run."""

    label: str  # the source's name, or the command
    command: tuple[str, ...]
    folder: Path
    language: Language | None
    copy: Path | None = None  # of the source

    def in_own_words(self, message: bytes) -> bytes:
        """A compiler's or the program's message, with the source's name in place of that of our copy."""
        if self.copy is None:
            return message
        pattern = rf"({re.escape(str(self.folder))}/|\./)?\b{re.escape(self.copy.name)}\b"
        return re.sub(pattern.encode(errors="surrogateescape"), lambda _: self.label.encode(), message)


def words_of(command: str) -> list[str]:
    """Roughly as the shell parts them."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:  # an open quote, which the shell will report
        return command.split()


def from_command(command: str) -> Submission:
    """The shell runs the command in the current folder."""
    if not (words := words_of(command)):
        raise InputError("found an empty command after -c, expected one such as 'python3 main.py'")
    launcher = Path(words[0]).name
    language = next(
        (one for one in LANGUAGES if one.launchers and re.fullmatch(one.launchers, launcher)), None
    )
    if language and not re.search(r"[$`*?~\[{;&|<>(]", command):  # else only the shell knows what is meant
        script = next((word for word in words[1:] if not word.startswith("-")), "")
        if script.endswith(language.suffixes) and not Path(script).exists():
            raise InputError(f"cannot run {visible(command)}: there is no file {visible(script)}")
    return Submission(visible(command), ("/bin/sh", "-c", command), Path.cwd(), language)


def from_source(source: Path, runner: Runner) -> Submission:
    """Build a copy of the source in the runner's folder, under a name that no compiler can object to."""
    if source.is_file() and source.stat().st_size > MAX_SOURCE_BYTES:
        raise InputError(f"{source}: found over {MAX_SOURCE_BYTES >> 20} MiB, expected a program's source")
    code = read_bytes(source)
    language = _language_of(source)
    if language.name != "Python" or code.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        code = _as_utf8(code)  # Python's source may declare an encoding of its own
    folder = runner.folder / "program"
    folder.mkdir()
    copy = folder / f"{_public_class(code) if language.name == 'Java' else 'main'}{source.suffix.lower()}"
    copy.write_bytes(code)

    def command(template: str, main: str = "") -> tuple[str, ...]:
        words = shlex.split(template)
        return tuple({"{source}": copy.name, "{main}": main}.get(word, word) for word in words)

    for tool in (command(language.build)[0], command(language.run)[0]):
        if tool != "./main" and shutil.which(tool) is None:
            raise InputError(
                f"{source}: {language.name} needs {tool}, which is not on the PATH: install it, or build "
                "the program yourself and use -c COMMAND"
            )
    label = visible(source.name)
    _build(Submission(label, command(language.build), folder, language, copy), language, runner)
    main = _main_class(folder, label) if language.name == "Java" else ""
    return Submission(label, command(language.run, main), folder, language, copy)


def _language_of(source: Path) -> Language:
    for language in LANGUAGES:
        if source.suffix.lower() in language.suffixes:
            return language
    known = ", ".join(suffix for language in LANGUAGES for suffix in language.suffixes)
    raise InputError(
        f"{source}: cannot tell the language: expected a name that ends in one of {known}. "
        "For any other program, use -c COMMAND"
    )


def _as_utf8(code: bytes) -> bytes:
    """Source as Windows editors save it. Bytes of other encodings are in comments, where none matters."""
    wide = code.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return code.decode("utf-16" if wide else "utf-8-sig", "replace").encode()


def _build(compiler: Submission, language: Language, runner: Runner) -> None:
    environment = {name: value.format(folder=compiler.folder) for name, value in language.environment.items()}
    run = runner.run(Program(compiler.command, compiler.folder, BUILD_LIMITS, environment))
    if run.stop:
        raise InputError(f"{compiler.label}: the compiler was stopped for using too much {run.stop}")
    if run.status:
        message = excerpt(compiler.in_own_words(run.errors + run.output), first=30, last=0, width=200)
        raise InputError(f"{compiler.label} does not compile as {language.name}:\n{message}")


def _public_class(code: bytes) -> str:
    """Java wants a file to be named after its public class."""
    bare = re.sub(r"/\*.*?(?:\*/|\Z)|//[^\n]*", " ", code.decode(), flags=re.DOTALL)
    found = re.search(r"\bpublic\s+(?:(?:final|abstract)\s+)?class\s+([\w$]+)", bare)
    return found[1] if found else "Main"


def _main_class(folder: Path, label: str) -> str:
    """The class, in any package, whose constants hold the name and the type of a main method."""
    for path in sorted(folder.rglob("*.class"), key=lambda path: (path.stem != "Main", len(path.stem), path)):
        compiled = path.read_bytes()
        if b"\x00\x04main" in compiled and b"([Ljava/lang/String;)V" in compiled:
            return ".".join(path.relative_to(folder).with_suffix("").parts)
    raise InputError(f"{label}: found no class with a `public static void main(String[] args)`")
