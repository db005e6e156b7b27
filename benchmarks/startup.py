"""How long `--help` takes."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import Row, best_time, row


def startup() -> Iterator[Row]:
    commands = (
        [str(Path(sys.executable).with_name("fsgraph")), "--help"],
        [sys.executable, "-c", "import torch"],
    )
    ours, theirs = (best_time(partial(subprocess.check_output, command))[0] for command in commands)
    yield row("fsgraph --help", "import torch", ours, theirs, faster=4)
