"""Good inputs of each kind, from which the fuzzer starts."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nibabel
import numpy as np
import tifffile
import zarr
from PIL import Image

import gridwave.blocks
from gridwave.contest.problems import NAMES, find

GRID = np.array([[1, 1, 1, 0], [0, 0, 1, 0], [1, 1, 1, 1]], np.uint8)
STEPS_PUZZLE = find("tomato").read(find("tomato").example)


def problems() -> Iterator[bytes]:
    """The first byte chooses the problem."""
    for number, name in enumerate(NAMES):
        text = find(name).example
        for saved in (text.encode(), f"예제\r\n{text}".encode("cp949"), text.encode("utf-16")):
            yield bytes([number]) + saved
    yield b"\0" + b"3 2\n100\n0-10\n"


def tables() -> Iterator[bytes]:
    for gap in ("", " ", ",", ";", "\t"):
        yield "".join(gap.join(map(str, row)) + "\n" for row in GRID).encode()
    yield b",0,1\n0,1,0\n1,1,1\n"
    yield b'"V1" "V2"\n"1" TRUE FALSE\n"2" TRUE TRUE\n'
    yield b'# costs\nTitle\n"0,5","0"\n"0,5","5e-1"\n'
    yield b"3 4\n#S.#\n#. E\n####\n"
    yield b"Maze\n# . S\n. . #\n"
    yield "1 0\r\n1 1\r\n".encode("utf-16")


def maps() -> Iterator[bytes]:
    yield b"type octile\nheight 2\nwidth 4\nmap\n.G@T\nS..W\n"
    yield b"voxel 3 4 2\n1 1 1\n2 3 0\n"


def esri_grids() -> Iterator[bytes]:
    yield b"ncols 3\nnrows 2\nxllcorner 1.5\nyllcorner -2\ncellsize 30\nNODATA_value -9\n1 0 -9\n1 1 1\n"
    yield b"NROWS 1\r\nNCOLS 2\r\nXLLCENTER 0\r\nYLLCENTER 0\r\nDX 0,5\r\nDY 2\r\n0,25 1e3\r\n"


def robot_maps() -> Iterator[bytes]:
    yield b"image: a.png\nmode: scale\nresolution: 0.5\norigin: [-7, 2, 0.5]\nnegate: 0\nfree_thresh: 0.25\n"
    yield b"image: 'a.png'\nresolution: 1\norigin:\n- 0\n- 0\n- 0\nnegate: true\nfree_thresh: 0.5\n"


def nifti_files() -> Iterator[bytes]:
    for kind in (nibabel.Nifti1Image, nibabel.Nifti2Image):
        image = kind(GRID / 3, np.diag([2, 3, 4, 1]), dtype=np.int16)
        image.set_qform(np.eye(4), 1)
        yield image.to_bytes()


def nrrd_files() -> Iterator[bytes]:
    start = b"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 4 3 1\nkinds: space space time\n"
    space = b'space: RAS\nspace directions: (1,0,0) (0,2,1) none\nspace units: "um" "um" "um"\n'
    yield start + space + b"space origin: (1,2,3)\nencoding: raw\ndata file: %d.raw 1 1 1\n"
    yield start + b"spacings: 1 2 3\naxis mins: 0 1 2\nencoding: ascii\n\n" + b"1 " * 12
    yield start + b"encoding: gzip\nline skip: 0\nbyte skip: -1\n\n" + gzip.compress(bytes(13), mtime=0)


def metaimages() -> Iterator[bytes]:
    start = b"NDims = 2\nDimSize = 4 3\nElementType = MET_UCHAR\nElementSpacing = 1 2\nOffset = 0 1\n"
    yield start + b"TransformMatrix = 0 1 1 0\nDistanceUnits = um\nElementDataFile = LIST\n1.raw\n"
    yield (
        start + b"CompressedData = True\nHeaderSize = 0\nElementDataFile = LOCAL\n" + zlib.compress(bytes(12))
    )


def point_tables() -> Iterator[bytes]:
    """The first byte says whether they are in the world."""
    yield b"\1x,y,label\n500015,4099985,2\n500045.5,4099955,7\n"
    yield b'\1Clinics\nName;Lat;Lon;label\n"a;b";37,0458;15,0005;north\n'
    yield b"\0# cells\n0 1 3\n2 2 4\n"
    yield b"\0row\tcolumn\n0\t1\n"
    yield b"\0,0,1\n0,1.0,2.0\n"
    yield b"\0index,axis-0,axis-1\n0,1.2,2.0\n"
    yield b"\0 ,Area,X,Y,Slice\n1,4,1.5,2.5,1\n"
    yield b"\0# CoordinateSystem = RAS\n# columns = id,x,y,z,label\na,-500015,-4099985,0,tip\n"
    yield b'\0WKT,name\n"LINESTRING (500015 4099985,500075 4099925)",road\n'


def point_features() -> Iterator[bytes]:
    point = {"type": "Point", "coordinates": [15.0005, 37.0458]}
    features = [{"type": "Feature", "properties": {"label": 3}, "geometry": point}]
    yield json.dumps({"type": "FeatureCollection", "features": features}).encode()
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}
    yield json.dumps({"type": "MultiPoint", "coordinates": [[500015, 4099985]], "crs": crs}).encode()
    ring = [[15.0002, 37.0461], [15.001, 37.0461], [15.001, 37.0455], [15.0002, 37.0461]]
    yield json.dumps({"type": "Polygon", "coordinates": [ring]}).encode()
    points = [{"label": "tip", "position": [500015, 4099985, 0], "positionStatus": "defined"}]
    markup = {"type": "Fiducial", "coordinateSystem": "LPS", "coordinateUnits": "m", "controlPoints": points}
    yield json.dumps({"markups": [markup]}).encode()


def scenarios() -> Iterator[bytes]:
    yield b"version 1\n0\tflat.map\t4\t2\t0\t0\t2\t1\t2.41421356\n1 flat.map 4 2 0 1 2 1 2.00\n"
    yield b"version 1\nvoxel.map\n0 0 0 2 0 0 2.0 1.0\n"


def arrays() -> Iterator[bytes]:
    for array, version in ((GRID, 1), (GRID.T.astype(">f4"), 2), (np.stack([GRID, GRID]) > 0, 3)):
        file = io.BytesIO()
        np.lib.format.write_array(file, array, (version, 0))
        yield file.getvalue()


def pictures() -> Iterator[bytes]:
    modes = {"PNG": ("1", "L", "P", "RGBA"), "BMP": ("1", "P", "RGB"), "GIF": ("P",), "JPEG": ("L", "RGB")}
    for kind in modes:
        for mode in modes[kind]:
            file = io.BytesIO()
            Image.fromarray(GRID * 255).convert(mode).save(file, kind)
            yield file.getvalue()


def tiffs() -> Iterator[bytes]:
    stack = np.stack([GRID] * 2)
    ways: list[tuple[Any, dict[str, Any]]] = [
        (GRID, {}),
        (GRID > 0, {"metadata": None, "rowsperstrip": 1}),
        (stack, {"imagej": True, "metadata": {"axes": "ZYX", "unit": "um", "spacing": 2, "xorigin": 1}}),
        (GRID, {"ome": True, "metadata": {"PhysicalSizeX": 0.5, "PhysicalSizeY": 2}}),
        (
            GRID,
            {"extratags": [(33550, "d", 3, (30, 30, 0)), (33922, "d", 6, (0,) * 6), (42113, "s", 0, "0")]},
        ),
        (stack, {"ome": True, "compression": "zlib", "metadata": {"axes": "ZYX"}}),
        (stack, {"bigtiff": True, "byteorder": ">", "tile": (16, 16), "compression": "lzw"}),
        (np.dstack([GRID] * 3), {"photometric": "rgb", "metadata": None}),
        (GRID, {"photometric": "palette", "colormap": np.tile(np.arange(256, dtype=np.uint16), (3, 1))}),
    ]
    for array, options in ways:
        file = io.BytesIO()
        tifffile.imwrite(file, array, **{"photometric": "minisblack", **options})
        yield file.getvalue()


def slice_names() -> Iterator[bytes]:
    yield b"scan_1\nscan_2\nscan_10"
    yield b"t0 z01\nt0 z02\nt0 z04"
    yield b"bottom\ntop"


def options() -> Iterator[bytes]:
    """A command, and then a flag a line. The targets supply the files."""
    yield b"distance\nsource=0,0\nconnectivity=2\nperiodic=0,1\nlimit=3\npassable=1\nworkers=2"
    yield b"distance\nsource-face=0:last\nspacing=2.5, 1\nthreshold=0.5\nperiodic=all"
    yield b"distance raw\nsource=(0, 1)\nshape=3x4\ndtype=uint8"
    yield b"distance png\nsource=[0 1]\npassable=#ffffff\npassable=black\npassable=7"
    yield b"distance tif\nsource=0,0\ntime=1\nchannel=0"
    yield b"path\nstart=0,0\ngoal=2,0\nspacing=1,2\nlimit=99\nconnectivity=2"
    yield b"solve maze\nside=5\nlayers=5\ntimeout=10"
    yield b"solve 19237\nfate\nuntil=100"


def steps() -> Iterator[bytes]:
    text = "".join(STEPS_PUZZLE.steps())
    yield text.encode()
    yield text.replace("0", "1").replace("\n", "\r\n").encode() + b"4\n"


def stores() -> Iterator[bytes]:
    """A JSON object that holds the metadata files of a store by their names."""
    axes = [{"name": "t", "type": "time"}, {"name": "y", "type": "space"}, {"name": "x"}]
    steps = [{"type": "scale", "scale": [1, 2, 0.5]}, {"type": "translation", "translation": [0, 1, 1]}]
    image = {"multiscales": [{"axes": axes, "datasets": [{"path": "0", "coordinateTransformations": steps}]}]}
    for version, attributes in ((2, image), (3, {"ome": image}), (3, {})):
        with TemporaryDirectory() as folder:
            group = zarr.create_group(folder, zarr_format=version, attributes=attributes)
            names = {"dimension_names": ["c", "y", "x"]} if version == 3 else {}
            group.create_array("0", shape=(1, 3, 4), chunks=(1, 2, 2), dtype="u1", fill_value=1, **names)
            files = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*z*")}
            yield json.dumps({name: json.loads(path.read_bytes()) for name, path in files.items()}).encode()


def fields() -> Iterator[bytes]:
    """The zarr.json of a field of `GRID`, finished and not."""
    with TemporaryDirectory() as folder:
        gridwave.blocks.distance(GRID, [0, 0], folder)
        metadata = Path(folder, "zarr.json").read_bytes()
    yield metadata
    yield metadata.replace(b'"complete": true', b'"complete": false')


def sources() -> Iterator[bytes]:
    text = "/* public class No */ // public class Nor\npublic final class Yes { }"
    yield text.encode()
    yield text.encode("utf-16")


def contest_inputs() -> Iterator[bytes]:
    yield b"2 3\n010\n1a0\n"
    yield b"2\n3\n-1 20 300\n1\n7\n0 0\n"


def folder_metadata() -> Iterator[bytes]:
    yield b"timeLimitMs: 500\nmemoryLimitMb: 12.5\noutputOnly: false\ncodes:\n  correct.cpp: cpp17\n"
