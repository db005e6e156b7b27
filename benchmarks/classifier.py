"""How the classifier's time and memory grow with its rows and its classes."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from measure import Comparison, own_peak_megabytes
from release import RELEASE, released

from fsgraph import GraphClassifier, LabelGraph

DIM = 384
FAMILY_SIZE = 10
NOISE = 3.5  # of an example about its class, where a class's offset from its family is 1
QUERIES = 2000


@dataclass(frozen=True)
class Costs:
    """Of one fit, in a process of its own."""

    fit: float  # seconds
    answer: float  # seconds for a thousand queries
    before: float  # megabytes, with the libraries loaded
    peak: float  # megabytes, with the caller's own copy of the vectors
    accuracy: float


def made_up(rows: int, classes: int, labels: int = 1) -> tuple[GraphClassifier, np.ndarray, Any]:
    """A classifier for families of families, with a name for each class; and vectors and labels.

    A row with several `labels` is the sum of one of each.
    """
    rng = np.random.default_rng(0)
    families = np.arange(classes) // FAMILY_SIZE
    edges = [(f"f{family}", label) for label, family in enumerate(families)]
    edges += [(f"g{family // FAMILY_SIZE}", f"f{family}") for family in set(families)]

    def noise(count: int) -> np.ndarray:
        return rng.standard_normal((count, DIM), np.float32)

    means = noise(classes) + noise(classes)[families] + noise(classes)[families // FAMILY_SIZE]
    names = dict(enumerate(means + NOISE * noise(classes)))
    y = rng.integers(classes, size=(rows, labels))
    x = noise(len(y))
    for block in np.array_split(np.arange(len(y)), 100):
        x[block] = means[y[block]].sum(1) + NOISE * x[block]
    y = y[:, 0] if labels == 1 else y.tolist()

    model = GraphClassifier(LabelGraph.from_edges(edges), classes="leaves", name_vectors=names)
    return model, x, y


def measure(rows: int, classes: int, labels: int = 1) -> Costs:
    before = own_peak_megabytes()
    model, x, y = made_up(rows + QUERIES, classes, labels)
    started = time.perf_counter()
    model.fit(x[:rows], y[:rows]).predict(x[:1])  # the first answer finishes the fit's work
    fitted = time.perf_counter()
    accuracy = 100 * model.score(x[rows:], y[rows:])
    answer = 1000 * (time.perf_counter() - fitted) / QUERIES
    return Costs(fitted - started, answer, before, own_peak_megabytes(), accuracy)


def costs_of(*sizes: int, environment: dict[str, str] | None = None) -> Costs:
    command = [sys.executable, __file__, *map(str, sizes)]
    printed = subprocess.check_output(command, env=environment)
    return Costs(**json.loads(printed))


def classifier() -> Iterator[Comparison]:
    """Ten times the rows, or the classes, should cost no more than about ten times as much."""
    small = costs_of(15_000, 1000)
    against = "15,000 rows in 1,000 classes"
    for size, large in {
        "ten times the rows": costs_of(150_000, 1000),
        "ten times the classes": costs_of(15_000, 10_000),
    }.items():
        pairs = {
            "GraphClassifier.fit": (large.fit, small.fit, "s"),
            "1,000 answers": (large.answer, small.answer, "s"),
            "added memory": (large.peak - large.before, small.peak - small.before, "MB"),
        }
        for work, (ours, theirs, unit) in pairs.items():
            yield Comparison(
                f"{work}, {size}", against=against, ours=ours, theirs=theirs, unit=unit, within=10
            )

    # Fresh gigabytes come at a speed that varies from run to run, so the two take turns, twice.
    with released() as environment:
        runs = [costs_of(1_000_000, 10_000, environment=one) for one in [None, environment] * 2]
    largest = min(runs[0::2], key=lambda costs: costs.fit)
    as_released = min(runs[1::2], key=lambda costs: costs.fit)
    size = "a million rows in 10,000 classes"
    yield Comparison(
        f"GraphClassifier.fit, {size}",
        against=f"the same fit at {RELEASE}",
        ours=largest.fit,
        theirs=as_released.fit,
        faster=2,
        accuracy=(largest.accuracy, as_released.accuracy),
    )
    yield Comparison(
        f"peak memory, {size}", against="5 GB", ours=largest.peak, theirs=5000, unit="MB", within=1
    )


def sets() -> Iterator[Comparison]:
    """Three labels a row are three times the examples, and take a second round of folds."""
    single = costs_of(6000, 13_900)
    several = costs_of(6000, 13_900, 3)
    size = "6,000 rows of three labels in 13,900 classes"
    work = f"GraphClassifier.fit, {size}"
    yield Comparison(work, against="one label a row", ours=several.fit, theirs=single.fit, within=3)
    yield Comparison(
        f"peak memory, {size}", against="4 GB", ours=several.peak, theirs=4000, unit="MB", within=1
    )


if __name__ == "__main__":
    print(json.dumps(asdict(measure(*map(int, sys.argv[1:])))))
