"""Bit-parallel breadth-first search, up to 64 cells at a time. `fields` and `descent` are the ways in.

A *tile* is 64 cells in one word: 8x8, 4x4x4, or otherwise as near to a cube as the grid allows. A *patch* is
a tile with some of its cells, and the *front* is a list of patches. A step has two halves. It *spreads* the
front, shifting each patch one cell every way and offering the cells to the tile that they land in. Then it
*claims* those that were open, which become the new front. Here a patch is shifted to the right:

    . . . x | . . . .          . . . . | x . . .       Most cells stay in their tile, by one shift of the
    . . x . | . . . .    ->    . . . x | . . . .       word. Those in the last column go to the next tile,
    . x . . | . . . .          . . x . | . . . .       by a mask and another shift.

A mask, a shift and the tile that it leads to make a *link*. Most tilings look their links up in tables. A
*walled* tiling needs none: it pads each row with blocked cells, and the grid with blocked *guard* tiles, so
that every tile has the same links. A *band* is all the tiles with one first coordinate.

A cell is claimed once, in the step after its first neighbour, so its step is its distance. A tile is visited
only for a cell in the front, so time is linear in the cells on every shape. Beyond the mask and the result,
memory is the front and three words a tile; four if tiles are linked by tables, and six for bottom-up steps.

Read `_tiling` and `_tiled` for the data, `_spread` and `_front` for one step, and `_steps` for the main loop.
`_slabs` takes a step on several threads, `_bottom_up` takes a dense one, and `_recorder` writes the result.
"""
