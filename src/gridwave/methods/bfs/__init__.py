"""Bit-parallel breadth-first search, up to 64 cells at a time. `fields` and `descent` are the ways in.

A *tile* is 64 cells in one word: 8x8, 4x4x4, or otherwise as near to a cube as the grid allows. A *patch* is
a tile with some of its cells, and the *front* is a list of patches. A step has two halves. It *spreads* the
front, shifting each patch one cell every way and offering the cells to the tile that they land in. Then it
*claims* those that were open, which become the new front.

A cell is claimed once, in the step after its first neighbour, so its step is its distance. A tile is visited
only for a cell in the front, so time is linear in the cells on every shape. Beyond the mask and the result,
memory is the front and three words a tile; four if tiles are linked by tables, and six for bottom-up steps.
"""
