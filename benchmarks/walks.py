"""Biased walks on all WordNet nouns, against PecanPy in its own environment."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch
from measure import Row, best_time, row

from fsgraph import LabelGraph
from fsgraph.basics.runtime import choose_device


def walks() -> Iterator[Row]:
    graph = LabelGraph.wordnet()
    with tempfile.TemporaryDirectory() as folder:
        (edges := Path(folder, "nouns.edg")).write_text(
            "".join(f"{a}\t{b}\n" for a, b in graph.edges)
        )
        command = [".tools/pecanpy/bin/python", "benchmarks/pecanpy_walks.py", str(edges)]
        threads = {"NUMBA_NUM_THREADS": str(torch.get_num_threads())}
        theirs = json.loads(subprocess.check_output(command, env=os.environ | threads))
    ours, _ = best_time(
        lambda: graph.walks(length=20, per_node=10, p=0.5, q=2, device=choose_device()).cpu()
    )
    work = "821,150 biased walks of 20 nodes on WordNet"
    yield row(work, "PecanPy simulate_walks", ours, theirs["public"], faster=5)
    yield row(work, "PecanPy's compiled kernel alone", ours, theirs["kernel"])
