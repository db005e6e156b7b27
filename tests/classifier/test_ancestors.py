import numpy as np
import pytest

from fsgraph import LabelGraph
from fsgraph.classifier.ancestors import sure_ancestors


def test_an_ancestor_is_as_sure_as_it_says(classifier, held_out):
    answers = classifier.predict_ancestor(held_out.features, confidence=0.8)
    is_right = []
    for node, label in zip(answers.node, held_out.labels):
        family = f"f{int(label[1:]) // 8}"
        is_right.append(node in ("root", family, label))
    assert np.mean(is_right) > 0.8
    assert answers.probability.min() >= 0.8 - 1e-6
    assert {name[0] for name in answers.name} == {"r", "f", "c"}


def test_a_shallow_leaf_beats_a_deep_inner_node():
    graph = LabelGraph.from_edges(["Ra", "RX", "XY", "Yb", "Yc"])
    chances = np.array([[0.4, 0.3, 0.3]])
    answers = sure_ancestors(graph, np.array(["a", "b", "c"]), [chances], confidence=0.4)
    assert answers.node.tolist() == ["a"]


def test_it_needs_a_graph_and_a_confidence_in_range(classifier, twin, held_out):
    with pytest.raises(ValueError, match="needs a model with a graph"):
        twin.predict_ancestor(held_out.features)
    with pytest.raises(ValueError, match="at most 1"):
        classifier.predict_ancestor(held_out.features, confidence=90)
