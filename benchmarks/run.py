"""Run the named benchmarks, or all of them. Print their ratios, and record them."""

import json
import sys
from importlib.metadata import version
from pathlib import Path

from answers import answers, tables
from classifier import classifier, sets
from episodes import episodes, memory, transductive
from estimate import estimate
from gpu import gpu
from measure import Comparison
from naics import naics
from plans import plans
from reading import reading
from scale import loss
from startup import startup
from texts import texts
from training import training
from upkeep import upkeep
from walks import walks

from fsgraph.basics.runtime import choose_device
from fsgraph.basics.storage import write_text
from fsgraph.experiments.running.record import hardware, to_json, versions

BENCHMARKS = {
    "episodes": episodes,
    "transductive": transductive,
    "walks": walks,
    "classifier": classifier,
    "sets": sets,
    "texts": texts,
    "loss": loss,
    "memory": memory,
    "training": training,
    "startup": startup,
    "answers": answers,
    "naics": naics,
    "upkeep": upkeep,
    "tables": tables,
    "reading": reading,
    "estimate": estimate,
    "plans": plans,
    "gpu": gpu,
}


RECORD = Path("results/benchmarks.json")


def record(name: str, comparisons: list[Comparison]) -> None:
    """Replace the rows of one benchmark. The others keep the hardware that they ran on."""
    rows = [{"benchmark": name, **comparison.to_row()} for comparison in comparisons]
    before = json.loads(RECORD.read_bytes())
    rows += [row for row in before["rows"] if row["benchmark"] != name]
    rows.sort(key=lambda row: list(BENCHMARKS).index(row["benchmark"]))

    device = choose_device("cuda" if name == "gpu" else "cpu")
    machines = before["hardware"] | {name: hardware(device)}
    libraries = before["versions"] | {name: {**versions(), "easyfsl": version("easyfsl")}}
    write_text(RECORD, to_json({"hardware": machines, "versions": libraries, "rows": rows}))


def main(names: list[str]) -> None:
    unknown = set(names) - BENCHMARKS.keys()
    if unknown:
        sys.exit(f"Unknown benchmark {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")

    for name in names or BENCHMARKS:
        comparisons = []
        for comparison in BENCHMARKS[name]():
            print(comparison, flush=True)
            comparisons.append(comparison)
        if comparisons:
            record(name, comparisons)


if __name__ == "__main__":
    main(sys.argv[1:])
