"""How much memory is free, so that work that would not fit is refused before it starts."""

import re
from contextlib import suppress
from pathlib import Path

from gridwave.errors import InputError

_ALWAYS_FITS = 1 << 24  # not worth asking the system about

# The files that hold a container's limit, its use, and its statistics, in the two versions of cgroups.
_CGROUPS = (
    ("/sys/fs/cgroup", "memory.max", "memory.current"),
    ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes"),
)


def require_memory(need: int, work: str, advice: str = "") -> None:
    if need > _ALWAYS_FITS and need > (free := free_memory()):
        raise InputError(
            f"{work} needs about {_in_units(need)} of memory, and {_in_units(free)} is free{advice}"
        )


def free_memory() -> int:
    """The least of what the machine, `ulimit -v` and the container have left. psutil knows no container."""
    import psutil

    bounds = [psutil.virtual_memory().available]
    if psutil.LINUX and (most := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        bounds.append(most - psutil.Process().memory_info().vms)
    for folder, limit, used in _CGROUPS:
        with suppress(OSError, ValueError):
            cache = sum(_figure(f"{folder}/memory.stat", f"{state}_file") for state in ("active", "inactive"))
            bounds.append(_figure(f"{folder}/{limit}") - _figure(f"{folder}/{used}") + cache)
    return max(0, min(bounds))


def _figure(path: str, label: str = "") -> int:
    """The number after a label at the start of a line. "max" raises ValueError."""
    found = re.search(rf"^{label}\s*(\S+)", Path(path).read_text(encoding="latin-1"), re.MULTILINE)
    return int(found[1] if found else "")


def _in_units(count: int) -> str:
    return f"{count // 10**6:,} MB" if count < 10**10 else f"{count // 10**9:,} GB"
