from fsgraph import LabelGraph
from fsgraph.graphs.hierarchy import without_levels


def test_classes_and_roots_outlast_their_level():
    chain = LabelGraph.from_edges(["ab", "bc", "cd"]).select(["c", "d"])
    assert without_levels(chain, 10).edges == (("a", "c"), ("c", "d"))


def test_a_removed_node_hands_down_all_its_parents():
    graph = LabelGraph.from_edges([("pet", "dog"), ("canine", "dog"), ("dog", "pug")])
    assert without_levels(graph, 1).edges == (("pet", "pug"), ("canine", "pug"))
