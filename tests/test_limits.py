"""docs/limits.md is true: its values are the code's, and just past each the refusal is cheap and clear."""

import ast
import io
import json
import pkgutil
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
UNITS = {"": 1, "seconds": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
ROW = re.compile(r"\| ([\d,]+|1e[-+]\d+) ?(\w*) \| `([\w.]+)` \|$", re.MULTILINE)
TABLE = {
    constant: ast.literal_eval(number.replace(",", "")) * UNITS[unit]
    for number, unit, constant in ROW.findall((ROOT / "docs/limits.md").read_text(encoding="utf-8"))
}

# These bound an effort or a layout, and no input can be past them.
NO_LIMITS = {
    "blocks.dispatch.MAX_STOPS",
    "blocks.cache.MAX_BYTES",
    "blocks.cache.MAX_THIN_BYTES",
    "contest.problems.naming.MAX_DRAWS",
    "contest.judge.step_report.MAX_BOARD_SIDE",
    "contest.spans.MAX_SPANS",
    "methods.astar.routes.MAX_WAVE",
    "methods.pairs.MAX_FIELDS",
}


def test_the_table_has_the_values_of_the_code():
    assert {constant: pkgutil.resolve_name(f"gridwave.{constant}") for constant in TABLE} == TABLE


def test_the_table_has_every_maximum_of_the_code():
    package = ROOT / "src/gridwave"
    maxima = {
        ".".join([*path.relative_to(package).with_suffix("").parts, name])
        for path in package.rglob("*.py")
        for name in re.findall(r"^MAX_\w+(?= =)", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert maxima
    assert maxima - NO_LIMITS - set(TABLE) == set()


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


# Each takes the limit plus one. The message must give the limit, or else these words.
PAST = {
    "grid.neighbourhood.MAX_AXES": lambda n: run("distance in --source-face 0:first", npy((1,) * n)),
    "grid.neighbourhood.MAX_NEIGHBOURS": lambda n: gridwave.distance(
        ones(*[2] * 23), [0] * 23, connectivity=4
    ),
    "methods.metric.MIN_SPACING": lambda _: run("distance in --source 0,0 --spacing 0.99e-100", "1"),
    "methods.metric.MAX_SPACING": lambda _: run("distance in --source 0,0 --spacing 1.01e100", "1"),
    "stacks.plates.MAX_LAYERS": lambda n: gridwave.best_stack(ones(n, 2, 2)),
    "stacks.plates.MAX_SIDE": lambda n: gridwave.best_stack(ones(2, n, n)),
    "stacks.survey.MAX_SURVEY_CELLS": lambda n: gridwave.survey_stacks(
        np.random.default_rng(0).random((8, 6, 6)) < 0.5
    ),
    "swarm.arguments.MAX_AGENTS": lambda n: swarm(agents=n),
    "swarm.arguments.MAX_SCENT_LIFE": lambda n: swarm(life=n),
    "blocks.layout.MAX_BLOCKS": lambda n: run("distance in --source 0,0,0 --chunks 1", f"voxel 1 1 {n}"),
    "blocks.layout.MAX_WINDOW_CELLS": lambda n: run(
        f"distance in --source 0,0,0 --chunks {n}", f"voxel 1 1 {n}"
    ),
    "formats.grids.MAX_CELLS": lambda n: stored([1, n], [1, 9]),
    "formats.text.MAX_BYTES": lambda n: run("solve tomato in", length=n),
    "formats.kinds.pictures.MAX_SIDE": lambda n: run("distance in --source 0,0", png(1, n)),
    "formats.kinds.tiff.writing._EXACT_IN_FLOAT32": labels,
    "formats.text.MAX_TITLES": lambda n: run("solve tomato in", "title\n" * n + "1 1 1"),
    "contest.problems.base.MAX_CELLS": lambda n: run("solve tomato in", f"17 {n // 17}"),
    "contest.problems.shark.puzzle.MAX_SIDE": lambda n: run("solve shark in", f"{n} 2 1"),
    "contest.problems.shark.puzzle.MAX_SCENT_LIFE": lambda n: run("solve shark in", f"2 2 {n}"),
    "contest.problems.base.MAX_STEP_CELLS": lambda n: run(
        "solve tomato in --steps", "3163 1 1" + " 0" * 3162
    ),
    "contest.problems.scenes.MAX_WAVE_CELLS": lambda n: run("view tomato in", f"{n} 1" + " 1" * n),
    "contest.problems.shark.scene.MAX_SIDE": lambda n: run("view shark in", sharks(n, 2)),
    "contest.problems.shark.scene.MAX_SHARKS": lambda n: run("view shark in", sharks(64, n)),
    "contest.judge.sources.MAX_SOURCE_BYTES": lambda n: run("check tomato in", length=n),
    "cli.judging.MAX_JOBS": lambda n: run(f"check tomato in --jobs {n}"),
}
WORDS = {
    "stacks.survey.MAX_SURVEY_CELLS": "can finish at most 2,083,333,333",
    "formats.text.MAX_TITLES": "line 101",
    "contest.judge.sources.MAX_SOURCE_BYTES": "over 16 MiB",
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


def go_past(constant):
    del sys.argv[1:]
    try:
        PAST[constant](TABLE[constant] + 1)
    except ValueError as error:
        assert sys.argv[1:] == [], "a command lets no exception out"
        print(error, file=sys.stderr)
        sys.exit(2)


def claim(name):
    CLAIMS[name]()


@needs_caps
@pytest.mark.parametrize("constant", PAST)
def test_just_past_a_limit(constant, tmp_path):
    status, errors = capped(tmp_path, go_past, constant)
    assert status == 2, errors
    assert WORDS.get(constant, f"{TABLE[constant]:,}") in errors
    assert not list(tmp_path.glob("out*"))


@needs_caps
@pytest.mark.parametrize("name", CLAIMS)
def test_a_small_file_that_claims_a_huge_array(name, tmp_path):
    status, errors = capped(tmp_path, claim, name)
    assert status == 2, errors
    assert re.fullmatch(r"gridwave: .+\n", errors)
    assert "out of memory" not in errors  # it is refused before the memory is asked for


def test_more_workers_than_the_limit_are_as_many_as_the_limit():
    workers = TABLE["grid.options.MAX_WORKERS"] + 1
    assert gridwave.distance(ones(600, 600), [0, 0], workers=workers)[-1, -1] == 1198
    assert gridwave.travel_time(ones(600, 600), [0, 0], workers=workers)[-1, -1] == 1198
