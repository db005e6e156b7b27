import pickle

import numpy as np

from fsgraph import GraphClassifier
from fsgraph.basics import nearest


def test_the_index_gives_nearly_the_answers_of_the_exact_search(
    train, held_out, baseline, monkeypatch
):
    monkeypatch.setattr(nearest, "MOST_EXACT_POINTS", 100)
    indexed = GraphClassifier(class_prior="equal").fit(train.features, train.labels)
    assert isinstance(indexed.model_.points.search, nearest.IndexedSearch)

    answers = pickle.loads(pickle.dumps(indexed)).predict(held_out.features)
    assert np.mean(answers == baseline.predict(held_out.features)) > 0.95
