"""Tell the user when only walls that touch at a corner keep the wave out."""

import numpy as np

from gridwave import Map, Raster
from gridwave.cli.masks.job import Job
from gridwave.errors import notify


def with_diagonals(ground: Map, job: Job) -> Map | None:
    """The same cells, joined also where they touch at a corner. None if the user chose that, or a limit."""
    flags, ndim = job.flags, len(ground.shape)
    is_chosen = flags.connectivity or flags.cut_corners is False or flags.moves in ("knight", "hex")
    if is_chosen or flags.within_labels or flags.limit is not None or ndim not in (2, 3):
        return None
    cells = Raster(ground.passable, ground.geometry)
    if job.has_characters():  # They may name the places, and no row holds a line's end.
        characters = np.where(ground.passable, job.grid.values[:, :], "\n")
        cells = Raster(characters, ground.geometry).passable(wall="\n")
    return Map(cells, connectivity=ndim, periodic=job.periodic(), spacing=job.spacing, steps=True, copy=False)


def note_corners(ground: Map, job: Job, what: str) -> None:
    flags = f"--connectivity {len(ground.shape)}" + " --any-angle" * (ground.method == "any-angle")
    flags += ", in place of --moves," * bool(job.flags.moves)
    notify(f"{what} cut off only by walls that touch at a corner: {flags} passes between them")
