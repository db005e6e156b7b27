import pickle

import numpy as np
import pytest

from fsgraph import GraphClassifier, Predictor
from fsgraph.basics import nearest
from fsgraph.classifier import space
from fsgraph.classifier.remainder import Remainder, with_only


@pytest.fixture(scope="module", autouse=True)
def exact_answers(baseline, held_out):
    """A model chooses its search at its first answer, so this comes before any test's limits."""
    return baseline.predict(held_out.features)


def test_the_index_gives_nearly_the_answers_of_the_exact_search(
    train, held_out, exact_answers, monkeypatch
):
    monkeypatch.setattr(nearest, "MOST_EXACT_POINTS", 100)
    indexed = GraphClassifier(class_prior="equal").fit(train.features, train.labels)
    assert isinstance(indexed.model_.points.search, nearest.IndexedSearch)

    answers = pickle.loads(pickle.dumps(indexed)).predict(held_out.features)
    assert np.mean(answers == exact_answers) > 0.95

    x = held_out.features[:50]
    cosines = indexed.model_.points.space(x.numpy()) @ indexed.model_.points.z.T
    shown = [found[0]["similarity"] for found in indexed.explain(x, nearest=1).nearest]
    assert np.allclose(shown, cosines.max(1), atol=1e-5)


def test_a_fold_that_shares_the_index_knows_nothing_of_its_held_out_rows(baseline, monkeypatch):
    monkeypatch.setattr(nearest, "MOST_EXACT_POINTS", 100)
    points = pickle.loads(pickle.dumps(baseline)).model_.points
    is_kept = np.arange(len(points.examples)) % 4 > 0
    fold = with_only(points, points.examples[is_kept])
    assert isinstance(fold, Remainder)
    assert is_kept[fold.search(points.z[~is_kept], 5)].all()

    for code, mean in enumerate(fold.means):
        own = points.z[is_kept & (points.codes == code)]
        assert np.allclose(mean, own.mean(0) if len(own) else 0, atol=1e-5)


def test_points_that_are_worked_out_on_demand_give_the_same_answers(
    train, held_out, baseline, monkeypatch, tmp_path
):
    monkeypatch.setattr(space, "MOST_KEPT_VALUES", 100)
    monkeypatch.setattr(nearest, "MOST_EXACT_POINTS", 100)
    large = GraphClassifier(class_prior="equal").fit(train.features, train.labels)
    assert isinstance(large.model_.points.z, nearest.MappedRows)
    assert np.allclose(large.model_.points.z[:], baseline.model_.points.z, atol=1e-5)

    large.export(tmp_path)
    answers = Predictor.load(tmp_path).predict(held_out.features)
    assert np.array_equal(answers, large.predict(held_out.features))


def test_a_rough_audit_finds_the_wrong_labels(planted, monkeypatch):
    labels = planted.labels.copy()
    wrong = np.arange(0, len(labels), 64)
    labels[wrong] = planted.labels[wrong - len(labels) // 2]
    classifier = GraphClassifier().fit(planted.features, labels)
    exact = classifier.audit().example[: len(wrong)]

    monkeypatch.setattr(nearest, "MOST_EXACT_POINTS_IF_ROUGH", 100)
    monkeypatch.setattr(nearest, "POINTS_SEARCHED_IF_ROUGH", 400)
    assert classifier.model_.ensemble.roughly().points.is_rough
    rough = classifier.audit().example[: len(wrong)]
    assert rough.isin(wrong).sum() >= exact.isin(wrong).sum() - 2 > len(wrong) / 2


def test_the_callers_array_may_change_after_the_fit(train, held_out, exact_answers):
    x = train.features.numpy().copy()
    classifier = GraphClassifier(class_prior="equal").fit(x, train.labels)
    x[:] = 0
    assert np.array_equal(classifier.update().predict(held_out.features), exact_answers)
