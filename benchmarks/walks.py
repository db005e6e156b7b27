"""Biased walks on all WordNet nouns, against PecanPy in its own environment."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch
from measure import Comparison, best_time

from fsgraph import LabelGraph
from fsgraph.basics.runtime import choose_device

PECANPY = [".tools/pecanpy/bin/python", "benchmarks/pecanpy_walks.py"]


def pecanpy_seconds(graph: LabelGraph) -> dict[str, float]:
    """The times of its `public` call and of its `kernel`, with as many threads as torch has."""
    environment = os.environ | {"NUMBA_NUM_THREADS": str(torch.get_num_threads())}
    with tempfile.TemporaryDirectory() as folder:
        edges = Path(folder, "nouns.edg")
        edges.write_text("".join(f"{parent}\t{child}\n" for parent, child in graph.edges))
        printed = subprocess.check_output([*PECANPY, str(edges)], env=environment)
    return json.loads(printed)


def walks() -> Iterator[Comparison]:
    """Ten walks from each noun. pecanpy_walks.py has the same settings."""
    graph = LabelGraph.wordnet()
    theirs = pecanpy_seconds(graph)

    def walk() -> torch.Tensor:
        return graph.walks(length=20, per_node=10, p=0.5, q=2, device=choose_device()).cpu()

    ours = best_time(walk, repeats=7).seconds
    work = "821,150 biased walks of 20 nodes on WordNet"
    yield Comparison(
        work, against="PecanPy simulate_walks", ours=ours, theirs=theirs["public"], faster=5
    )
    against = "PecanPy's compiled kernel alone"
    yield Comparison(work, against=against, ours=ours, theirs=theirs["kernel"], faster=2)
