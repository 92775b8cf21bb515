from gridwave.methods.hierarchy._hierarchy import Hierarchy

class Query:
    def __init__(self, hierarchy: Hierarchy) -> None: ...
