"""A file gives every label as text, and pandas may give integers as floats."""

import numpy as np
import pytest

from fsgraph import GraphClassifier

X = np.eye(8, dtype=np.float32)


@pytest.mark.parametrize("labels", [["1", "2"], ["1", "1", "2"]])
def test_a_former_integer_label_is_read_beside_others_that_are_text(labels):
    classifier = GraphClassifier().fit(X[:3], [1, 2, 3]).update(rename={1: 10})
    classifier.update(X[3 : 3 + len(labels)], labels)
    assert classifier.classes_.tolist() == [2, 3, 10]
    assert classifier.counts_.tolist() == [2, 1, len(labels)]


def test_a_listed_integer_class_is_read_beside_others_that_are_text():
    classifier = GraphClassifier(classes=[9]).fit(X[:2], [1, 2])
    classifier.update(X[2:5], ["9", "2", "4"])
    assert classifier.classes_.tolist() == [1, 2, 4, 9]
    assert classifier.counts_.tolist() == [1, 2, 1, 1]


def test_a_class_goes_with_all_its_examples_though_some_came_as_floats():
    classifier = GraphClassifier().fit(X[:3], [1, 2, 3]).partial_fit(X[3:5], [1.0, 2.0])
    classifier.update(remove=classifier.classes_[:1])
    assert classifier.classes_.tolist() == [2, 3]
    assert classifier.counts_.tolist() == [2, 1]
