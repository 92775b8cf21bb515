import numpy as np
from numpy.typing import NDArray

from gridwave.methods._graph import Graph
from gridwave.methods.landmarks.potentials import Potentials

class LandmarkTable:
    def __init__(self, graph: Graph, is_directed: bool) -> None: ...
    @property
    def regions(self) -> NDArray[np.int32]: ...
    def set_potentials(self, potentials: Potentials) -> None: ...
