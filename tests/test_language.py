"""Korean: no text is missing, none can fail to fill in, and nothing that a program reads changes."""

import ast
import json
import os
import re
import shlex
from string import Formatter

import polib
import pytest

from gridwave import language
from gridwave.cli.speech import SpokenCommand
from scripts import catalogue

ENTRIES = polib.pofile(str(catalogue.CATALOGUE))
HANGUL = re.compile("[가-힣]")
SPOKEN = ("solve", "check", "mark", "cases", "view")


def korean(entry):
    return entry.msgstr or entry.msgstr_plural.get(0, "")


def fields(text):
    return {(name, form, conversion) for _, name, form, conversion in Formatter().parse(text) if name}


def test_the_catalogue_has_each_text_of_the_source_and_the_script_and_no_other():
    """If not, run ``python -m scripts.catalogue``."""
    ours = [catalogue.message_of(entry) for entry in ENTRIES if not catalogue.is_clicks(entry)]
    assert sorted(ours) == sorted(catalogue.messages())


def test_no_text_is_missing_its_korean():
    assert [entry.msgid for entry in ENTRIES if not korean(entry) or entry.fuzzy] == []


def test_no_text_has_two_entries():
    """A plural and a plain text with one English would share a key in the page's script."""
    assert len({entry.msgid for entry in ENTRIES}) == len(ENTRIES)


def test_a_translation_has_the_fields_of_its_text():
    for entry in filter(korean, ENTRIES):
        found, wanted = fields(korean(entry)), fields(entry.msgid_plural or entry.msgid)
        assert found <= wanted if catalogue.is_clicks(entry) else found == wanted, entry.msgid


def test_marks_are_found_in_python_and_in_the_script():
    python = '_("a"); N_("b" "c"); ngettext("d", "e", 2); _(name); other("f")'
    assert list(catalogue.marked_in_python(python)) == [("a",), ("bc",), ("d", "e")]
    script = 't("a \\"b\\""); tn(\n"c", "d", n); x.t("e"); split("f")'
    assert language.marked_in_script(script) == [('a "b"',), ("c", "d")]
    with pytest.raises(ValueError, match="f-string"):
        list(catalogue.marked_in_python('_(f"{a}")'))


def test_no_function_hides_the_mark_that_it_calls():
    """``rows, _ = shape`` would make a later ``_("...")`` fail, and only on the path of an error."""
    for path in catalogue.PACKAGE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        for scope in ast.walk(ast.parse(source)) if "_(" in source else ():
            if isinstance(scope, ast.FunctionDef):
                nodes = list(ast.walk(scope))
                calls = any(isinstance(n, ast.Call) and getattr(n.func, "id", "") == "_" for n in nodes)
                hides = any(getattr(n, "id", "") == "_" and isinstance(n.ctx, ast.Store) for n in nodes)
                assert not (calls and hides), f"{path}: {scope.name}"


