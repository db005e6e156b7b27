import json

import networkx as nx

from fsgraph import LabelGraph


def test_networkx_and_its_json_keep_several_parents(write):
    graph = LabelGraph.from_edges([("pet", "dog"), ("canine", "dog"), ("", "rock")])
    digraph = graph.to_networkx()
    stored = write("g.json", json.dumps(nx.node_link_data(digraph, edges="edges")))
    for copy in (LabelGraph.from_networkx(digraph), LabelGraph.read(stored)):
        assert copy.nodes == ("pet", "dog", "canine", "rock")
        assert set(copy.edges) == {("pet", "dog"), ("canine", "dog")}
        assert copy.roots == ("pet", "canine", "rock")
