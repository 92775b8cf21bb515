import io
import string
from pathlib import Path

import numpy as np
import pytest

import gridwave
from gridwave.errors import InputError
from gridwave.formats.grids import open_grid


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return open_grid(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "0,1,1\n1,0,1",
        "0 1 1\r\n1  0\t1\r\n\r\n",
        "011\n101\n",
        "0;1;1;\n\n1;0;1;\n;;;\n",
        "0\t1\t1\r1\t0\t1\r",
        '"0", "1", "1"\n"1", "0", "1"\n',
        "0.0e+00 1.0e+00 1.0e+00\n1.0e+00 0.0e+00 1.0e+00\n",
        "0,0;1,0;1,0\n1,0;0,0;1,0\n",
        "FALSE,TRUE,TRUE\nTrue,False,true\n",
        ",,,\n,0,1,1\n,1,0,1\n",
        "\t0\t1\t1\n\t1\t0\t1\n",
        "# made by a script\n0 1 1\n1 0 1\n",
        "Floor 2,,\na,b,c\n0,1,1\n1,0,1\n",
        '"0,0","1,0",1\n"1,0","0,0",1\n',
        '"0,1,1"\n"1,0,1"\n',
        "```\n0,1,1\n1,0,1\n```\n",
        "sep=;\n0;1;1\n1;0;1\n",
        ",0,1,2\n0,0,1,1\n1,1,0,1\n",
        "\t0\t1\t2\n0\t0\t1\t1\n1\t1\t0\t1\n",
        "\ta\tb\tc\n0\t0\t1\t1\n1\t1\t0\t1\n",
        '"","V1","V2","V3"\n"1",0,1,1\n"2",1,0,1\n',
        '"V1" "V2" "V3"\n"1" 0 1 1\n"2" 1 0 1\n',
        "\ufeff0,1,1\n1,0,1\n",
        "0\t1\t1\r\n1\t0\t1\r\n".encode("utf-16"),
        "지도\n0,1,1\n1,0,1\n".encode("cp949"),
    ],
)
def test_the_same_grid_however_it_was_saved(read, text):
    cells = read(text).load()
    assert cells.tolist() == [[0, 1, 1], [1, 0, 1]]
    assert cells.dtype == np.uint8


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("1 0 1", [[1, 0, 1]]),
        ("1\n0\n", [[1], [0]]),
        ("255\n0\n", [[255], [0]]),
        ("-1,300\n0,5000000000", [[-1, 300], [0, 5_000_000_000]]),
        ("1.5,inf\n0.25,2", [[1.5, np.inf], [0.25, 2]]),
        ("1,5;2\n0,25;2", [[1.5, 2], [0.25, 2]]),
    ],
)
def test_other_numbers(read, text, cells):
    assert read(text).load().tolist() == cells


def test_columns_that_go_by_the_alphabet_are_no_coordinates(read):
    assert read(",".join(string.ascii_uppercase) + "\n" + "1," * 26).shape == (1, 26)


def test_a_url_is_called_one():
    with pytest.raises(InputError, match=r"^file://here/a\.zarr: .*URL"):
        open_grid(Path("file://here/a.zarr"))


