"""How reading a taxonomy grows with its size, and what a refusal costs. Linux only."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Comparison, own_peak_megabytes

from fsgraph import LabelGraph

SMALL = 50_000
LARGE = 500_000
LINEAR = 13  # ten times, and a little for the processor's caches
CHILDREN = 8
REPEATS = 3
MEMORY_CAP = 2**30  # bytes beyond what the imports take


def as_table(nodes: int) -> str:
    rows = (f"{node},{(node - 1) // CHILDREN},kind {node}\n" for node in range(1, nodes))
    return "id,parent,name\n0,,all\n" + "".join(rows)


def as_records(nodes: int) -> str:
    records = [{"id": node, "name": f"kind {node}"} for node in range(nodes)]
    for node in range(1, nodes):
        records[node]["parent"] = (node - 1) // CHILDREN
    return json.dumps(records)


def as_nested(nodes: int) -> str:
    branches: list[dict] = [{} for _ in range(nodes)]
    for node in range(1, nodes):
        branches[(node - 1) // CHILDREN][f"kind {node}"] = branches[node]
    return json.dumps({"all": branches[0]})


def with_aliases() -> str:
    levels = (f"a{n}: &a{n} {{left: *a{n - 1}, right: *a{n - 1}}}\n" for n in range(1, 60))
    return "a0: &a0 [leaf]\n" + "".join(levels)


WRITERS = {
    "a table": ("t.csv", as_table),
    "JSON records": ("t.json", as_records),
    "nested JSON": ("t.json", as_nested),
}
PAST_A_LIMIT: dict[str, tuple[str, Callable[[], str]]] = {
    "a table of 3 million rows": ("t.csv", lambda: as_table(3_000_000)),
    "3 million JSON records": ("t.json", lambda: as_records(3_000_000)),
    "JSON of 50 million values": ("t.json", lambda: "[" + "1," * 50_000_000 + "1]"),
    "JSON nested a million deep": ("t.json", lambda: '{"a":' * 1_000_000),
    "a path of a million steps": ("t.txt", lambda: " > ".join(["step"] * 1_000_000)),
    "YAML aliases for 10¹⁸ nodes": ("t.yaml", with_aliases),
}


def read_here(path: str) -> dict[str, float]:
    """The seconds, the megabytes and the nodes of one reading, with a cap on memory."""
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    cap = pages * resource.getpagesize() + MEMORY_CAP
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    before = own_peak_megabytes()
    start = time.perf_counter()
    try:
        nodes = len(LabelGraph.read(path).nodes)
    except ValueError as error:
        if "limit" not in str(error):
            raise
        nodes = 0
    return {"s": time.perf_counter() - start, "MB": own_peak_megabytes() - before, "nodes": nodes}


def read_apart(name: str, text: str, nodes: int) -> dict[str, float]:
    """The same in fresh processes, of which the quickest counts. A refusal has no nodes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_text(text)
        command = [sys.executable, __file__, str(path)]
        costs = [json.loads(subprocess.check_output(command)) for _ in range(REPEATS)]
    if costs[0]["nodes"] != nodes:
        sys.exit(f"Expected {nodes} nodes, but read {costs[0]['nodes']}.")
    return min(costs, key=lambda cost: cost["s"])


def reading() -> Iterator[Comparison]:
    """Time and memory should grow as the nodes do, and no refusal cost more than a reading."""
    large_costs = {}
    for shape, (name, write) in WRITERS.items():
        small = read_apart(name, write(SMALL), SMALL)
        large_costs[shape] = read_apart(name, write(LARGE), LARGE)
        for unit, verb in [("s", "reading"), ("MB", "memory for")]:
            yield Comparison(
                f"{verb} {LARGE:,} nodes as {shape}",
                against=f"{SMALL:,} nodes",
                ours=large_costs[shape][unit],
                theirs=small[unit],
                unit=unit,
                within=LINEAR,
            )
    for what, (name, write) in PAST_A_LIMIT.items():
        yield Comparison(
            f"refusing {what}",
            against=f"reading a table of {LARGE:,}",
            ours=read_apart(name, write(), nodes=0)["s"],
            theirs=large_costs["a table"]["s"],
            within=1,
        )


if __name__ == "__main__":
    print(json.dumps(read_here(sys.argv[1])))
