import pickle

import numpy as np

from fsgraph import GraphClassifier
from fsgraph.classifier import neighbours


def test_the_index_gives_nearly_the_answers_of_the_exact_search(train, held_out, twin, monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_EXACT_POINTS", 100)
    indexed = GraphClassifier(class_prior="equal").fit(train.features, train.labels)
    assert isinstance(indexed.model_.evidence.search, neighbours.IndexedSearch)

    answers = pickle.loads(pickle.dumps(indexed)).predict(held_out.features)
    assert np.mean(answers == twin.predict(held_out.features)) > 0.95
