"""Run the named benchmarks and print their ratios. With no names, run all and record them."""

import sys
from importlib.metadata import version

from episodes import episodes, memory
from measure import Comparison
from scale import classifier, loss
from startup import startup
from training import training
from walks import walks

from fsgraph.basics.runtime import choose_device
from fsgraph.basics.storage import write_text
from fsgraph.experiments.record import hardware, to_json, versions

BENCHMARKS = {
    "episodes": episodes,
    "walks": walks,
    "classifier": classifier,
    "loss": loss,
    "memory": memory,
    "training": training,
    "startup": startup,
}


def write_record(comparisons: list[Comparison]) -> None:
    record = {
        "hardware": hardware(choose_device()),
        "versions": {**versions(), "easyfsl": version("easyfsl")},
        "rows": [comparison.to_row() for comparison in comparisons],
    }
    write_text("results/benchmarks.json", to_json(record))


def main(names: list[str]) -> None:
    unknown = set(names) - BENCHMARKS.keys()
    if unknown:
        sys.exit(f"Unknown benchmark {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")

    comparisons = []
    for name in names or BENCHMARKS:
        for comparison in BENCHMARKS[name]():
            print(comparison, flush=True)
            comparisons.append(comparison)
    if not names:
        write_record(comparisons)


if __name__ == "__main__":
    main(sys.argv[1:])
