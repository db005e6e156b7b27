"""What the benchmarks share. Each gives rows of a ratio, taken within one run, beside its target."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

Row = dict[str, Any]


def best_time(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """The shortest of a few runs, in seconds, and what the last one returned."""
    times = []
    for _ in range(repeats):
        start, result = time.perf_counter(), work()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_megabytes(script: str) -> float:
    """The peak resident memory of a fresh process that runs `script`. Linux only."""
    report = "\nprint(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"
    return int(subprocess.check_output([sys.executable, "-c", script + report]).split()[-1]) / 1024


def row(work: str, against: str, ours: float, theirs: float, unit: str = "s", **more: Any) -> Row:
    """`faster` is the least theirs / ours that meets the target; `within` is the greatest ours / theirs."""
    return {"work": work, "against": against, "ours": ours, "theirs": theirs, "unit": unit, **more}
