"""Print PecanPy's times on a file of edges, as JSON. This runs in PecanPy's own environment.

Reading the graph and precomputing its probabilities are not counted.
"""

import json
import sys

import numpy as np
from measure import best_time
from numba_progress import ProgressBar
from pecanpy.pecanpy import PreComp

WALKS_PER_NODE = 10
STEPS = 19  # PecanPy's length counts steps, so these are walks of 20 nodes


def public_seconds(graph: PreComp) -> float:
    """The call that a user makes."""
    timing = best_time(
        lambda: graph.simulate_walks(num_walks=WALKS_PER_NODE, walk_length=STEPS), repeats=2
    )
    return timing.seconds


def kernel_seconds(graph: PreComp) -> float:
    """Only the compiled function inside that call."""
    kernel = graph._random_walks  # noqa: SLF001 (it has no public name)
    starts = np.tile(np.arange(graph.num_nodes, dtype=np.uint32), WALKS_PER_NODE)
    has_neighbours = graph.get_has_nbrs()
    move_forward = graph.get_move_forward()
    seed = 0
    with ProgressBar(total=len(starts), disable=True) as bar:
        arguments = (len(starts), STEPS, seed, starts, has_neighbours, move_forward, bar)
        return best_time(lambda: kernel(*arguments), repeats=7).seconds


def main(edges_file: str) -> None:
    graph = PreComp(p=0.5, q=2, workers=0, verbose=False, random_state=0)
    graph.read_edg(edges_file, weighted=False, directed=False)
    graph.simulate_walks(num_walks=1, walk_length=2)  # precomputes, and compiles what can be kept
    print(json.dumps({"public": public_seconds(graph), "kernel": kernel_seconds(graph)}))


if __name__ == "__main__":
    main(sys.argv[1])
