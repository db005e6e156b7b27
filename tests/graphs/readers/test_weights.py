import json

import networkx as nx
import pytest

from fsgraph import LabelGraph


def pets(weight):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("pet", "dog", 1), ("pet", "cat", weight)])
    return graph


def files(weight):
    edges = [{"parent": a, "child": b, **more} for a, b, more in pets(weight).edges(data=True)]
    return {
        "links.json": json.dumps(nx.node_link_data(pets(weight), edges="edges")),
        "adjacency.json": json.dumps(nx.adjacency_data(pets(weight))),
        "edges.json": json.dumps(edges),
        "edges.csv": f"parent,child,Weight\npet,dog,\npet,cat,{weight}",
        "commas.csv": f"parent;child;similarity\npet;dog;1\npet;cat;{weight}".replace(".", ","),
        "ids.csv": f"id,parent,edge_weight\npet,,0\ndog,pet,1\ncat,pet,{weight}",
    }


def test_weights_in_networkx_are_refused():
    with pytest.raises(ValueError, match=r"has the weight 0\.1, but weights"):
        LabelGraph.from_networkx(pets(0.1))
    assert len(LabelGraph.from_networkx(pets(1.0)).edges) == 2


@pytest.mark.parametrize("name", files(1))
def test_weights_in_a_file_are_refused_unless_all_are_one(write, name):
    with pytest.raises(ValueError, match="weights on edges are not supported"):
        LabelGraph.read(write(name, files(0.1)[name]))
    assert len(LabelGraph.read(write(name, files(1.0)[name])).edges) == 2


@pytest.mark.parametrize("shape", ["edges", None])
def test_naming_the_ends_does_not_drop_the_weights(write, shape):
    path = write("g.csv", "source,target,weight\npet,dog,1\npet,cat,0")
    with pytest.raises(ValueError, match="has the weight 0"):
        LabelGraph.read(path, shape=shape, columns="source,target")


def test_the_weight_of_a_node_is_passed_over_once_the_columns_are_named(write):
    path = write("g.csv", "id,parent,weight\npet,,\ndog,pet,30\ncat,pet,4")
    assert len(LabelGraph.read(path, shape="ids", columns="id,parent").edges) == 2
