"""The examples in the README and the docs are run, so that they stay true.

A ``pycon`` block is a doctest. In a ``console`` block, each ``$ command`` is run by bash, and the lines below
it are what it prints, on either stream; ``...`` matches anything. A command goes on after a backslash, or to
the end of a here-document, and ``$?`` is the status of the command before. The blocks of a page run in
order, in one temporary folder that holds a copy of examples/, and share their Python names.

Their links must lead somewhere, and the reference must agree with the code.
"""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gridwave
from tests.test_public import commands as public_commands
from tests.test_public import library

ROOT = Path(__file__).resolve().parents[1]
PAGES = [
    *sorted(ROOT.glob("README*.md")),
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("src/**/*.md")),
]
REFERENCE = ROOT / "docs" / "reference.md"

BLOCK = re.compile(r"^( *)```(pycon|console)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
HERE_DOCUMENT = re.compile(r"<<-? *['\"]?(\w+)")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    """(language, the number of the first line, the text) of each example."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        indent, language, body = block.groups()
        yield language, text.count("\n", 0, block.start(3)) + 1, re.sub(f"(?m)^{indent}", "", body)


def commands(body):
    """(command, what it prints) for each prompt of a console block."""
    lines = body.splitlines()
    assert lines[0].startswith("$ "), f"a console block begins with a command, found {lines[0]!r}"
    while lines:
        command = [lines.pop(0).removeprefix("$ ")]
        while command[-1].endswith("\\"):
            command.append(lines.pop(0))
        if here := HERE_DOCUMENT.search(" ".join(command)):
            while command[-1] != here[1]:
                command.append(lines.pop(0))
        printed = ""
        while lines and not lines[0].startswith("$ "):
            printed += lines.pop(0) + "\n"
        yield "\n".join(command), printed


def run_console(body, place):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    status = 0
    for command, expected in commands(body):
        run = subprocess.run(
            ["bash", "-c", f"(exit {status}); {command}"],
            env={**os.environ, "PATH": path, "PYTHONUTF8": "1", "COLUMNS": "100"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        status = run.returncode
        message = f"{place}\n$ {command}\n--- the page says:\n{expected}--- it printed:\n{run.stdout}"
        assert "Traceback (most recent call last)" not in run.stdout or "Traceback" in expected, message
        assert status != 127, message  # no such command, which `...` would hide
        assert doctest.OutputChecker().check_output(expected, run.stdout, FLAGS), message


def run_python(body, names, page, line):
    example = doctest.DocTestParser().get_doctest(body, {}, page.name, str(page), line - 1)
    example.globs = names
    report = []
    result = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(example, None, report.append, False)
    assert result.attempted, f"{page}:{line}: a pycon block has no >>> prompt"
    assert not result.failed, "".join(report)


def run_page(page):
    names = {"__name__": "__main__"}
    for language, line, body in blocks(page):
        if language == "pycon":
            run_python(body, names, page, line)
        else:
            run_console(body, f"{page}:{line}")
    return names


@pytest.fixture
def folder(tmp_path, monkeypatch):
    if shutil.which("bash") is None:
        pytest.skip("the examples need bash")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(blocks(page))], ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_examples(page, folder):
    run_page(page)


@pytest.mark.parametrize(
    "example",
    [
        "```console\n$ echo 1\n2\n```\n",
        "```console\n$ echo 1\n```\n",
        "```console\n$ no-such-command\n...\n```\n",
        "  ```pycon\n  >>> 1 + 1\n  3\n  ```\n",
    ],
)
def test_a_false_example_fails(example, folder):
    page = folder / "page.md"
    page.write_text(example)
    with pytest.raises(AssertionError):
        run_page(page)


def test_the_blocks_of_a_page_share_their_state(folder):
    page = folder / "page.md"
    page.write_text(
        "```console\n$ cat > a.txt <<'END'\n$ 7\nEND\n$ false\n$ echo \\\n  $?\n1\n```\n"
        "```pycon\n>>> text = open('a.txt').read()\n```\n"
        "```pycon\n>>> open('b.txt', 'w').write(text)\n4\n```\n"
    )
    run_page(page)
    assert (folder / "b.txt").read_text() == "$ 7\n"


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"]+)', re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def test_every_relative_link_resolves():
    assert [f"{page.name}: {link}" for page in PAGES for link in broken_links(page)] == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text('# A `b`, c\n[1](page.md#a-b-c) [2](#d) [3](e.md) <img src="f.png"> [5](https://g)')
    assert list(broken_links(page)) == ["#d", "e.md", "f.png"]


def test_the_reference_has_each_public_name_with_its_signature():
    public = {line.removeprefix("gridwave.") for line in library() if " is a " not in line}
    for kind in ("Move", "Route", "Stack", "SearchTimeout"):  # their attributes are their arguments
        public |= {f"{kind}.{name}" for name in inspect.signature(getattr(gridwave, kind)).parameters}
    assert set(re.findall(r"(?m)^ *- `([\w.]+(?:\(.*?\))?)`(?:$|[,:])", prose(REFERENCE))) == public


def test_the_reference_has_each_command_with_its_arguments():
    usages = [line for line in public_commands() if re.fullmatch(r"\w+( \[?[A-Z]+\]?)+", line)]
    assert re.findall(r"(?m)^\| `gridwave (.*?)`", prose(REFERENCE)) == usages