def test_a_skipped_line_gets_a_note(read):
    assert "skipped line 1, 'Floor 2'" in read("Floor 2\n0 1 1\n").notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,1\n1,0\n", "line 2: expected 3 cells, found 2"),
        ("011\n10\n", "line 2: expected 3 cells, found 2"),
        ("2 4\n0 1 1\n1 0 1\n", "line 2: expected 2 cells, found 3"),
        ("0,1,1\n1,,1\n", "line 2, cell 2: expected a number, found nothing"),
        ("0,1\n" * 3 + "end\n", "line 4: expected 2 cells, found 1"),
        ("0\t\t1\n1\t\t1\n", "line 1, cell 2: expected a number, found nothing"),
        ("\t1\t0\n1\t0\t\n", "line 1, cell 1: expected a number, found nothing"),
        (",1,1\n1,0,1\n", "line 1, cell 1: expected a number, found nothing"),
        ("O,1,1\n1,0,1\n", "line 1, cell 1: expected a number, found 'O'"),
        ("wall,1,1\n1,0,1\n", "line 1, cell 1: expected a number, found 'wall'"),
        ("#DIV/0!,1,1\n1,0,1\n", "line 1, cell 1: expected a number, found '#DIV/0!'"),
        ("0,1,1\n#N/A,0,1\n", "line 2, cell 1: expected a number, found '#N/A'"),
        ("about 1,1,1\n1,0,1\n", "line 1, cell 1: expected a number, found 'about 1'"),
        ('"1,200.5",1\n"1,300.5",1\n', "line 1, cell 1: expected a number, found '1,200.5'"),
        ("O11\n101\n", "line 1, cell 1"),
        ("011\n1O1\n", "line 2, cell 2: expected a digit, found 'O'"),
        ("1,234;1\n1;1\n", "decimals or thousands"),
        ("0 1\n1 1\n\n1 1\n0 1\n", "line 3: the rows come in 2 blocks of 2"),
        ("0,1,2,3,4\n0,1,1,0,1\n", "line 1 counts from 0 to 4"),
        ("0,1,2,3,4\n0,255,255,0,255\n", "line 1 counts from 0 to 4"),
        ("1,0\n2,1\n3,1\n4,0\n5,1\n", "the first column counts from 1 to 5"),
        ("#####\n#..#\n#####\n", "line 2: expected 5 characters, found 4"),
        ("#.#\n...\n\n#.#\n...\n", "line 3: it is empty, and rows follow"),
        ("#,S,.\n.,,E\n", "line 2, cell 2: expected one character, found nothing"),
        ("-,-,-\n1,25,-\n", "expected a number, found '-'"),
        ("3 5\n#####\n#####\n", "line 1: '3 5' is not the size of the grid below"),
        ("#.#\n.\x1b.\n", r"line 2: expected characters that can be seen"),
        ("0,1,2,3,4\n2.5,7,1,1,3\n", "line 1 counts from 0 to 4"),
        ("1,1,1\n,,\n1,1,1\n", "line 2: a row of empty cells may be a wall"),
        ("x,y,z\n0,0,5\n0,1,6\n", "line 1, 'x,y,z', heads a list of points"),
        ("Longitude Latitude height\n0 0 5\n0 1 6\n", "heads a list of points"),
        (b"SQLite format 3\0" + bytes(52) + b"GPKG", "a GeoPackage: .*gdal_translate .*a.csv"),
        ('<?xml version="1.0"?>\n<VRTDataset rasterXSize="2">', "a VRT.*gdal_translate"),
        (b"CDF\1\0\0\0\0", "netCDF: .*gdal_translate NETCDF:"),
        (b"\x89HDF\r\n", "netCDF-4 or other HDF5"),
        (b"RIFF\x1a\0\0\0WEBPVP8L", "a WebP picture: save it as PNG"),
        ((348).to_bytes(4, "little") + bytes(340) + b"ni1\0", "Analyze or NIfTI pair"),
        ('{"type": "FeatureCollection"}', "GeoJSON: give it as places"),
        ("\n \n", "no row of cells"),
        ("", "the file is empty"),
        (b"\0\1\1\0\1\0\0\0", "give `shape` and `dtype`"),
        (b"PK\3\4....", "zip archive"),
        ("version 1\n0 a.map 2 2 0 0 1 1 1.41", "it is a scenario"),
    ],
)
def test_bad_text(read, text, message):
    with pytest.raises(InputError, match=f"a.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("0,1,2,3,4\n5,6,7,8,9\n", "line 1 counts from 0 to 4, and is read as cells"),
        ("0,1,2\n0,1,1\n", "line 1 counts from 0 to 2"),
        ("1,9\n2,7\n3,8\n", "the first column counts from 1 to 3"),
        ("0,1\n7,1\n1,0\n", "line 1 counts from 0 to 1"),
        ("1,2\n2,1\n", None),
    ],
)
def test_what_may_be_a_numbering_gets_a_note(read, text, note):
    grid = read(text)
    assert grid.shape[0] == text.count("\n")
    assert [note in found for found in grid.notes] == ([True] if note else [])


