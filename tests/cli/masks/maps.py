"""Files with a place in the world, written by their formats' own libraries."""

import csv
from pathlib import Path

import rasterio


def geotiff(path, values, crs="EPSG:32633", transform=(30, 0, 500_000, 0, -30, 4_000_000), **options):
    height, width = values.shape
    place = {"crs": crs, "transform": rasterio.Affine(*transform)}
    with rasterio.open(path, "w", "GTiff", width, height, 1, dtype=values.dtype, **place, **options) as file:
        file.write(values, 1)


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))
