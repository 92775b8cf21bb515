"""Travel times on planes and in volumes, by vector sweeps over one cache-sized tile at a time.

_wave.pyx chooses the tiles, and says why the result is exact. visit.h does the work on one of them.
"""
