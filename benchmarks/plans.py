"""The time that `--dry-run` plans for an experiment, against that of the run."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import Comparison

from fsgraph.experiments.catalog import plan_experiment, run_experiment
from fsgraph.experiments.running.bench import Bench
from fsgraph.training.plan import total_duration

DATA = Path("data")
FACTOR = 2
# Between them they decode, train from pixels and on features, embed, search and test.
EXPERIMENTS = ("synthetic", "table5", "rivals")


def plans() -> Iterator[Comparison]:
    """Nothing, without the data."""
    if not DATA.is_dir():
        print(f"There is no folder {DATA}, so the planned times are left out.")
        return
    for name in EXPERIMENTS:
        with TemporaryDirectory() as folder:
            bench = Bench(data=DATA, trained=Path("demo"), work=Path(folder), out=Path(folder))
            planned = total_duration(plan_experiment(name, bench))
            assert not planned.is_bound
            started = time.perf_counter()
            run_experiment(name, bench)
            seconds = time.perf_counter() - started
        yield Comparison(
            f"planned time of {name}",
            against="the real time",
            ours=planned.seconds,
            theirs=seconds,
            at_least=1 / FACTOR,
            within=FACTOR,
        )
