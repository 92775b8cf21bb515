"""Every problem's format, saved in every usual way, and broken in every usual way."""

import random
import re

import pytest

from gridwave.contest.problems import NAMES, find
from gridwave.contest.problems.base import MAX_CELLS
from gridwave.contest.problems.shark.puzzle import MAX_SCENT_LIFE, MAX_SIDE
from gridwave.errors import InputError


def without_spaces(text, name, rows=r".*"):
    header, body = ("", text) if name == "maze" else re.match(r"(?s)(.*?\n)(.*)", text).groups()
    return header + re.sub(f"(?m)^{rows}$", lambda row: row[0].replace(" ", ""), body)


def spreadsheet(text):
    rows = [line.split() for line in text.splitlines()]
    width = max(map(len, rows))
    return "".join(",".join(row + [""] * (width - len(row))) + "\r\n" for row in rows)


# Each turns the clean text into text or bytes.
WAYS = {
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 LE": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "no-break spaces in Windows-1252": lambda text: text.replace(" ", "\u00a0").encode("cp1252"),
    "full-width spaces": lambda text: text.replace(" ", "\u3000"),
    "full-width spaces in CP949": lambda text: text.replace(" ", "\u3000").encode("cp949"),
    "full-width digits": lambda text: re.sub(r"[-\d]", lambda c: chr(ord(c[0]) + 0xFEE0), text),
    "zero-width spaces": lambda text: text.replace("\n", "\u200b\n"),
    "Unicode minus": lambda text: text.replace("-", "\u2212"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "commas": lambda text: text.replace(" ", ", "),
    "semicolons": lambda text: text.replace(" ", ";"),
    "spreadsheet": spreadsheet,
    "quoted": lambda text: re.sub(r"\S+", r'"\g<0>"', text).replace(" ", ","),
    "blank lines": lambda text: "\n \n" + text.replace("\n", " \n\n"),
    "Ctrl-Z": lambda text: text + "\x1a",
    "Ctrl-Z and Enter": lambda text: text + "\x1a\r\n",
    "Ctrl-Z after UTF-16": lambda text: text.encode("utf-16") + b"\x1a",
    "no last line end": str.rstrip,
    "one line": lambda text: text.replace("\n", " "),
    "one number a line": lambda text: text.replace(" ", "\n"),
    "eight numbers a line": lambda text: re.sub(r"((?:\S+ ){8})", "\\1\n", text.replace("\n", " ")),
}


def read(name, data):
    notes = []
    return find(name).read(data, notes.append).text(), notes


@pytest.mark.parametrize("name", NAMES)
def test_ways_of_saving(name):
    clean = find(name).example
    for way, save in WAYS.items():
        assert read(name, save(clean)) == (clean, []), way


@pytest.mark.parametrize("name", NAMES)
def test_rows_without_spaces(name):
    clean = find(name).example
    for rows in (r".*", r"0.*"):
        packed = without_spaces(clean, name, rows)
        assert packed != clean
        for way, save in WAYS.items():
            if way not in ("one line", "eight numbers a line") or rows == r".*":
                assert read(name, save(packed)) == (clean, []), way


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_titles(name, encoding):
    clean = find(name).example
    for title in ("Sample Input 2", "예제 입력 1"):
        for body in (clean, without_spaces(clean, name)):
            data = f"\n {title} \n{body}".replace("\n", "\r\n").encode(encoding)
            assert read(name, data) == (clean, [f"line 2: skipped the title '{title}'"])


def test_a_header_the_wrong_way_round_gets_a_note():
    text, (note,) = read("tomato", "2 3\n1 0 0\n0 0 0\n")
    assert text == "2 3\n1 0\n0 0\n0 0\n"
    assert "2 lines of 3; the header gives the columns first" in note


def edited(name, line, text):
    rows = find(name).example.splitlines()
    rows[line - 1] = text
    return "\n".join(rows) + "\n"


CELL = "expected a cell, -1, 0 or 1"

FAULTS = [
    ("tomato", "", "line 1: found an empty input"),
    ("tomato", " \n\n", "line 1: found an empty input"),
    ("tomato", "Sample\n", "line 1: found no numbers below the title"),
    ("tomato", "\n2\n", "line 2: found the end of the input, expected side 2 of 2"),
    ("tomato", "0 2\n", "line 1: found '0', expected side 1 of 2, from 1 to 100,000,000"),
    ("tomato", "2 -2\n", "line 1: found '-2', expected side 2 of 2"),
    ("tomato", "2 " + "9" * 5000, f"line 1: found '{'9' * 40}...', expected side 2 of 2"),
    ("tomato", f"{2**64 + 1} 1\n1", f"line 1: found '{2**64 + 1}', expected side 1"),
    ("tomato", "2 2\n", "line 1: too few numbers: expected 4 numbers for a box of 2 x 2, found 0"),
    ("tomato", "2 2\n1 0\n", "line 2: too few numbers: expected 4 numbers for a box of 2 x 2, found 2"),
    ("tomato", "2 2\n1 0\n0 0\n0 0\n", "line 4: too many numbers from here on: expected 4 numbers"),
    ("tomato", "3 3\n1 0 0\n0 0\n0 0 0\n", "line 3: expected 3 cells, found 2"),
    ("tomato", "3 3\r1 0 0\r\r0 0 0 0\r0 0 0\r", "line 4: expected 3 cells, found 4"),
    ("tomato", "4 3\n1000\n000\n0000\n", "line 3: expected 4 cells, found 3"),
    ("tomato", "4 3\n1000\n0020\n0000\n", f"line 3: found '2', {CELL}"),
    ("tomato", "4 3\n1000\n00O0\n0000\n", f"line 3: found 'O0', {CELL}"),
    ("tomato", "2 2\n1 0\nO 0\n", f"line 3: found 'O', {CELL}"),
    ("tomato", "Title\n2 2\n1 0\n0 0x\n", f"line 4: found '0x', {CELL}"),
    ("tomato", "2 2\n1 0\n0 2\n", f"line 3: found '2', {CELL}"),
    ("tomato", "2 2\n1 0\n0 257\n", f"line 3: found '257', {CELL}"),
    ("tomato", "2 2\n1 0\n0 10\n", f"line 3: found '10', {CELL}"),
    ("tomato", "3 2\n1 0 0\n0 10\n", "line 3: expected 3 cells, found 2"),
    ("tomato", "2 2\n1 0\n0 - 1\n", f"line 3: found '-', {CELL}"),
    ("tomato", "2 2\n1.0 0.0\n0.0 0.0\n", f"line 2: found '1.0', {CELL}"),
    ("tomato", "2 2\n1 0\n0 \x1b[2J\n", f"line 3: found '\\x1b[2J', {CELL}"),
    ("tomato", "2 2\n1 0\n0 0\n예제 출력\n2\n", "line 4: found '예제', expected the end of the input"),
    ("tomato", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "found binary data"),
    ("tomato", "1 1 1\n1\n".encode("utf-16-le"), "UTF-16 without its mark"),
    ("tomato", bytes(range(256)) * 4, "found binary data"),
    ("tomato-3d", "3 2\n1 0 0\n0 -1 0\n", "found 5 (line 1 has 2 numbers, and this problem's header has 3)"),
    ("tomato", "2 2 1\n1 0\n0 0\n", "(line 1 has 3 numbers, and this problem's header has 2)"),
    ("tomato", "10000 10000\n1", "line 2: too few numbers: expected 100,000,000 numbers"),
    ("tomato", "10000 10001\n1", f"claims 100,010,000 cells, expected at most {MAX_CELLS:,}"),
    ("tomato-3d", "1000000 1000000 1000000\n1", f"line 1: found a header that claims {10**18:,} cells"),
    ("hyper-tomato", "65536 " * 11, f"line 1: found a header that claims {2**176:,} cells"),
    ("cheese", "10001 10000\n", "line 1: found a header that claims 100,010,000 cells"),
    ("cheese", "3 3\n0 0 0\n0 -1 0\n0 0 0\n", "line 3: found '-1', expected a cell, 0 or 1"),
    (
        "cheese",
        "3 3\n0 0 0\n0 1 1\n0 0 0\n",
        "line 3: found cheese in row 1, column 2 (counting from 0), expected 0",
    ),
    (
        "maze",
        "1 1 1 1 1\n" * 20,
        "line 20: too few numbers: expected 125 numbers for --layers 5 and --side 5",
    ),
    ("maze", edited("maze", 7, "0 1 0 0"), "line 7: expected 5 cells, found 4"),
    ("shark", f"{MAX_SIDE + 1} 2 2", "line 1: found '10001', expected the side N, from 1 to 10,000"),
    ("shark", "3 10 2", "line 1: found '10', expected the number of sharks M, from 1 to 9"),
    ("shark", "3 3 0", "line 1: found '0', expected the scent's life k"),
    ("shark", f"3 3 {MAX_SCENT_LIFE + 1}", "expected the scent's life k"),
    ("shark", edited("shark", 3, "0 3"), "line 3: expected 3 cells, found 2"),
    ("shark", edited("shark", 3, "0 4 0"), "line 3: found '4', expected a cell, 0, 1, 2 or 3"),
    ("shark", edited("shark", 3, "0 0 0"), "line 4: found no shark 3 on the board"),
    ("shark", edited("shark", 3, "0 1 0"), "line 3: found shark 1 again, after line 2"),
    ("shark", edited("shark", 5, "2 4"), "line 5: expected 3 facings, found 2"),
    ("shark", edited("shark", 5, "2 0 4"), "line 5: found '0', expected a facing, 1, 2, 3 or 4"),
    ("shark", edited("shark", 12, "3 1 5 2"), "line 12: found '5', expected a direction"),
    (
        "shark",
        edited("shark", 12, "3 1 3 2"),
        "line 12: found 3 1 3 2 as the preference of shark 2 facing left",
    ),
]


@pytest.mark.parametrize(("name", "data", "message"), FAULTS, ids=range(len(FAULTS)))
def test_bad_input(name, data, message, invoke):
    result = invoke("solve", name, stdin=data)
    assert (result.exit_code, result.stdout) == (2, "")
    (error,) = [line for line in result.stderr.splitlines() if "note:" not in line]
    assert message in error


@pytest.mark.parametrize("name", NAMES)
def test_no_number_can_be_lost_added_or_spoilt_unnoticed(name):
    clean = find(name).example
    for number in re.finditer(r"\S+", clean):
        before, after = clean[: number.start()], clean[number.end() :]
        line = before.count("\n") + 1
        with pytest.raises(InputError, match=rf"^line {line}: found '1x', expected"):
            read(name, f"{before}1x{after}")
        if line > 1 or name == "maze":
            for replacement in ("", f"{number[0]} {number[0]}"):
                with pytest.raises(InputError, match=rf"^line {line}: expected \d+ \w+, found \d+$"):
                    read(name, before + replacement + after)


@pytest.mark.parametrize("name", NAMES)
def test_mangled_bytes_give_a_puzzle_or_our_own_error(name):
    rng = random.Random(name)
    outcomes = set()
    for _ in range(600):
        saved = rng.choice(list(WAYS.values()))(find(name).example)
        data = bytearray(saved.encode() if isinstance(saved, str) else saved)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(3)] = rng.choices(b"0011249-+ \n,x\0\xff\xe2", k=rng.randrange(3))
        try:
            text, _ = read(name, bytes(data))
        except InputError as error:
            assert re.match(r"line \d+: |found binary data", str(error))
            outcomes.add("refused")
        else:
            assert find(name).read(text).answer() == find(name).read(bytes(data)).solve().answer
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
