import math
from collections import Counter

import networkx as nx
import pytest
import torch

from fsgraph import LabelGraph

# Two triangles, a hub, a tail, and a node with two parents.
GRAPH = LabelGraph.from_edges(["ab", "ac", "bc", "bd", "cd", "be", "bf", "fg"])
LINKS = nx.Graph([GRAPH.index(edge) for edge in GRAPH.edges])


def alpha(t, x, p, q):
    if x == t:
        return 1 / p
    return 1 if LINKS.has_edge(t, x) else 1 / q


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.5, 2), (2, 0.25), (0.25, 0.5), (4, 4), (3, 1)])
def test_frequencies_match_the_definition(p, q):
    walks = GRAPH.walks(length=6, per_node=8000, p=p, q=q)
    triples = Counter(map(tuple, walks.unfold(1, 3, 1).reshape(-1, 3).tolist()))
    assert all(LINKS.has_edge(t, v) and LINKS.has_edge(v, x) for t, v, x in triples)

    for t, v in LINKS.to_directed().edges:
        weights = {x: alpha(t, x, p, q) for x in LINKS[v]}
        total = sum(triples[t, v, x] for x in weights)
        for x, weight in weights.items():
            exact = weight / sum(weights.values())
            standard_error = math.sqrt(exact * (1 - exact) / total)
            assert abs(triples[t, v, x] / total - exact) <= 4.5 * standard_error


def test_the_first_step_is_uniform():
    walks = GRAPH.walks(length=2, per_node=10_000, p=0.1, q=5)
    from_hub = walks[walks[:, 0] == GRAPH.nodes.index("b")]
    _, counts = from_hub[:, 1].unique(return_counts=True)
    assert len(counts) == 5
    assert (counts - 2000).abs().max() < 180


@pytest.mark.parametrize("q", [0.5, 1, 2])
def test_an_isolated_node_stays_where_it_is(q):
    graph = LabelGraph.from_edges([("a", "b"), ("", "alone")])
    walks = graph.walks(length=5, per_node=3, p=0.5, q=q)
    alone = graph.nodes.index("alone")
    assert (walks[6:] == alone).all()
    assert (walks[:6] != alone).all()


def test_more_walks_than_one_block_keep_their_starts():
    per_node = 2**17 // 2 + 1
    walks = LabelGraph.from_edges(["ab"]).walks(length=3, per_node=per_node)
    expected = torch.tensor([[0, 1, 0], [1, 0, 1]]).repeat_interleave(per_node, 0)
    assert torch.equal(walks, expected)


def test_walks_follow_their_seed_and_leave_the_global_one():
    state = torch.get_rng_state()
    walks = GRAPH.walks(seed=1)
    assert walks.shape == (70, 20)
    assert walks.dtype == torch.long
    assert torch.equal(walks, GRAPH.walks(seed=1))
    assert not torch.equal(walks, GRAPH.walks(seed=2))
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"p": 0}, "p and q must lie between .* not 0 and 1.0"),
        ({"q": math.nan}, "p and q must lie between .* not 1.0 and nan"),
        ({"length": 0}, "length must be a whole number"),
        ({"per_node": 1.5}, "per_node must be a whole number"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        GRAPH.walks(**options)
