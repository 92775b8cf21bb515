"""How a swarm lies in memory.

A cell is one 64-bit word, with the highest bits on the left:

    | stamp: the clock when its scent was laid | owner: that agent's index | edges: 4 bits |

The last field says which edges of a plane the cell lies on. Scent is never wiped: it has faded once its
stamp is old enough, so a step touches only the cells around the living agents. A cell that was never
scented has stamp 0. A wall is INT64_MAX: a stamp that never fades, and an owner that is no agent.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t


cdef enum:
    EDGE_BITS = 4
    EDGES = 15
    AHEAD = 16  # how many agents early to ask the cache for a cell

cdef struct Agent:
    int64_t cell
    uint32_t index
    uint8_t facing
    uint8_t edges  # those of its cell

cdef struct Departure:
    int64_t time
    int64_t place  # cell * directions + facing
    uint32_t loser
    uint32_t winner
