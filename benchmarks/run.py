"""Run the named benchmarks, or all of them, and print their ratios. A full run writes results/benchmarks.json."""

import sys
from importlib.metadata import version

from episodes import episodes, memory
from scale import classifier, loss
from startup import startup
from training import training
from walks import walks

from fsgraph.basics.runtime import choose_device
from fsgraph.basics.storage import write_text
from fsgraph.experiments.bench import dump, hardware, versions

BENCHMARKS = {f.__name__: f for f in (episodes, walks, classifier, loss, memory, training, startup)}

if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
    sys.exit(f"Unknown benchmark {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")
rows = []
for name in sys.argv[1:] or BENCHMARKS:
    for r in BENCHMARKS[name]():
        rows.append(r)
        ratio = (
            f"{r['ours'] / r['theirs']:.2f} times"
            if "within" in r
            else f"{r['theirs'] / r['ours']:.2f} times faster than"
        )
        print(
            f"{r['work']}: {r['ours']:.3f} {r['unit']}, {ratio} {r['against']}",
            *r.get("accuracy", []),
            flush=True,
        )
if not sys.argv[1:]:
    about = {
        "hardware": hardware(choose_device()),
        "versions": versions() | {"easyfsl": version("easyfsl")},
    }
    write_text("results/benchmarks.json", dump(about | {"rows": rows}))
