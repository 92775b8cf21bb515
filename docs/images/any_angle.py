"""Draw the picture of docs/any-angle.md: python -m docs.images.any_angle"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from gridwave import Map

SOURCE, GOAL = (130, 90), (32, 292)
WALLS = np.s_[55:150, 150:160], np.s_[20:75, 215:245], np.s_[165:180, 190:280], np.s_[45:60, 40:85]

if __name__ == "__main__":
    passable = np.ones((220, 320), bool)
    for wall in WALLS:
        passable[wall] = False
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    for axes, any_angle in zip(figure.subplots(1, 2), (False, True), strict=True):
        field = Map(passable, connectivity=2, any_angle=any_angle).spread(SOURCE)
        route = field.route(GOAL)
        axes.contourf(np.ma.masked_invalid(field.times), np.arange(0, 301, 20), cmap="YlGnBu")
        axes.imshow(np.ma.masked_array(passable, passable), cmap="gray", vmin=0, vmax=1, zorder=2)
        axes.plot(*route.points.T[::-1], color="#d7301f", marker="o", markevery=[0, -1], zorder=3)
        axes.set_title(
            f"{'At any angle' if any_angle else 'On the grid, with all neighbours'}: {route.length:.1f}"
        )
        axes.set_axis_off()
    figure.savefig(Path(__file__).with_name("any-angle.png"), dpi=100)
