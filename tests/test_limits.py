"""docs/limits.md is true: just past each limit of its table, the refusal is cheap and gives that limit."""

import ast
import io
import json
import re
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import gridwave
from tests.capped import capped, command, needs_caps

ROOT = Path(__file__).parents[1]
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
ROW = re.compile(r"^\| ([^;|]+).* \| ([\d,]+|1e[-+]\d+) ?(\w*) \|$", re.MULTILINE)
TABLE = {
    what: ast.literal_eval(number.replace(",", "")) * UNITS[unit]
    for what, number, unit in ROW.findall((ROOT / "docs/limits.md").read_text(encoding="utf-8"))
}


def run(line, contents=b"", length=None):
    """Run a command on the file `in`, which a hole fills up to `length`."""
    with Path("in").open("wb") as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)
        file.truncate(length)
    command(line)


def ones(*shape):
    return np.broadcast_to(True, shape)


def npy(shape, version=1):
    file = io.BytesIO()
    write = getattr(np.lib.format, f"write_array_header_{version}_0")
    write(file, {"descr": "|b1", "fortran_order": False, "shape": shape})
    return file.getvalue() + b"\1"


def png(rows, columns):
    chunks = [b"IHDR" + struct.pack(">2I5B", columns, rows, 1, 0, 0, 0, 0), b"IDAT" + bytes(200), b"IEND"]
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def tiff(rows, columns, compression):
    tags = {256: columns, 257: rows, 258: 8, 259: compression, 262: 1, 273: 8, 279: 8}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<I8xH", 16, len(tags)) + entries + bytes(4)


def sharks(side, count):
    board = [*range(1, count + 1), *[0] * (side * side - count)]
    return " ".join(map(str, [side, count, 1, *board, *[1] * count, *[1, 2, 3, 4] * (4 * count)]))


def swarm(agents=1, life=1):
    positions = np.broadcast_to(0, (agents, 1))
    gridwave.Swarm(ones(2), positions, positions[:, 0], [[0, 1], [0, 1]], scent_life=life)


def stored(shape, chunks):
    metadata = {"zarr_format": 2, "shape": shape, "chunks": chunks, "dtype": "|u1", "fill_value": 1}
    Path("in.zarr").mkdir()
    Path("in.zarr/.zarray").write_text(
        json.dumps({**metadata, "order": "C", "compressor": None, "filters": None})
    )
    command("distance in.zarr --source 0,0")


def labels(largest):
    np.save("seeds.npy", [[largest, 1]])
    run("distance in --source-mask seeds.npy --nearest out.tif", "1 1")


def ros_map(length):
    Path("in.yaml").write_text("image: in.pgm".ljust(length))
    command("distance in.yaml --source 0,0")


def axes(count):
    np.save("in.npy", ones(*[2] * count))
    command("distance in.npy --source-face 0:first -o out.tif")


# Each takes the limit plus one. The message must give the limit, or else these words.
PAST = {
    "Axes of a grid": lambda n: run("distance in --source-face 0:first", npy((1,) * n)),
    "Neighbours of a cell": lambda n: gridwave.distance(ones(*[2] * 23), [0] * 23, connectivity=4),
    "Listed moves": lambda n: gridwave.Map(ones(2), moves=[[step + 1] for step in range(n)]),
    "Change of a coordinate in a listed move": lambda n: gridwave.Map(ones(2), moves=[[n]]),
    "Least `spacing`": lambda _: run("distance in --source 0,0 --spacing 0.99e-100", "1"),
    "Largest `spacing`": lambda _: run("distance in --source 0,0 --spacing 1.01e100", "1"),
    "Plates": lambda n: gridwave.best_stack(ones(n, 2, 2)),
    "Side of a plate": lambda n: gridwave.best_stack(ones(2, n, n)),
    "Different stacks in a survey, times the cells of one": lambda n: gridwave.survey_stacks(
        np.random.default_rng(0).random((8, 6, 6)) < 0.5
    ),
    "Agents": lambda n: swarm(agents=n),
    "`scent_life`": lambda n: swarm(life=n),
    "Blocks in a grid": lambda n: run("distance in --source 0,0,0 --chunks 1", f"voxel 1 1 {n}"),
    "Cells of a block, with the layer around it": lambda n: run(
        f"distance in --source 0,0,0 --chunks {n}", f"voxel 1 1 {n}"
    ),
    "Cells of a grid file": lambda n: stored([1, n], [1, 9]),
    "Text in a file or on standard input": lambda n: run("solve tomato in", length=n),
    "Side of a PNG, BMP, GIF or JPEG": lambda n: run("distance in --source 0,0", png(1, n)),
    "YAML of a ROS map": ros_map,
    "Steps or labels in a TIFF": labels,
    "Axes longer than 1 in a TIFF, PNG, scan or OME-Zarr output": axes,
    "`solve`: title lines": lambda n: run("solve tomato in", "title\n" * n + "1 1 1"),
    "`solve`: cells of a board": lambda n: run("solve tomato in", f"17 {n // 17}"),
    "`solve`: side of the sharks' board": lambda n: run("solve shark in", f"{n} 2 1"),
    "`solve`: life of a scent": lambda n: run("solve shark in", f"2 2 {n}"),
    "`solve`: cells that `--steps` prints in all": lambda n: run(
        "solve tomato in --steps", "3163 1 1" + " 0" * 3162
    ),
    "`view`: cells of tomatoes or cheese": lambda n: run("view tomato in", f"{n} 1" + " 1" * n),
    "`view`: side of the sharks' board": lambda n: run("view shark in", sharks(n, 2)),
    "`view`: sharks": lambda n: run("view shark in", sharks(64, n)),
    "`view`: printed boards": lambda n: run("view in", "0" * n),
    "`view`: parts of a printed step": lambda n: run(
        "view in", "step 0\n0\n" + "".join(f"{'a' * (part + 1)}: 0\n" for part in range(n - 1))
    ),
    "`check`: source file": lambda n: run("check tomato in", length=n),
    "`check`: `--jobs`": lambda n: run(f"check tomato in --jobs {n}"),
}
WORDS = {
    "Different stacks in a survey, times the cells of one": "can finish at most 2,083,333,333",
    "Axes longer than 1 in a TIFF, PNG, scan or OME-Zarr output": "up to 3 axes",
    "`solve`: title lines": "line 101",
    "`check`: source file": "over 16 MiB",
}

