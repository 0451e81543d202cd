"""How many compilers to run at once."""

import math
import os
import re
from pathlib import Path

from .common import BuildError

# A file that includes LibTorch's headers takes up to about this much to compile.
_BYTES_PER_JOB = 2.5e9


def count(root: Path = Path("/")) -> int:
    """XTRAIN_JOBS, or what the cores and the free memory allow, within a container's limits."""
    if chosen := os.environ.get("XTRAIN_JOBS"):
        if not chosen.isdecimal() or int(chosen) == 0:
            raise BuildError(f"XTRAIN_JOBS must be a number from 1 up, not {chosen!r}")
        return int(chosen)

    def figure(file: str, pattern: str = r"^(\d+)") -> float | None:
        try:
            found = re.search(pattern, (root / file).read_text())
        except OSError:
            return None
        return int(found[1]) if found else None

    quota = figure("sys/fs/cgroup/cpu.max") or math.inf
    period = figure("sys/fs/cgroup/cpu.max", r" (\d+)") or 1
    memory = min(
        (figure("proc/meminfo", r"MemAvailable: *(\d+)") or math.inf) * 1024,
        figure("sys/fs/cgroup/memory.max") or math.inf,
        figure("sys/fs/cgroup/memory/memory.limit_in_bytes") or math.inf,
    )
    return max(1, int(min(len(os.sched_getaffinity(0)), quota / period, memory / _BYTES_PER_JOB)))
