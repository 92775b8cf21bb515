from gridwave.grid.options import Progress
from gridwave.methods.fast_marching.wave import Field, Plan, Starts

def fill(
    plan: Plan,
    starts: Starts,
    field: Field,
    limit: float,
    horizon: float,
    goal: int,
    workers: int,
    progress: Progress | None,
) -> bool: ...
