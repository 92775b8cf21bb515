"""The best order and turns of a set of plates, and a count of all the others.

A *board* is a set of one layer's cells, a bit for each, and a *pose* is a picture that a plate shows as it
turns. A *detour* is a move away from the exit. A walk's length depends only on how many detours it makes.
A *knot* is a run of layers that a walk enters once and leaves once, and ties together by climbing. From the
side, with the top layer first:

    layer 1    S > v . . . .       a knot of one layer
    layer 2    . . v . > > v   }   a knot of two, which the climb ^ ties together
    layer 3    . . > > ^ . v   }
    layer 4    . . . . . . E       a knot of one layer

Between knots only the set of plates used matters, so only knots are enumerated. PROOFS.md proves each rule.
"""

from gridwave.stacks.best import SearchTimeout, Stack, best_stack
from gridwave.stacks.survey import survey_stacks

__all__ = ["SearchTimeout", "Stack", "best_stack", "survey_stacks"]
