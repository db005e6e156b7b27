"""Copies and weights."""

import numpy as np
import pytest

from fsgraph import GraphClassifier


@pytest.fixture(scope="module")
def few(planted, rank):
    return planted[rank < 3]


def test_one_repeated_row_among_one_example_classes_changes_nothing(planted, rank, held_out):
    single = planted[rank == 0]
    repeated = single[np.append(np.arange(48), 5)]
    before, after = (
        GraphClassifier()
        .fit(data.features, data.labels, ids=range(len(data)))
        .predict_proba(held_out.features)
        for data in (single, repeated)
    )
    assert np.array_equal(after, before)


def test_copies_with_other_rounding_change_neither_confidence_nor_estimate(few, held_out):
    once = GraphClassifier().fit(few.features, few.labels)
    x = np.concatenate([few.features, few.features[:100].half()])
    twice = GraphClassifier().fit(x, np.append(few.labels, few.labels[:100]))

    assert twice.counts_.sum() == len(few) + 100
    assert twice.estimated_accuracy_.mean == pytest.approx(once.estimated_accuracy_.mean)
    expected = once.predict_proba(held_out.features)
    assert np.allclose(twice.predict_proba(held_out.features), expected, atol=0.01)


def test_an_example_with_two_labels_is_reported_and_the_heavier_wins(few):
    x = np.concatenate([few.features, few.features[:1]])
    y = np.append(few.labels, "c40")
    for weight, winner, loser in ((0.01, 0, 40), (100, 40, 0)):
        weights = np.append(np.ones(len(few)), weight)
        with pytest.warns(UserWarning, match=r"different label: 0 \(c00\), 144 \(c40\)"):
            classifier = GraphClassifier(class_prior="observed").fit(x, y, weights)
        chances = classifier.predict_proba(x[:1])[0]
        assert chances[winner] > 2 * chances[loser]


def test_small_weights_take_the_harm_out_of_wrong_labels(planted, rank, held_out):
    train = planted[rank < 6]
    is_wrong = np.arange(len(train)) % 2 == 1
    labels = np.where(is_wrong, np.random.default_rng(0).permutation(train.labels), train.labels)
    plain, weighted = (
        GraphClassifier()
        .fit(train.features, labels, weights)
        .score(held_out.features, held_out.labels)
        for weights in (None, np.where(is_wrong, 0.01, 1))
    )
    assert weighted > plain + 0.05


def test_weights_that_sum_to_one_are_no_weights(few):
    plain = GraphClassifier().fit(few.features, few.labels)
    shares = GraphClassifier().fit(few.features, few.labels, np.full(len(few), 1 / len(few)))
    assert np.allclose(shares.predict_proba(few.features), plain.predict_proba(few.features))


def test_weights_that_would_do_nothing_are_warned_of():
    with pytest.warns(UserWarning, match="Weights above 1"):
        GraphClassifier(class_prior="equal").fit(np.eye(2), ["a", "b"], sample_weight=[1, 5])


@pytest.mark.parametrize("dim", [3, 32])
def test_examples_that_are_all_alike_give_even_odds(dim):
    with pytest.warns(UserWarning, match="different label"):
        classifier = GraphClassifier().fit(np.ones((6, dim)), ["a", "b"] * 3)
    assert np.allclose(classifier.predict_proba(np.ones((1, dim))), 0.5)
