"""Travel times at any angle on grids of up to four axes, by fast marching on the corners of the cells.

mesh.py lays a terrain out as a mesh of vertices, whose terms _mesh.pxd explains. Then wave.py runs these:

1. _seeds.pyx starts the wave. _march.pyx orders the tiles, and _turn.pyx the vertices of one tile.
2. _upwind.pyx chooses the face by which a way reaches a vertex, and _faces.pyx finds the time across it.
   _steiner.pxd helps near a jump of cost, and _in_sight.pxd fills a tile that sees the source.
3. _centres.pyx finds each cell's time from its corners, and _grid_bound.pyx holds it to the grid's.
4. For a route, _trace.pyx searches back through the field, and _taut.pyx pulls that way taut.

nearby.py marches for one route in a small window, and window.py for one block of a large grid.

A *site* is a vertex that is being worked on, and a *ground* is those of its cells among which the cost does
not jump. A way's *origin* is the source that it starts from. A vertex's *key* is its place in the queue.
"""
