import subprocess
import sys

from fsgraph import LabelGraph


def test_a_chain_5000_deep(write, cli, tmp_path):
    links = "".join(f"{depth},{depth + 1}\n" for depth in range(5000))
    chain = write("t.csv", "parent,child\n" + links)
    facts = cli("graph", chain, "--json", "--plot", tmp_path / "chain.png")
    assert facts["depth"] == 5000
    assert len(LabelGraph.read(chain).select(["5000"]).nodes) == 5001


def test_the_adjacency_has_both_directions_and_a_loop_for_a_lone_node():
    graph = LabelGraph.from_edges([("a", "b"), ("", "alone")])
    assert graph.taxonomy.adjacency.toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 1]]
    assert graph.taxonomy.adjacency.nnz == 3


def test_a_graph_can_be_used_without_torch():
    program = """
import sys
import fsgraph.analysis.metrics, fsgraph.basics.storage, fsgraph.graphs.hierarchy
from fsgraph import LabelGraph
graph = LabelGraph.from_edges([("pet", "cat"), ("pet", "dog")]).select(["Dog"])
print(graph.nodes, "torch" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed == "('pet', 'dog') False\n"
