"""Write vessel.nii.gz: a tube of radius 3 mm that winds through slices thicker than their pixels."""

import numpy as np

import gridwave

SHAPE, RADIUS = (60, 110, 110), 3

if __name__ == "__main__":
    place = gridwave.Geometry([[0, 0, 0.5, -27], [0, 0.5, 0, -27], [1.5, 0, 0, 0], [0, 0, 0, 1]], unit="mm")
    vessel = np.zeros(SHAPE, np.uint8)
    around = np.argwhere(np.ones((7, 15, 15))) - (3, 7, 7)
    for turn in np.linspace(0, 1, 400):
        centre = 20 * np.cos(3 * np.pi * turn), 20 * np.sin(3 * np.pi * turn), 6 + 75 * turn
        cells = place.cell(centre) + around
        vessel[*cells[np.linalg.norm(place.point(cells) - centre, axis=1) <= RADIUS].T] = 1
    gridwave.write("vessel.nii.gz", vessel, place)
