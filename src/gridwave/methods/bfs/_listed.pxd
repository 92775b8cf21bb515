from libc.stdint cimport int64_t

from gridwave.methods.bfs._tiled cimport Ground
from gridwave.methods.bfs._spread cimport Fence
from gridwave.methods.bfs._tiling cimport Patch


cdef void spread_listed(const Ground *ground, const Patch *front, int64_t count, Fence *to) noexcept nogil
