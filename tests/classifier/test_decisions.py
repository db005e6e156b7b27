import numpy as np
import pandas as pd
import pytest

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.classifier.classes import Classes, Settings
from fsgraph.classifier.decisions import sure_ancestors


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
    answers = pd.DataFrame(
        sure_ancestors(Classes(Settings(), np.array(["a", "b", "c"]), graph), chances, 0.4)
    )
    assert answers.node.tolist() == ["a"]


def test_it_needs_a_graph_and_a_confidence_in_range(classifier, baseline, held_out):
    with pytest.raises(ValueError, match="needs a model with a graph"):
        baseline.predict_ancestor(held_out.features)
    with pytest.raises(ValueError, match="at most 1"):
        classifier.predict_ancestor(held_out.features, confidence=90)


def test_the_top_classes_are_those_of_the_probabilities(classifier, held_out):
    table = classifier.predict_top(held_out.features, top=2, within="f1")
    probabilities = classifier.predict_proba(held_out.features, within="f1")
    best_first = np.argsort(-probabilities, axis=1)[:, :2]
    assert np.array_equal(table[["label_1", "label_2"]], classifier.classes_[best_first])
    assert np.allclose(table.probability_1, probabilities.max(1))


def test_a_blank_input_keeps_its_row_among_the_top_classes(embedded):
    classifier = GraphClassifier(encoder="bag/of-words").fit(["it barks", "it purrs"], [1, 2])
    labels = classifier.predict_top(["it purrs", " ", "it barks"]).label_1
    assert labels.isna().tolist() == [False, True, False]
    assert [repr(label) for label in labels.dropna()] == ["2", "1"]
