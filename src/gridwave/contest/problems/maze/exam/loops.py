"""The orders in which learners' loops go through the stacks. A program that stops early depends on them.

A table of stacks has a row for each stack and a column for each layer, which holds 4 * plate + turns.
"""

from functools import cache
from itertools import permutations, product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Stacks: TypeAlias = NDArray[np.uint8]

PLATES, TURNS = 5, 4


@cache
def _parts(first_fastest: bool) -> tuple[Stacks, Stacks]:
    """The orders, times 4, with shape (120, 1, 5), and the choices of turns, with shape (1024, 5)."""
    orders = np.array(list(permutations(range(PLATES))), np.uint8)
    turns = np.array(list(product(range(TURNS), repeat=PLATES)), np.uint8)
    return orders[:, None] * np.uint8(TURNS), turns[:, ::-1] if first_fastest else turns


@cache
def turning_layers(first_fastest: bool = False) -> Stacks:
    """For each order, each way to turn the layers."""
    orders, turns = _parts(first_fastest)
    return _table(orders + turns)


@cache
def turning_plates(first_fastest: bool, turns_outside: bool) -> Stacks:
    """For each order, each way to turn the plates of the input; or those two loops the other way round."""
    orders, turns = _parts(first_fastest)
    by_turns = turns[:, orders[:, 0] // TURNS] + orders[:, 0]
    return _table(by_turns if turns_outside else by_turns.swapaxes(0, 1))


@cache
def layer_by_layer() -> Stacks:
    """A recursion that chooses a plate and its turns for one layer, and then goes on to the next."""
    stacks = turning_layers()
    return stacks[np.lexsort(stacks.T[::-1])]


@cache
def input_order() -> Stacks:
    return turning_layers()[: TURNS**PLATES]


@cache
def unturned_layer(layer: int) -> Stacks:
    stacks = turning_layers()
    return _table(stacks[stacks[:, layer] % TURNS == 0])


@cache
def unturned_first_plate() -> Stacks:
    stacks = turning_layers()
    return _table(stacks[(stacks == 0).any(axis=1)])


def _table(stacks: Stacks) -> Stacks:
    return np.ascontiguousarray(stacks.reshape(-1, PLATES))