HUGE = 10**6
CLAIMS = {
    "tomatoes": lambda: run("solve tomato in", "10000 10000 1"),
    "tomatoes in 11-D": lambda: run("solve hyper-tomato in", "100000000 " * 11),
    "cheese": lambda: run("view cheese in", "10000 10000 0"),
    "sharks": lambda: run("solve shark in", "10000 100000000 1 1"),
    "npy": lambda: run("distance in --source 0,0", npy((HUGE, HUGE))),
    "npy past 64 bits": lambda: run("path in --start 0,0 --goal 0,0", npy((2**64, 2**64))),
    "npy header": lambda: run("distance in --source 0,0", b"\x93NUMPY\2\0\xff\xff\xff\xff{"),
    "raw": lambda: run(f"distance in --source 0,0 --shape {HUGE},{HUGE} --dtype uint8", "1"),
    "PNG": lambda: run("distance in --source 0,0", png(HUGE, HUGE)),
    "GIF": lambda: run(
        "distance in --source 0,0", b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\xff\xff\xff\xff\0\2\1\x2c\0;"
    ),
    "BMP": lambda: run(
        "distance in --source 0,0", b"BM" + struct.pack("<I4xIIiiHH24x", 54, 54, 40, HUGE, HUGE, 1, 24)
    ),
    "TIFF": lambda: run("distance in --source 0,0", tiff(HUGE, HUGE, 1)),
    "compressed TIFF": lambda: run("distance in --source 0,0 --chunks 999", tiff(HUGE, HUGE, 8)),
    "map": lambda: run("distance in --source 0,0", f"type octile\nheight {HUGE}\nwidth {HUGE}\nmap\n."),
    "voxels": lambda: run("path in --start 0,0,0 --goal 1,1,1", "voxel 40000 40000 40000"),
    "voxels in blocks": lambda: run("distance in --source 0,0,0 --chunks 9", "voxel 40000 40000 40000"),
    "Zarr past 64 bits": lambda: stored([10**30, 10**30], [9, 9]),
    "Zarr in one chunk": lambda: stored([HUGE, HUGE], [HUGE, HUGE]),
}


def go_past(what):
    del sys.argv[1:]
    try:
        PAST[what](TABLE[what] + 1)
    except ValueError as error:
        assert sys.argv[1:] == [], "a command lets no exception out"
        print(error, file=sys.stderr)
        sys.exit(2)


def claim(name):
    CLAIMS[name]()


def test_every_limit_of_the_table_is_tried():
    assert set(TABLE) == set(PAST)


@needs_caps
@pytest.mark.parametrize("what", PAST)
def test_just_past_a_limit(what, tmp_path):
    status, errors = capped(tmp_path, go_past, what)
    assert status == 2, errors
    assert WORDS.get(what, f"{TABLE[what]:,}") in errors
    assert not list(tmp_path.glob("out*"))


@needs_caps
@pytest.mark.parametrize("name", CLAIMS)
def test_a_small_file_that_claims_a_huge_array(name, tmp_path):
    status, errors = capped(tmp_path, claim, name)
    assert status == 2, errors
    assert re.fullmatch(r"gridwave: .+\n", errors)
    assert "out of memory" not in errors  # it is refused before the memory is asked for


def test_more_workers_than_the_limit_are_as_many_as_the_limit():
    workers = 10**6
    assert gridwave.distance(ones(600, 600), [0, 0], workers=workers)[-1, -1] == 1198
    assert gridwave.travel_time(ones(600, 600), [0, 0], workers=workers)[-1, -1] == 1198