@pytest.mark.parametrize(
    ("variables", "chosen"),
    [
        ({"LANG": "ko_KR.UTF-8"}, "ko"),
        ({"LANG": "ko_KR.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "ko:en"}, "ko"),
        ({"LC_MESSAGES": "Korean_Korea.949"}, "ko"),
        ({"LANG": "kok_IN"}, "en"),
    ],
)
def test_the_locale_chooses_and_the_flag_wins(invoke, monkeypatch, variables, chosen):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert bool(HANGUL.search(invoke("solve", "tomato", stdin="x").stderr)) == (chosen == "ko")
    assert invoke("solve", "tomato", "--lang=en", stdin="x").stderr.isascii()
    assert invoke("distance", "absent.txt", "--source", "0,0").stderr.isascii()


def english_in(text):
    """Two plain words in a row. Names, flags and code stand alone, or are not in lower case."""
    bare = re.sub(r"`.*?`|'.*?'|gridwave \w+", "", text)
    return re.findall(r"(?<![\w|-])[A-Za-z][a-z]+ [a-z]{2,}(?![\w|.-])", bare)


@pytest.mark.parametrize("name", SPOKEN)
def test_help_is_korean_and_fits_the_screen(invoke, name):
    from gridwave.cli import gridwave

    assert isinstance(gridwave.get_command(None, name), SpokenCommand)
    text = invoke(name, "--help", "--lang", "ko").stdout
    assert english_in(text) == []
    assert max(map(language.columns, text.splitlines())) <= 80


@pytest.mark.parametrize("line", ["--help --lang ko", "--lang ko -h", "--lang ko check --help"])
def test_the_top_level_help_is_korean(invoke, line):
    text = invoke(*line.split()).stdout
    assert HANGUL.search(text) and english_in(re.sub(r"(?m)^  \w+ ", "", text)) == []
    assert max(map(language.columns, text.splitlines())) <= 80


def test_the_locale_reaches_the_top_level(invoke, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ko")
    assert "명령:" in invoke("--help").stdout
    assert "명령은 없습니다" in invoke("chekc").stderr
    assert invoke("path", "--help").stdout.isascii()


def test_an_output_that_cannot_hold_korean_still_gets_the_rest(spawn):
    result = spawn("solve", "--help", env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"7576" in result.stdout


@pytest.mark.parametrize(
    ("line", "stdin"),
    [
        ("solve", ""),
        ("solve 토마토 a b", ""),
        ("solve 토마토 --jsno", ""),
        ("solve 토마토 --side", ""),
        ("solve 토마토 --side x", ""),
        ("solve tomatoe", ""),
        ("solve 토마토 absent", ""),
        ("solve 토마토", "제목\n3 2\n1 0 0\n0 0\n"),
        ("solve 토마토", "3 2 1\n1 0 0\n0 0 7\n"),
        ("solve 토마토 --strict", "3 1\n1 0 0\n"),
        ("solve 치즈", "2 3\n0 0\n0 1\n0 0\n"),
        ("solve 어른상어", "2 2 1\n1 1\n0 0\n1 1\n" + "1 2 3 4\n" * 8),
        ("solve shark --example --fate --until 1", ""),
        ("solve maze", "1 0"),
        ("view 치즈", "3"),
        ("cases 치즈 x --format y", ""),
        ("check 치즈 -c true -j 0", ""),
        ("check 1000 -c true", ""),
        ("mark 치즈 absent", ""),
    ],
)
def test_an_error_is_korean(invoke, tmp_path, monkeypatch, line, stdin):
    monkeypatch.chdir(tmp_path)
    result = invoke(*shlex.split(line)[:1], "--lang", "ko", *shlex.split(line)[1:], stdin=stdin)
    assert result.exit_code and HANGUL.search(result.stderr.splitlines()[-1])
    assert english_in(result.stderr) == []


def test_a_report_is_korean_and_its_json_is_not(invoke, request):
    arguments = ["check", "토마토", request.config.rootpath / "examples/wrong_tomato.py", "--lang", "ko"]
    text = invoke(*arguments, "-t", 60, "--budget", 4).stdout
    assert text.startswith("WA: wrong_tomato.py: 틀렸습니다") and "처음 틀린 단계" in text
    assert english_in(text) == []
    assert max(map(language.columns, text.splitlines())) <= 88
    assert (
        json.loads(invoke("check", "치즈", "-c", "exit 1", "--json", "--lang", "ko").stdout)["verdict"]
        == "RE"
    )


@pytest.mark.parametrize(
    "flags", ["cheese", "cheese --json", "tomato --steps", "maze --survey", "shark --fate"]
)
def test_answers_do_not_change(invoke, flags):
    english, translated = (
        invoke("solve", *flags.split(), "--example", "--lang", one) for one in ("en", "ko")
    )
    assert english.stdout == translated.stdout != ""


def test_a_heading_with_all_its_remarks_has_one_pair_of_brackets():
    pieces = ["Input, shrunk", " (a smaller one may exist)", "; check --save FILE keeps all {count:,} bytes"]
    with language.speaking("ko"):
        heading = "".join(map(language._, pieces))
    assert english_in(heading) == [] and heading.count("(") == 1
