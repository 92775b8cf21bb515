"""5373, Rubik's cube.

Turn the faces of a solved cube, and print the colours of its top, with the row at the back first.

Input: the number of tests. Each has n, and a line of n turns such as F+ or U-.
A + is clockwise for someone who looks at that face.

The stickers of a face are numbered 0 to 8, row by row, as they lie in this net:

      U
    L F R B
      D
"""

import os

COLOURS = {"U": "w", "D": "y", "F": "r", "B": "o", "L": "g", "R": "b"}
NET = [".U..", "LFRB", ".D.."]

# The twelve stickers that touch each face, and the eight on its own rim, both in clockwise order.
AROUND = {
    "U": "B2 B1 B0 R2 R1 R0 F2 F1 F0 L2 L1 L0",
    "D": "F6 F7 F8 R6 R7 R8 B6 B7 B8 L6 L7 L8",
    "F": "U6 U7 U8 R0 R3 R6 D2 D1 D0 L8 L5 L2",
    "B": "U2 U1 U0 L0 L3 L6 D6 D7 D8 R8 R5 R2",
    "L": "U0 U3 U6 F0 F3 F6 D0 D3 D6 B8 B5 B2",
    "R": "U8 U5 U2 B0 B3 B6 D8 D5 D2 F8 F5 F2",
}
RIM = "01258763"

Cube = dict[str, str]  # the colour of each sticker


def solved() -> Cube:
    return {f"{face}{i}": colour for face, colour in COLOURS.items() for i in range(9)}


def shift(cube: Cube, ring: list[str], places: int) -> None:
    colours = [cube[sticker] for sticker in ring]
    for i, colour in enumerate(colours):
        cube[ring[(i + places) % len(ring)]] = colour


def turn(cube: Cube, face: str, sign: str) -> None:
    way = 1 if sign == "+" else -1
    shift(cube, AROUND[face].split(), 3 * way)
    shift(cube, [face + i for i in RIM], 2 * way)


def show(step: int, cube: Cube) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for faces in NET:
            for r in range(3):
                print(*(cube.get(f"{face}{3 * r + c}", ".") for face in faces for c in range(3)))


def main() -> None:
    step = 0
    show(step, solved())
    for _ in range(int(input())):
        input()
        cube = solved()
        for move in input().split():
            turn(cube, move[0], move[1])
            step += 1
            show(step, cube)
        for r in range(3):
            print("".join(cube[f"U{3 * r + c}"] for c in range(3)))


if __name__ == "__main__":
    main()
