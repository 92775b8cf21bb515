from libc.stdint cimport int64_t

from gridwave.methods.bfs._tiled cimport Bitmap
from gridwave.methods.bfs._spread cimport Fence
from gridwave.methods.bfs._tiling cimport Patch


cdef void spread_listed(const Bitmap *bitmap, const Patch *front, int64_t count, Fence *to) noexcept nogil
