"""What the benchmarks share: two ways to measure, and the row that each comparison gives."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import KW_ONLY, asdict, dataclass
from pathlib import Path
from typing import Any

# Linux keeps a process's peak resident memory, in kB, on the line VmHWM of this file.
PRINT_PEAK_MEMORY = """
for line in open("/proc/self/status"):
    if line.startswith("VmHWM"):
        print(line.split()[1])
"""


@dataclass(frozen=True)
class Comparison:
    """Our cost of some work beside another cost, both taken within one run."""

    work: str
    _: KW_ONLY
    against: str
    ours: float
    theirs: float
    unit: str = "s"
    faster: float | None = None  # the least theirs / ours that meets the target
    within: float | None = None  # the greatest ours / theirs that meets the target
    at_least: float | None = None  # and the least, where a ratio can also be too small
    count: tuple[int, str] | None = None  # how many of what were done, to be shown as a rate
    accuracy: tuple[float, float] | None = None  # ours and theirs, in percent

    def to_row(self) -> dict[str, Any]:
        """The fields that are set, as results/benchmarks.json holds them."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def __str__(self) -> str:
        if self.within is None:
            ratio = f"{self.theirs / self.ours:.2f} times faster than"
        else:
            ratio = f"{self.ours / self.theirs:.2f} times"
        line = f"{self.work}: {self.ours:.3f} {self.unit}, {ratio} {self.against}"
        if self.accuracy is None:
            return line
        return f"{line} {self.accuracy[0]} {self.accuracy[1]}"


@dataclass(frozen=True)
class Timing:
    """The shortest of a few runs, and what the last one returned."""

    seconds: float
    result: Any


def best_time(work: Callable[[], Any], repeats: int = 3) -> Timing:
    """Time `work`. Other load on the machine only adds time, so the shortest run counts."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return Timing(min(seconds), result)


def peak_megabytes(script: str) -> float:
    """The peak resident memory of a fresh process that runs `script`. Linux only."""
    printed = subprocess.check_output([sys.executable, "-c", script + PRINT_PEAK_MEMORY])
    kilobytes = int(printed.split()[-1])
    return kilobytes / 1024


def own_peak_megabytes() -> float:
    """The peak resident memory of this process so far. Linux only."""
    status = Path("/proc/self/status").read_text()
    kilobytes = int(status.partition("VmHWM:")[2].split()[0])
    return kilobytes / 1024
