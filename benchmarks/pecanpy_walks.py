"""Prints PecanPy's times as JSON. Reading the graph and precomputing its probabilities are not counted."""

import json
import sys

import numpy as np
from measure import best_time
from numba_progress import ProgressBar
from pecanpy.pecanpy import PreComp

graph = PreComp(p=0.5, q=2, workers=0, verbose=False, random_state=0)
graph.read_edg(sys.argv[1], weighted=False, directed=False)
graph.simulate_walks(num_walks=1, walk_length=2)  # precomputes, and compiles what can be kept
public, _ = best_time(lambda: graph.simulate_walks(num_walks=10, walk_length=19), 2)


starts = np.tile(np.arange(graph.num_nodes, dtype=np.uint32), 10)
functions = graph.get_has_nbrs(), graph.get_move_forward()
with ProgressBar(total=len(starts), disable=True) as bar:
    kernel, _ = best_time(lambda: graph._random_walks(len(starts), 19, 0, starts, *functions, bar))
print(json.dumps({"public": public, "kernel": kernel}))
