"""Travel times on planes and in volumes, one cache-sized tile at a time.

_wave.pyx orders the tiles, and says why the result is exact. visit.h sweeps the rows of one tile: read.h
copies a row into the window, relax.h offers its times to the rows around it by the arithmetic of offers.h,
and write.h stores the gains. Only lanes.h knows one processor from another.
"""
