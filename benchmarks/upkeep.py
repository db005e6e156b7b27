"""How `score` and `audit` grow with the rows."""

import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass

from classifier import made_up
from measure import Comparison, own_peak_megabytes

from fsgraph import FeatureSet
from fsgraph.cli import main

CLASSES = 1000
FEW = 10_000
MANY = 100_000


@dataclass(frozen=True)
class Cost:
    seconds: float  # without the libraries' imports, which would flatter a ratio
    megabytes: float


def cost_of(*command: str) -> Cost:
    """Of a command, in a process of its own."""
    printed = subprocess.check_output([sys.executable, __file__, *command])
    return Cost(*map(float, printed.split()))


def upkeep() -> Iterator[Comparison]:
    """The smaller model is scored, on rows that are new to it."""
    classifier, x, y = made_up(2 * MANY, CLASSES)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for rows in (FEW, MANY):
            classifier.fit(x[:rows], y[:rows]).save(f"{rows}.model")
            FeatureSet(x[-rows:], y[-rows:].astype(str)).save(f"{rows}.npz")
        scores = [cost_of("score", f"{FEW}.model", f"{rows}.npz") for rows in (FEW, MANY)]
        audits = [cost_of("audit", f"{rows}.model") for rows in (FEW, MANY)]
        predict = cost_of("predict", f"{FEW}.model", f"{MANY}.npz", "-o", "answers.csv")

    for command, (few, many) in {"score": scores, "audit": audits}.items():
        yield Comparison(
            f"fsgraph {command}, {MANY:,} rows",
            against=f"{FEW:,} rows",
            ours=many.seconds,
            theirs=few.seconds,
            within=12,
        )
    yield Comparison(
        f"fsgraph score, {MANY:,} rows, peak memory",
        against="that of predict",
        ours=scores[-1].megabytes,
        theirs=predict.megabytes,
        unit="MB",
        within=2,
    )


if __name__ == "__main__":
    started = time.perf_counter()
    with redirect_stdout(io.StringIO()):
        assert main(sys.argv[1:]) == 0
    print(time.perf_counter() - started, own_peak_megabytes())
