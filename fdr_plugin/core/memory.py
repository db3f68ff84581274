"""How much memory this process may have."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
lazy import resource

from ..errors import InputError

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
# Python, its libraries and the input.
_BASE_BYTES = 350_000_000


def times_it_fits(size: float, what: str) -> float:
    """How many pieces of work of this many bytes go in memory at once. None at all is an error."""
    limit = memory_limit()
    if size + _BASE_BYTES > limit:
        raise InputError(
            f"{what} needs about {(size + _BASE_BYTES) / 1e9:.1f} GB of memory, and the limit here "
            f"is {limit / 1e9:.1f} GB. Keep a representative subset of the sequences, or allow "
            "more memory."
        )
    return (limit - _BASE_BYTES) / size


def memory_limit() -> float:
    """The least of the machine's memory, `ulimit -v` and `-d`, and a job's or container's limit."""
    if sys.platform == "win32":
        return math.inf
    caps = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min(limit for limit in (installed, *caps, *_cgroup_limits()) if limit > 0)


def _cgroup_limits() -> Iterator[int]:
    """Of versions 1 and 2, where a group is also bound by those above it."""
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            group = PurePosixPath(path.lstrip("/"))
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            for folder in (group, *group.parents) if controllers in ("", "memory") else ():
                with suppress(OSError, ValueError):  # No limit is spelled "max".
                    yield int((_CGROUPS / controllers / folder / name).read_text())
