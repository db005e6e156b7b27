"""How long `--help` takes."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import Comparison, best_time

FSGRAPH = Path(sys.executable).with_name("fsgraph")


def command_seconds(*command: str | Path, environment: dict[str, str] | None = None) -> float:
    return best_time(lambda: subprocess.check_output(command, env=environment)).seconds


def startup() -> Iterator[Comparison]:
    """The help should come without waiting for torch."""
    yield Comparison(
        "fsgraph --help",
        against="import torch",
        ours=command_seconds(FSGRAPH, "--help"),
        theirs=command_seconds(sys.executable, "-c", "import torch"),
        faster=4,
    )
