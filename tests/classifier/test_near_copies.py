"""An example that comes again with a trifling change is one example."""

import numpy as np
import pytest

from fsgraph import GraphClassifier
from fsgraph.data.near_copies import links_by_wording, near_copies

CHANGES = {
    "case": lambda text, number: [f"{text.upper()}."],
    "reply": lambda text, number: [f"RE: Fwd: {text}"],
    "reference": lambda text, number: [f"{text} (ref. {48000 + number})"],
    "greeting": lambda text, number: [f"Hello, {text}. Sent on May {number} from my phone"],
    "numbered": lambda text, number: [f"{text} {copy}" for copy in range(3)],
}


def draw_texts(count, seed):
    """Eight classes, each with words of its own among words that all share."""
    rng = np.random.default_rng(seed)
    labels = np.array(list("abcdefgh"))[np.arange(count) % 8]
    letters = list("bcdfghjklm")
    texts = [
        " ".join(
            [label + own for own in rng.choice(letters[:4], 2)]
            + ["".join(rng.choice(letters, 3)) for _ in range(4)]
        )
        for label in labels
    ]
    return texts, labels.tolist()


@pytest.mark.parametrize("share", [0.3, 1])
@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_texts_with_near_copies_give_the_clean_tables_classifier(embedded, change, share):
    texts, labels = draw_texts(80, seed=0)
    clean = GraphClassifier(encoder="bag/of-words").fit(texts, labels)
    rows = [
        (copy, labels[row]) for row in range(int(80 * share)) for copy in change(texts[row], row)
    ]
    repeated = GraphClassifier(encoder="bag/of-words").fit(*zip(*rows, *zip(texts, labels)))

    queries, _ = draw_texts(200, seed=1)
    assert repeated.estimated_accuracy_ == clean.estimated_accuracy_
    assert np.allclose(repeated.predict_proba(queries), clean.predict_proba(queries))
    assert np.array_equal(
        repeated.predict(queries, reject=0.05), clean.predict(queries, reject=0.05)
    )


def draw_vectors(count, seed, classes=10):
    means = 0.35 * np.random.default_rng(0).normal(size=(classes, 64))
    y = np.arange(count) % classes
    return means[y] + np.random.default_rng(seed).normal(size=(count, 64)), y


@pytest.mark.parametrize("count", [60, 200])
@pytest.mark.parametrize(("shift", "copies"), [(0, 1), (0.8, 1), (0.8, 3)])
def test_vectors_with_near_copies_give_the_clean_tables_classifier(count, shift, copies):
    x, y = draw_vectors(200, seed=1)
    rng = np.random.default_rng(2)
    again = np.tile(x[:count], (copies, 1)) + shift * rng.normal(size=64)
    again += 0.25 * rng.normal(size=again.shape)
    clean = GraphClassifier().fit(x, y)
    repeated = GraphClassifier().fit(np.vstack([x, again]), [*y, *np.tile(y[:count], copies)])

    queries, _ = draw_vectors(500, seed=3)
    assert repeated.estimated_accuracy_ == clean.estimated_accuracy_
    assert np.allclose(repeated.predict_proba(queries), clean.predict_proba(queries))
    assert np.mean(np.equal(repeated.predict(queries, reject=0.05), None)) < 0.12


def test_near_copies_under_two_labels_are_reported_and_leave_the_estimate_true():
    x, y = draw_vectors(300, seed=1)
    rng = np.random.default_rng(2)
    again = x[:90] + 0.8 * rng.normal(size=64) + 0.2 * rng.normal(size=(90, 64))
    with pytest.warns(UserWarning, match="different label"):
        classifier = GraphClassifier().fit(np.vstack([x, again]), [*y, *rng.permutation(y[:90])])
    estimate = classifier.estimated_accuracy_
    assert abs(estimate.mean - 100 * classifier.score(*draw_vectors(2000, seed=3))) < estimate.ci95


def test_a_message_sent_many_times_does_not_make_its_class_likelier(embedded):
    texts, labels = draw_texts(80, seed=0)
    once = GraphClassifier(encoder="bag/of-words").fit(texts, labels)
    often = GraphClassifier(encoder="bag/of-words").fit(
        texts + texts[:1] * 500, labels + ["a"] * 500
    )
    assert np.allclose(often.predict_proba(texts), once.predict_proba(texts))


def test_a_common_shift_that_changes_the_label_is_no_copy():
    x, _ = draw_vectors(30, seed=1)
    rng = np.random.default_rng(2)
    opposites = x + 0.5 * rng.normal(size=64) + 0.1 * rng.normal(size=x.shape)
    classifier = GraphClassifier().fit(np.vstack([x, opposites]), ["on"] * 30 + ["off"] * 30)
    assert classifier.estimated_accuracy_.mean > 80


@pytest.mark.parametrize("wrong_labels", [0, 6])
@pytest.mark.parametrize("shot", [2, 3, 5])
def test_small_tight_classes_are_no_copies(shot, wrong_labels):
    rng = np.random.default_rng(0)
    y = np.arange(20 * shot) % 20
    x = rng.normal(size=(20, 64))[y] + 0.2 * rng.normal(size=(len(y), 64))
    y[:wrong_labels] += 1
    groups, _ = near_copies(x, [None] * len(x), y, are_texts=False, are_raw=False)
    assert len(set(groups)) == len(x)


@pytest.mark.parametrize(
    "texts", [["C", "C++", "C#"], ["error 404", "error 500"], ["Nurse", "Nurse 2"], ["101", "102"]]
)
def test_texts_whose_small_difference_is_the_point_stay_apart(texts):
    assert len(links_by_wording(np.array(texts, object), np.arange(len(texts)))) == 0
