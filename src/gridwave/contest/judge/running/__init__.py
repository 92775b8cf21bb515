"""Running programs within limits. `system` is the one module that differs from system to system."""

import sys

if sys.platform == "win32":
    from gridwave.contest.judge.running import windows as system
else:
    from gridwave.contest.judge.running import posix as system

__all__ = ["system"]
