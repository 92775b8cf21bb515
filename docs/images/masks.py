"""Redraw the pictures of the guides, from what their own examples write: python -m docs.images.masks"""

import contextlib
import shutil
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import gridwave
from gridwave.formats.painting import paint_field, paint_labels
from tests.test_docs import ROOT, run_page

IMAGES = Path(__file__).resolve().parent
GAP = 12


def side_by_side(name: str, *panels: Image.Image) -> None:
    """Each at the height of the first."""
    height = panels[0].height
    widths = [round(panel.width * height / panel.height) for panel in panels]
    sheet = Image.new("RGB", (sum(widths) + GAP * (len(panels) - 1), height), "white")
    for place, (panel, width) in enumerate(zip(panels, widths, strict=True)):
        sheet.paste(
            panel.resize((width, height), Image.Resampling.NEAREST), (sum(widths[:place]) + GAP * place, 0)
        )
    sheet.save(IMAGES / name, optimize=True)


def catchments() -> Image.Image:
    land, clinics = gridwave.read("hills.tif").values, gridwave.read("clinic.tif").values
    return Image.fromarray(paint_labels(np.ma.filled(clinics, 0), ~np.ma.getmaskarray(land)))


def rock_section() -> Image.Image:
    """A cut along the flow, with the lengths from its top face."""
    rock, lengths = gridwave.read("rock.tif").values[:, 80], np.load("lengths.npy")[:, 80]
    return Image.fromarray(paint_field(lengths, rock == 0, lengths[np.isfinite(lengths)].max()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(ROOT / "examples", "examples")
        for page in ("masks", "terrain", "robots", "scans"):
            run_page(ROOT / "docs" / f"{page}.md")
        side_by_side("maze-picture.png", Image.open("solved.png"), Image.open("steps.png"))
        side_by_side("terrain.png", Image.open("seconds.png"), catchments(), Image.open("walk.png"))
        side_by_side("robot.png", Image.open("tight.png"), Image.open("route.png"))
        side_by_side("scans.png", Image.open("vessel.png"), rock_section())
