"""Graphs that are no plain hierarchy, from the walks to the commands."""

import json
import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest
import torch

from fsgraph import FeatureSet, GraphClassifier, LabelGraph, evaluate
from fsgraph.data.planted import planted_catalogue
from fsgraph.graphs.context import Walks, context_matrix, counted_context
from fsgraph.graphs.kernels import make_kernels
from fsgraph.graphs.label_graph import graph_from_json, graph_to_json
from fsgraph.graphs.walks import Edges

NETWORK = nx.Graph()
NETWORK.add_weighted_edges_from(
    [(0, 1, 1), (0, 2, 5), (1, 2, 0.5), (1, 3, 2), (2, 3, 1), (1, 4, 3), (4, 5, 0.4)]
)
GRAPH = LabelGraph.from_networkx(NETWORK)
BIASES = [(1, 1), (0.5, 2), (2, 0.25), (4, 4)]


@pytest.mark.parametrize(("p", "q"), BIASES)
def test_weighted_walks_match_their_exact_probabilities(p, q):
    walks = GRAPH.walks(length=5, per_node=10_000, p=p, q=q)
    counts = Counter(map(tuple, walks.unfold(1, 3, 1).reshape(-1, 3).tolist()))
    counts.update((None, *first) for first in walks[:, :2].tolist())
    assert all(NETWORK.has_edge(v, x) for _, v, x in counts)

    for t, v in [*NETWORK.to_directed().edges, *((None, v) for v in NETWORK)]:
        weights = {x: edge["weight"] for x, edge in NETWORK[v].items()}
        for x in weights if t is not None else ():
            weights[x] /= p if x == t else 1 if NETWORK.has_edge(t, x) else q
        total = sum(counts[t, v, x] for x in weights)
        for x, weight in weights.items():
            exact = weight / sum(weights.values())
            standard_error = math.sqrt(exact * (1 - exact) / total)
            assert abs(counts[t, v, x] / total - exact) <= 4.5 * standard_error


@pytest.mark.parametrize(("p", "q"), BIASES)
@pytest.mark.parametrize("length", [2, 4, 12])
def test_the_exact_context_is_that_of_the_walks(p, q, length):
    edges = Edges(GRAPH.taxonomy)
    counted = counted_context(edges, GRAPH.walks(length=length, per_node=20_000, p=p, q=q), 5)
    assert torch.allclose(context_matrix(edges, 5, p, q, length), counted, atol=0.015)


def test_unit_weights_change_nothing_and_others_do(tree):
    digraph = tree.to_networkx()
    names = tree.nodes[-5:]

    def outputs(graph):
        kernels = np.stack(list(make_kernels(graph, names).dense().values()))
        return (
            graph.walks(q=2).tolist(),
            Walks().context(Edges(graph.taxonomy)).tolist(),
            kernels.tolist(),
        )

    plain = outputs(LabelGraph.from_networkx(digraph))
    nx.set_edge_attributes(digraph, 1.0, "weight")
    assert outputs(LabelGraph.from_networkx(digraph)) == plain
    digraph.edges[next(iter(digraph.edges))]["weight"] = 9
    assert all(
        ours != theirs for ours, theirs in zip(outputs(LabelGraph.from_networkx(digraph)), plain)
    )


def test_a_heavier_edge_makes_two_classes_more_alike():
    kernels = make_kernels(GRAPH, ["0", "1", "2"]).dense()
    assert all(kernels[name][0, 2] > kernels[name][0, 1] for name in ("one step", "diffusion"))


def test_a_graph_comes_back_from_networkx_and_from_json():
    stored = graph_from_json(json.loads(json.dumps(graph_to_json(GRAPH))))
    for copy in (stored, LabelGraph.from_networkx(GRAPH.to_networkx())):
        assert copy.taxonomy.weights == GRAPH.taxonomy.weights


def test_a_cycle_costs_the_directions_and_says_so():
    with pytest.warns(UserWarning, match="has a cycle"):
        graph = LabelGraph.from_networkx(nx.DiGraph(["ab", "bc", "ca", "cd"]))
    assert len(graph.edges) == 4 and not graph.taxonomy.is_hierarchy


def test_a_dense_graph_is_thinned_alike_in_any_order_and_from_any_source():
    rng = np.random.default_rng(0)
    matrix = rng.integers(1, 30, (40, 40))
    matrix += matrix.T
    order = rng.permutation(40)
    links = LabelGraph.from_similarity(matrix, range(40)).taxonomy.links
    assert 40 <= len(links) <= 160
    assert LabelGraph.from_similarity(matrix[order][:, order], order).taxonomy.links == links
    complete = LabelGraph.from_networkx(nx.from_numpy_array(matrix))
    assert complete.select(range(40)).taxonomy.links == links


@pytest.mark.parametrize(
    ("matrix", "labels", "message"),
    [
        (np.eye(3), "ab", "square matrix"),
        (np.eye(3), "aab", "several: a"),
        ([[1, np.nan], [0, 1]], "ab", "no number"),
    ],
)
def test_a_bad_matrix_is_refused(matrix, labels, message):
    with pytest.raises(ValueError, match=message):
        LabelGraph.from_similarity(matrix, labels)


@pytest.mark.parametrize("learner", ["prior", "cosine"])
def test_a_dense_similarity_matrix_gains_with_no_option(learner):
    mini = FeatureSet.load("demo/mini-imagenet.npz")
    shared = make_kernels(LabelGraph.wordnet(mini.classes), mini.classes).dense()["shared"]
    graph = LabelGraph.from_similarity(shared, mini.classes)
    result = evaluate(mini, learner=learner, graph=graph, episodes=200)
    assert result.gain.mean > 3
    with pytest.raises(ValueError, match="needs ancestors"):
        result.mistakes()


def test_the_commands_take_a_graph_of_links(cli, tmp_path):
    catalogue = planted_catalogue(300)
    network = catalogue.graph.to_networkx().to_undirected()
    graph, model, train, test = (tmp_path / name for name in ("g.csv", "m", "a.npz", "b.npz"))
    nx.to_pandas_edgelist(network).assign(weight=2).to_csv(graph, index=False)
    catalogue.train.save(train)
    catalogue.test.save(test)

    assert "strongest links" in cli("graph", graph, "--plot", tmp_path / "g.png")
    assert cli("fit", train, "--graph", graph, "-o", model, "--json")["graph"] == "used"
    assert "severity" not in cli("score", model, test, "--report", tmp_path / "score.html")
    assert "relatives" not in cli("audit", model)
    assert "needs ancestors" in cli("audit", model, "--misplaced", tmp_path / "p.csv", fails=True)
    assert "needs ancestors" in cli("predict", model, test, "--sure", 0.9, fails=True)
    cli(
        "evaluate",
        test,
        "--graph",
        graph,
        "--queries",
        1,
        "--episodes",
        5,
        "--report",
        tmp_path / "e.html",
    )

    fitted = GraphClassifier(LabelGraph.read(graph)).fit(
        catalogue.train.features, catalogue.train.labels
    )
    loaded = GraphClassifier.load(model)
    x = catalogue.test.features
    assert np.allclose(loaded.predict_proba(x), fitted.predict_proba(x), atol=1e-3)
    assert loaded.update(x[:20], catalogue.test.labels[:20]).report_["graph"] == "used"
