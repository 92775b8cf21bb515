"""Do the main jobs with the gridwave that this Python has installed, in an empty folder.

    python scripts/main_jobs.py [EXTRA...]

The jobs of the extras that are named must work, and those of the others must name their extra.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

GRIDWAVE = Path(sysconfig.get_path("scripts"), "gridwave")
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"LANGUAGE": "en"}

FILES = {
    "tomato.txt": "4 1\n1 0 0 0\n",
    "lazy.py": "print(0)\n",
    "grid.txt": "1 1 1\n0 0 1\n1 1 1\n",
    "road.csv": 'wkt\n"LINESTRING (15 2, 25 8)"\n',
    "grid.asc": "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 1 1\n",
    "grid.prj": 'LOCAL_CS["site",UNIT["metre",1]]',
    "map.pgm": "P2 3 1 255 254 254 254\n",
    "map.yaml": "image: map.pgm\nresolution: 0.5\norigin: [0, 0, 0]\nnegate: 0\n"
    "occupied_thresh: 0.65\nfree_thresh: 0.2\n",
}
FIELD = "distance grid.txt --source 0,0"

# Each job is a command, its status, and something that it prints.
CORE = [
    ("--version", 0, "gridwave "),
    ("solve tomato tomato.txt", 0, "3\n"),
    ("solve --help --lang ko", 0, "문제"),
    ("check tomato lazy.py", 1, "WA"),
    ("check 21610 lazy.py --budget 1", 1, "WA"),
    ("mark tomato lazy.py -o marks.csv --budget 1", 0, "WA"),
    *((f"view {problem} --example -o page.html", 0, "") for problem in ("hyper-tomato", "maze", "shark")),
    (f"{FIELD} -o field.npy", 0, "6 steps"),
    ("path grid.txt --start 0,0 --goal 2,0 --any-angle", 0, "4.16227766"),
    (
        "path grid.txt --start 0,0 --goal 2,0 --any-angle --cost grid.txt --wall 0 --goal 0,2",
        0,
        "cost      2\n",
    ),
]
EXTRAS = {
    "images": [
        (f"{FIELD} -o field.png -o field.tif", 0, "6 steps"),
        ("path field.tif --threshold 0 --start 0,0 --goal 2,0", 0, "6 steps"),
        ("path map.yaml --world --start 0.2,0.2 --goal 1.2,0.2 --clearance 0.1", 0, "length    1 m"),
    ],
    "geo": [
        ("distance grid.asc --world --source 5,5 -o placed.tif", 0, "length 20"),
        ("path placed.tif --threshold 0 --world --start 5,5 --goal 15,5", 0, "length    10"),
        ("path grid.asc --world --start 5,5 --goal-points road.csv", 0, "length    10"),
        ("distance grid.asc --world --source 5,5 --isochrones near.gpkg --bands 15", 0, "length 20"),
    ],
    "scans": [
        (f"{FIELD} -o field.nii.gz -o field.nrrd", 0, "6 steps"),
        ("path field.nii.gz --threshold 0 --steps --start 0,0 --goal 2,0", 0, "6 steps"),
        ("path field.nrrd --threshold 0 --start 0,0 --goal 2,0", 0, "6 steps"),
    ],
    "dask": [
        (f"{FIELD} --spacing 2 --connectivity 1 --chunks 2 -o field.zarr", 0, "length 12"),
        ("distance field.zarr --threshold 0 --source 0,0 -o field.ome.zarr", 0, "cells"),
    ],
}


def do(folder: str, line: str, status: int, prints: str) -> None:
    done = subprocess.run(
        [GRIDWAVE, *line.split()],
        cwd=folder,
        env=CLEAN | {"PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if done.returncode != status or prints not in done.stdout or "Traceback" in done.stdout:
        sys.exit(
            f"gridwave {line}\nexpected {status} and {prints!r}, found {done.returncode}:\n{done.stdout}"
        )


if __name__ == "__main__":
    extras = {*sys.argv[1:], *["images"] * ("geo" in sys.argv)}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        for job in CORE:
            do(folder, *job)
        if "<script" not in Path(folder, "page.html").read_text(encoding="utf-8"):
            sys.exit("the replay's page has no script")
        for extra, jobs in EXTRAS.items():
            for job in jobs if extra in extras else [(jobs[0][0], 2, f"[{extra}]")]:
                do(folder, *job)
