"""How to build and run a program in each language, and what each is allowed beyond a problem's limits."""

from dataclasses import dataclass, field, replace
from pathlib import Path

STANDARDS = ("11", "14", "17", "20", "23")  # of C++


@dataclass(frozen=True)
class Allowance:
    """A limit for this language is the problem's times a factor, plus an extra.

    Where there are two such pairs, they are ours and that of testcase.ac, and the larger limit holds.
    """

    time: tuple[tuple[float, float], ...] = ((1, 0),)
    memory: tuple[tuple[int, int], ...] = ((1, 0),)

    def seconds(self, problems: float) -> float:
        return max(problems * factor + extra for factor, extra in self.time)

    def megabytes(self, problems: int) -> int:
        return max(problems * factor + extra for factor, extra in self.memory)


@dataclass(frozen=True)
class Language:
    """`build` runs in the folder of the source, and `run` anywhere. A `Source` fills in their fields."""

    name: str
    suffixes: tuple[str, ...]
    build: str
    run: str
    empty: str  # a source that any working compiler builds
    allowance: Allowance = Allowance()
    launchers: str = ""  # a pattern for the first word of a -c command that runs this language
    environment: dict[str, str] = field(default_factory=dict)  # for the build

    @property
    def defines_online_judge(self) -> bool:
        return "-DONLINE_JUDGE" in self.build + self.run


_GCC = "-O2 -DONLINE_JUDGE -DBOJ -o {executable} {source} {flags}"
_NATIVE = "{folder}/{executable}"
_JAVA = (
    "java -XX:+UseSerialGC -XX:-UsePerfData -Xms16m -Xss256m "  # PerfData would leave a file in /tmp
    "-Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -DONLINE_JUDGE=1 -DBOJ=1"
)
_JVM = Allowance(((2, 2),), ((2, 64),))
_PYTHON = Language(
    "Python",
    (".py",),
    "{python} -X utf8 -m py_compile {source}",
    "{python} -X utf8 {folder}/{source}",
    "",
    Allowance(((10, 0), (3, 2)), ((2, 64),)),
    launchers=r"(python|py)[\d.]*",
)

LANGUAGES = (
    _PYTHON,
    replace(_PYTHON, allowance=replace(_PYTHON.allowance, memory=((2, 128),)), launchers=r"pypy[\d.]*"),
    Language(
        "C", (".c",), f"gcc -std=gnu{{standard}} {_GCC} -lm", _NATIVE, "#include <stdio.h>\nint main() {}"
    ),
    Language(
        "C++",
        (".cpp", ".cc", ".cxx"),
        f"g++ -std=gnu++{{standard}} {_GCC}",
        _NATIVE,
        "#include <cstdio>\nint main() {}",
    ),
    Language(
        "Java",
        (".java",),
        "javac -J-XX:-UsePerfData -encoding UTF-8 -cp . -d . {source}",
        f"{_JAVA} -cp {{folder}} {{main}}",
        "class Main {}",
        _JVM,
        launchers="java",
    ),
    Language(
        "Kotlin",
        (".kt",),
        "kotlinc -J-XX:-UsePerfData {source} -include-runtime -d main.jar",
        f"{_JAVA} -jar {{folder}}/main.jar",
        "fun main() {}",
        _JVM,
        launchers="kotlin",
    ),
    Language(
        "JavaScript",
        (".js", ".cjs", ".mjs"),
        "node --check {source}",
        "node --stack-size=65536 {folder}/{source}",
        "",
        Allowance(((3, 2),), ((2, 64),)),
        launchers="node(js)?",
    ),
    Language(
        "Go",
        (".go",),
        "go build -o {executable} {source}",
        _NATIVE,
        "package main\nfunc main() {}",
        Allowance(((2, 0), (1, 2)), ((2, 0), (1, 512))),
        environment={"GOCACHE": "{scratch}/go", "GO111MODULE": "off", "CGO_ENABLED": "0"},
    ),
    Language(
        "Rust",
        (".rs",),
        "rustc -O --edition 2021 -o {executable} {source}",
        _NATIVE,
        "fn main() {}",
        Allowance(memory=((1, 16),)),
    ),
)
SUFFIXES = tuple(dict.fromkeys(suffix for language in LANGUAGES for suffix in language.suffixes))


def language_of(source: Path) -> Language | None:
    return next((one for one in LANGUAGES if source.suffix.lower() in one.suffixes), None)
