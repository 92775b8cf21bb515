from gridwave.grid._lattice import Lattice
from gridwave.methods.terrain import Terrain

def has_jumps(terrain: Terrain, gates: Lattice, workers: int) -> bool: ...
