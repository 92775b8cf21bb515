"""Travel times on planes and in volumes, by vector sweeps over one cache-sized tile at a time.

choice.py says which grids they suit. _wave.pyx orders the tiles, and says why the result is exact.
visit.h does the work on one tile: read.h copies its window, sweep.h settles it with the arithmetic of
offers.h and slopes.h, and write.h stores the gains. Only lanes.h knows one processor from another.
"""
