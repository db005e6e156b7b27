import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from fsgraph import LabelGraph

RING = {("cat", "dog"): 0.5, ("dog", "fox"): 2.0, ("cat", "fox"): 0.25}


def pets(weight):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("pet", "dog", 1), ("pet", "cat", weight)])
    return graph


def hierarchies(weight):
    edges = [{"parent": a, "child": b, **more} for a, b, more in pets(weight).edges(data=True)]
    return {
        "links.json": json.dumps(nx.node_link_data(pets(weight), edges="edges")),
        "adjacency.json": json.dumps(nx.adjacency_data(pets(weight))),
        "edges.json": json.dumps(edges),
        "edges.csv": f"parent,child,Weight\npet,dog,\npet,cat,{weight}",
        "commas.csv": f"parent;child;similarity\npet;dog;1\npet;cat;{weight}".replace(".", ","),
        "g.graphml": "\n".join(nx.generate_graphml(pets(weight))),
    }


@pytest.mark.parametrize("name", hierarchies(1))
def test_a_hierarchy_keeps_its_weights_and_its_ancestors(write, name):
    graph = LabelGraph.read(write(name, hierarchies(0.1)[name]))
    assert graph.taxonomy.weights == {("pet", "dog"): 1, ("pet", "cat"): 0.1}
    assert graph.roots == ("pet",) and graph.taxonomy.is_hierarchy
    assert not LabelGraph.read(write(name, hierarchies(1.0)[name])).taxonomy.links


def networks():
    ring = nx.Graph()
    ring.add_weighted_edges_from((*ends, weight) for ends, weight in RING.items())
    edges = nx.to_pandas_edgelist(ring)
    square = nx.to_pandas_adjacency(ring) + np.eye(3)
    return {
        "links.json": json.dumps(nx.node_link_data(ring, edges="edges")),
        "adjacency.json": json.dumps(nx.adjacency_data(ring)),
        "records.json": edges.to_json(orient="records"),
        "g.graphml": "<?xml version='1.0' encoding='utf-8'?>" + "".join(nx.generate_graphml(ring)),
        "edges.csv": edges.to_csv(index=False),
        "indexed.tsv": edges.to_csv(sep="\t"),
        "gephi.csv": edges.assign(Type="Undirected").rename(columns=str.title).to_csv(index=False),
        "both ways.csv": nx.to_pandas_edgelist(ring.to_directed()).to_csv(index=False),
        "typed.csv": "Label 1; Label 2; Score\n\ncat; dog; 50%\nfox;dog;2\ncat;fox;0,25\ncat;cat;1",
        "square.csv": square.to_csv(),
        "titled.csv": "How alike,,,\n\n" + square.to_csv(),
        "german.csv": square.rename_axis("Tier").to_csv(sep=";", decimal=","),
        "from r.txt": square.to_csv(sep="\t", index_label=False),
        "triangle.csv": square.where(np.tri(3, dtype=bool))[::-1].to_csv(),
    }


@pytest.mark.parametrize("name", networks())
def test_every_form_of_a_network_gives_the_same_links(write, name):
    graph = LabelGraph.read(write(name, networks()[name]))
    assert graph.taxonomy.weights == RING
    assert not graph.taxonomy.is_hierarchy


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("cat dog 0.5\ndog fox 2\nfox cat 0.25", None),
        ("parent,child,weight\ncat,dog,0.5\ndog,fox,2\nfox,cat,0.25", None),
        ("n,x,y,z\n7,cat,dog,0.5\n8,dog,fox,2\n9,fox,cat,0.25", "x,y,z"),
    ],
)
def test_the_shape_links_needs_no_known_headings(write, content, columns):
    graph = LabelGraph.read(write("g.txt", content), shape="links", columns=columns)
    assert graph.taxonomy.weights == RING


@pytest.mark.parametrize(
    "content", ["a,b,2\nb,c,2\nc,a,2", "a b\nb c\nc a", "id1,id2\nid2,x\nx,id1"]
)
def test_an_edge_is_not_taken_for_headings(write, content):
    assert len(LabelGraph.read(write("g.txt", content), shape="links").edges) == 3


def test_ranks_beside_a_score_are_no_links(write):
    with pytest.raises(ValueError, match="--shape"):
        LabelGraph.read(write("g.csv", "level1,level2,score\npet,cat,2\npet,dog,3"))


def test_a_direction_makes_a_table_of_links_a_hierarchy(write):
    path = write("g.csv", "source,target,weight\ndog,pet,1\ncat,pet,3")
    graph = LabelGraph.read(path, direction="child-parent")
    assert graph.taxonomy.weights == {("pet", "dog"): 1, ("pet", "cat"): 3}


def test_rows_of_numbered_children_are_no_matrix(write):
    assert LabelGraph.read(write("g.csv", "1,2,3\n2,4,5\n3,6,7")).roots == ("1",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("source,target,weight\na,b,-1", "has the weight -1"),
        ("source,target,weight\na,b,\nb,c,0.1", "Lines 2 lack the weight"),
        ("source,target,weight\na,b,inf", "has the weight inf"),
        ("source,target,weight\na,b,strong", "Line 2 has the weight 'strong'"),
        ('source,target,weight\na,b,"1,500"', "decimals or thousands"),
        ("source,target,distance\na,b,3", "larger for closer"),
        ("parent,child,weight\na,b,0", "has the weight 0"),
        ("parent,child,weight\na,b,2\nb,a,3", "cycle.*--shape links"),
        ("id,parent,weight\npet,,\ndog,pet,30", "If that is an edge's"),
        (",a,b,c\na,1,2,3\nb,2,1,?\nc,3,4,1", "'b' to 'c' is no number"),
        ("x,a,b,c\na,1,2,3\nb,2,1,4\nC c,3,4,1", "differ in 'c', 'C c'"),
        ("x,a,b,c\na,1,2,3\nb,2,1,4\nc,3,4,1\nTotal,6,7,8", "differ in 'Total'"),
        ("<graphml><graph>", "not well-formed"),
        ('<!DOCTYPE g [<!ENTITY e SYSTEM "other.xml">]><graphml>&e;</graphml>', "not fetched"),
    ],
)
def test_a_bad_weight_is_named(write, content, message):
    with pytest.raises(ValueError, match=message):
        LabelGraph.read(write("g.xml" if content[0] == "<" else "g.csv", content))


def test_naming_the_ends_as_ranks_does_not_drop_the_weights(write):
    path = write("g.csv", "source,target,weight\npet,dog,1\npet,cat,2")
    with pytest.raises(ValueError, match="has the weight 2"):
        LabelGraph.read(path, columns="source,target")


def test_the_weight_of_a_node_is_passed_over_once_the_columns_are_named(write):
    path = write("g.csv", "id,parent,weight\npet,,\ndog,pet,30\ncat,pet,4")
    assert len(LabelGraph.read(path, shape="ids", columns="id,parent").edges) == 2


def test_a_frame_of_similarities_is_read_by_its_labels():
    square = pd.DataFrame([[1, 0.5, 0.25], [0.5, 1, 2], [0.25, 2, 1]], *[["cat", "dog", "fox"]] * 2)
    assert LabelGraph.from_similarity(square[::-1], ["dog", "cat", "fox"]).taxonomy.weights == RING
