"""Out-of-scope inputs, the audit, explanations and branches."""

import numpy as np
import pytest

from fsgraph import GraphClassifier, LabelGraph


@pytest.fixture(scope="module")
def ten_of_each(planted, rank):
    """Of the first four families."""
    return planted[(rank < 10) & (planted.labels < "c32")]


@pytest.fixture(scope="module")
def even(ten_of_each):
    return GraphClassifier().fit(ten_of_each.features, ten_of_each.labels)


def test_the_share_of_members_that_was_asked_for_is_turned_away(even, held_out):
    is_away = np.array([label is None for label in even.predict(held_out.features, reject=0.1)])
    is_member = held_out.labels < "c32"
    assert 0.05 < is_away[is_member].mean() < 0.14
    assert is_away[~is_member].mean() > 0.5


def test_a_saved_model_turns_the_same_rows_away(even, held_out, tmp_path):
    even.save(tmp_path / "model")
    loaded = GraphClassifier.load(tmp_path / "model")
    x = held_out.features
    assert loaded.predict(x, reject=0.1).tolist() == even.predict(x, reject=0.1).tolist()


@pytest.mark.parametrize(
    ("rate", "cause"), [(5, "between 0 and 1"), (0, "between 0 and 1"), (1e-4, "takes 9,999")]
)
def test_a_rate_that_cannot_be_kept_is_refused(even, held_out, rate, cause):
    with pytest.raises(ValueError, match=cause):
        even.predict(held_out.features, reject=rate)


def test_a_wrong_label_is_near_the_top_with_all_its_copies(ten_of_each):
    x = np.concatenate([ten_of_each.features, ten_of_each.features[[3, 3]]])
    y = [*ten_of_each.labels, "c31", "c31"]
    y[3] = "c31"
    top = GraphClassifier().fit(x, y).audit().head(6)
    copies = top.set_index("example").loc[[3, 320, 321]]
    assert set(copies.label) == {"c31"}
    assert all(copies.suggested < "c08")  # its own family


def test_an_audit_with_nothing_to_judge_is_empty():
    classifier = GraphClassifier().fit(np.eye(3), ["a", "b", "c"])
    assert classifier.audit().empty
    assert list(classifier.audit())[:4] == ["example", "label", "suggested", "probability"]
    assert classifier.confused_pairs().empty


def test_an_explanation_is_of_the_answer(classifier, baseline, train, held_out):
    x = held_out.features[::40]
    why = classifier.explain(x)
    assert why.label.tolist() == classifier.predict(x).tolist()
    assert np.allclose(why.probability, classifier.predict_proba(x).max(1))
    assert np.allclose(why.names, 0)
    assert why.graph.abs().max() > 0.01
    assert np.allclose(baseline.explain(x).graph, 0)

    nearest = classifier.explain(train.features[[17]], nearest=2).nearest[0]
    assert [len(nearest), nearest[0]["id"], nearest[0]["label"]] == [2, 17, train.labels[17]]


def test_with_no_examples_all_is_owed_to_the_names(catalogue):
    classifier = GraphClassifier(
        catalogue.graph, classes="leaves", name_vectors=catalogue.name_vectors
    ).fit([], [])
    why = classifier.explain(catalogue.test.features[:50])
    assert why.names.mean() > 10 * why.examples.abs().mean()
    assert why.nearest[0] == []
    assert classifier.score_samples(catalogue.test.features[:50]).std() > 0


def test_a_branch_keeps_the_odds_among_its_classes(classifier, held_out):
    x = held_out.features[::20]
    whole = classifier.predict_proba(x)[:, 8:16]
    within = classifier.predict_proba(x, within="f1")
    assert np.allclose(within[:, 8:16], whole / whole.sum(1, keepdims=True), atol=1e-5)
    assert set(classifier.predict(x, within="f1")) <= set(classifier.classes_[8:16])
    assert set(classifier.explain(x, within="c03").label) == {"c03"}


def test_a_branch_must_be_one_node(baseline, write):
    with pytest.raises(ValueError, match="needs a model with a graph"):
        baseline.predict(np.ones((1, 32)), within="f1")

    shop = LabelGraph.read(write("shop.txt", "Men > Shoes > Brogue\nWomen > Shoes > Pump\n"))
    classifier = GraphClassifier(shop).fit(np.eye(2), ["Brogue", "Pump"])
    assert classifier.predict(np.eye(2), within="Women > Shoes").tolist() == ["Pump", "Pump"]
    with pytest.raises(ValueError, match="matches 2 nodes"):
        classifier.predict(np.eye(2), within="Shoes")