@pytest.mark.parametrize(
    ("text", "shape", "note"),
    [
        ("255\n255\n", (2, 3), "split into digits"),
        ("255,\n255,\n", (2, 1), None),
        ("110\n011\n", (2, 3), None),
        ("2 3\n110\n111\n", (2, 3), None),
        (",1,1\n,1,0\n", (2, 2), "dropped 1 empty column"),
        (",a,b\n7,1,1\n8,1,0\n", (2, 2), "dropped the names of its rows"),
        (",,\n1,1\n1,0\n", (2, 2), "skipped the empty row on line 1"),
    ],
)
def test_a_guess_at_the_shape_gets_a_note(read, text, shape, note):
    grid = read(text)
    assert (grid.shape, [note in found for found in grid.notes[:1]]) == (shape, [True] if note else [])


def test_one_decimal_comma_settles_what_commas_and_points_mark(read):
    assert read("1,125;2,5\n").load().tolist() == [[1.125, 2.5]]
    with pytest.raises(InputError, match=r"line 2: .*'1\.200' may mark thousands"):
        read("1;2,5\n1.200;3\n")


@pytest.mark.parametrize(
    "text",
    [
        "#S.#\n#.E#\n####",
        "  #S.# \r\n  #.E#\r\n  ####\r\n\r\n",
        "#S.#\n\n#.E#\n\n####\n",
        "# S . #\n# . E #\n# # # #\n",
        "#,S,.,#\n#,.,E,#\n#,#,#,#\n",
        'sep=;\n"#"; "S"; "."; "#";\n"#"; "."; "E"; "#";\n"#"; "#"; "#"; "#";\n;;;\n',
        "3 4\n# S . #\n# . E #\n# # # #\n",
        "3 4\n#S.#\n#.E#\n####\n",
        "```\n4 3 10\n#S.#\n#.E#\n####\n```\n",
        "Maze 1\n#S.#\n#.E#\n####\n",
        "#S.#\r\n#.E#\r\n####\r\n".encode("utf-16"),
    ],
)
def test_the_same_maze_however_it_was_pasted(read, text):
    cells = read(text).load()
    assert (cells.dtype, ["".join(row) for row in cells]) == ("U1", ["#S.#", "#.E#", "####"])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("█ █\n█\n█ █\n", ["█ █", "█  ", "█ █"]),
        ("S01\n10E\n", ["S01", "10E"]),
        ("3 3\nabc\nabc\nabc\n", ["abc"] * 3),
        ("2 3\n011\n101\n", ["011", "101"]),
        ("2 3\n0 1 1\n1 0 1\n", ["011", "101"]),
        ("2\n01\n11\n", ["01", "11"]),
        ("2\n34\n56\n", ["2", "34", "56"]),
        ("2 2\n0 1\n1 1\n", ["22", "01", "11"]),
        ("###\n010\n###\n", ["010"]),
        ("2 4\n# ok\n# ok\n", ["24"]),
        ("1 1 0\n####\n####\n", ["110"]),
        ("1 0\n# made by\n# a script\n", ["10"]),
    ],
)
def test_sizes_are_skipped_only_if_they_are_no_row_and_numbers_stay_numbers(read, text, rows):
    assert ["".join(map(str, row)) for row in read(text).load()] == rows


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"2 2\n#.\n.S\n")))
    assert gridwave.read("-").values.tolist() == [["#", "."], [".", "S"]]
