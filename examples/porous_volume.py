"""Write rock.tif: a compressed stack of overlapping round grains, with 255 for grain and 0 for pore."""

import random

import numpy as np
import tifffile

SIDE, RADIUS, GRAINS = 160, 7, 6000

if __name__ == "__main__":
    rng = random.Random(1)
    z, y, x = np.ogrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1]
    grain = z**2 + y**2 + x**2 <= RADIUS**2
    width = len(grain)
    solid = np.zeros((SIDE + 2 * width,) * 3, bool)  # with a margin, so that the faces are like the inside
    for _ in range(GRAINS):
        corner = [int(rng.random() * (SIDE + width)) for _ in range(3)]
        solid[tuple(slice(start, start + width) for start in corner)] |= grain
    rock = solid[width:-width, width:-width, width:-width] * np.uint8(255)
    voxels = {"axes": "ZYX", "spacing": 2.5, "unit": "um"}
    tifffile.imwrite(
        "rock.tif", rock, imagej=True, resolution=(0.4, 0.4), metadata=voxels, compression="zlib"
    )
