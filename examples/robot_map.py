"""Write office.yaml and office.pgm: a map of 16 x 10 metres, as a ROS robot saves it."""

from pathlib import Path

import numpy as np
from PIL import Image

FREE, UNKNOWN, OCCUPIED = 254, 205, 0

DESCRIPTION = """image: office.pgm
resolution: 0.05
origin: [-8.0, -5.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""

if __name__ == "__main__":
    grey = np.full((200, 320), UNKNOWN, np.uint8)
    grey[6:-6, 6:-6] = OCCUPIED
    grey[9:-9, 9:-9] = FREE
    grey[6:-6, 110:113] = grey[6:-6, 215:218] = OCCUPIED  # walls
    grey[30:54, 110:113] = grey[120:144, 215:218] = FREE  # doors
    grey[150:158, 110:113] = FREE  # a gap too narrow for the robot
    grey[60:120, 40:70] = grey[70:100, 145:190] = grey[60:110, 250:275] = OCCUPIED  # desks
    Image.fromarray(grey).save("office.pgm")
    Path("office.yaml").write_text(DESCRIPTION)
