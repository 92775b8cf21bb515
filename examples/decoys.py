"""Hide the solution of a puzzle of plates, by opening every further cell that keeps the solution unique."""

import numpy as np

from gridwave import survey_stacks

PICTURES = ["#### #... #### ####", "#### ###. ###. ###.", "..## #.## #### ####"]
UNIQUE = 2  # a survey counts each solution twice, forwards and backwards


def solutions(plates: np.ndarray) -> int:
    return sum(count for length, count in survey_stacks(plates).items() if length is not None)


plates = np.array([[[cell == "." for cell in row] for row in picture.split()] for picture in PICTURES])
for cell in map(tuple, np.argwhere(~plates)):
    plates[cell] = True
    plates[cell] = solutions(plates) == UNIQUE

for rows in zip(*plates, strict=True):
    print(*("".join("." if cell else "#" for cell in row) for row in rows), sep="   ")
