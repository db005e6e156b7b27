from collections import Counter

import networkx as nx
import pytest
import torch

from fsgraph import LabelGraph

# Two triangles, a hub, a tail, and a node with two parents.
GRAPH = LabelGraph.from_edges(["ab", "ac", "bc", "bd", "cd", "be", "bf", "fg"])


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.5, 2), (2, 0.25), (0.25, 0.5), (4, 4)])
def test_frequencies_match_the_definition(p, q):
    near = nx.relabel_nodes(
        GRAPH.to_networkx().to_undirected(), {n: i for i, n in enumerate(GRAPH.nodes)}
    )
    walks = GRAPH.walks(length=6, per_node=8000, p=p, q=q)
    triples = Counter(map(tuple, walks.unfold(1, 3, 1).reshape(-1, 3).tolist()))
    assert all(near.has_edge(t, v) and near.has_edge(v, x) for t, v, x in triples)
    for t, v in near.to_directed().edges:
        alpha = {x: 1 / p if x == t else 1 if near.has_edge(t, x) else 1 / q for x in near[v]}
        total = sum(triples[t, v, x] for x in alpha)
        for x, weight in alpha.items():
            exact = weight / sum(alpha.values())
            assert (
                abs(triples[t, v, x] / total - exact) <= 4.5 * (exact * (1 - exact) / total) ** 0.5
            )


def test_the_first_step_is_uniform():
    walks = GRAPH.walks(length=2, per_node=10_000, p=0.1, q=5)
    counts = walks[walks[:, 0] == GRAPH.nodes.index("b"), 1].unique(return_counts=True)[1]
    assert len(counts) == 5 and (counts - 2000).abs().max() < 180


@pytest.mark.parametrize("q", [0.5, 1, 2])
def test_an_isolated_node_stays_where_it_is(q):
    graph = LabelGraph.from_edges([("a", "b"), ("", "alone")])
    walks = graph.walks(length=5, per_node=3, p=0.5, q=q)
    assert (walks[6:] == 2).all() and (walks[:6] != 2).all()


def test_walks_follow_their_seed_and_leave_the_global_one():
    state, first = torch.get_rng_state(), GRAPH.walks(seed=1)
    assert first.shape == (70, 20) and first.dtype == torch.long
    assert torch.equal(first, GRAPH.walks(seed=1)) and not torch.equal(first, GRAPH.walks(seed=2))
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(
    "options", [{"p": 0}, {"q": float("nan")}, {"length": 0}, {"per_node": 1.5}]
)
def test_bad_settings_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        GRAPH.walks(**options)
