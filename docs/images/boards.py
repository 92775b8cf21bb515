"""Redraw the picture of the guide to boards, from its own examples: python -m docs.images.boards"""

import contextlib
import tempfile

import numpy as np
from PIL import Image

import gridwave
from docs.images.masks import side_by_side
from gridwave.formats.painting import PATH, paint_field, paint_mask
from tests.test_docs import ROOT, run_page

SIDE = 150  # of the first panel, in pixels

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        names = run_page(ROOT / "docs" / "boards.md")
    board = np.ones((15, 15), bool)
    steps = gridwave.distance(board, (7, 7), moves="knight")
    knight = Image.fromarray(paint_field(steps, board, steps.max()))
    panels = [knight.resize((SIDE, SIDE), Image.Resampling.NEAREST)]
    for route in names["breaking"].route((1, 4, 10)), names["turning"]:
        pixels, cells = paint_mask(~names["wall"]), tuple(route.cells.T[1:])
        pixels[cells] = np.where(names["wall"][cells][:, None], np.divide(PATH, 2), PATH)
        panels.append(Image.fromarray(np.pad(pixels, ((1, 1), (1, 1), (0, 0)))))
    side_by_side("boards.png", *panels)
