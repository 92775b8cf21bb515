from gridwave.waves.hierarchy._hierarchy import Hierarchy

class Query:
    def __init__(self, hierarchy: Hierarchy) -> None: ...
