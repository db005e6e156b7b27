from copy import deepcopy

import numpy as np
import pytest
import torch
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.analysis.metrics import calibration_error


def accuracy(classifier, data):
    return classifier.score(data.features, data.labels)


# The checks label their rows with small numbers, and with a few words.
LABELS = [*range(-1, 60), 0.0, 1.0, "one", "two", "three", "class1", "class2"]
HAS_THEM_ALL = LabelGraph.from_edges([(f"f{place % 2}", one) for place, one in enumerate(LABELS)])
HAS_SOME = LabelGraph.from_edges([("root", 0), ("root", "pair"), ("pair", 1), ("pair", 2)])


@pytest.mark.filterwarnings("ignore:These examples repeat", "ignore:The label -1")
@parametrize_with_checks(
    [GraphClassifier(), GraphClassifier(HAS_THEM_ALL), GraphClassifier(HAS_SOME, keep_unknown=True)]
)
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_in_a_pipeline(planted, tree):
    pipeline = make_pipeline(StandardScaler(), GraphClassifier(tree))
    assert cross_val_score(pipeline, planted.features.numpy(), planted.labels, cv=2).min() > 0.35


def test_the_graph_helps_rare_classes(classifier, baseline, held_out):
    rare = held_out[held_out.split != "base"]
    assert accuracy(classifier, rare) > accuracy(baseline, rare) + 0.03


def test_relatives_are_siblings(classifier):
    assert set(classifier.relatives("c07", top=5).index) == {"c00", "c01", "c02", "c03", "c04"}


def test_a_class_with_no_example_is_placed_in_its_family(train, held_out, tree):
    others = train[train.labels != "c07"]
    classifier = GraphClassifier(tree, classes=["c07"]).fit(others.features, others.labels)
    chances = classifier.predict_proba(held_out.features)[:, 7]
    for_its_own = chances[held_out.labels == "c07"].mean()
    for_other_families = chances[held_out.labels > "c07"].mean()
    assert classifier.counts_[7] == 0
    assert for_its_own > 5 * for_other_families


def test_adding_in_steps_or_after_loading_is_one_fit(train, held_out, tree, tmp_path):
    old = train[train.labels < "c40"]
    new = train[train.labels >= "c40"]
    at_once = GraphClassifier(tree).fit(old.features, old.labels)
    at_once.save(tmp_path / "model")
    at_once.fit(train.features, train.labels)

    in_steps = GraphClassifier.load(tmp_path / "model")
    for rows in np.array_split(np.arange(len(new)), 2):
        in_steps.partial_fit(new.features[rows], new.labels[rows])

    assert in_steps.counts_.sum() == len(train)
    assert len(in_steps.classes_) == 48
    expected = at_once.predict_proba(held_out.features)
    assert np.allclose(in_steps.predict_proba(held_out.features), expected, atol=1e-5)
    assert in_steps.estimated_accuracy_ == at_once.estimated_accuracy_


def test_a_first_partial_fit_counts_its_examples_once():
    classifier = GraphClassifier().partial_fit(np.eye(3), ["a", "a", "c"], classes=["b"])
    assert classifier.classes_.tolist() == ["a", "b", "c"]
    assert classifier.counts_.tolist() == [2, 0, 1]


def test_a_refused_addition_loses_nothing(classifier, held_out):
    copy = deepcopy(classifier)
    with pytest.raises(ValueError, match="zebra"):
        copy.partial_fit(held_out.features[:1], ["zebra"])
    expected = classifier.predict_proba(held_out.features)
    assert np.array_equal(copy.predict_proba(held_out.features), expected)
    assert np.array_equal(copy.classes_, classifier.classes_)


def test_ten_classes_of_one_example(planted, tree):
    ten = planted[np.isin(planted.labels, planted.classes[::5])]
    classifier = GraphClassifier(tree).fit(ten.features[::40], ten.labels[::40])
    assert accuracy(classifier, ten) > 0.35


def test_a_flat_taxonomy_changes_nothing(train, held_out, baseline):
    flat = LabelGraph.from_edges([("all", label) for label in train.classes])
    classifier = GraphClassifier(flat, class_prior="equal").fit(train.features, train.labels)
    expected = baseline.predict_proba(held_out.features)
    assert np.allclose(classifier.predict_proba(held_out.features), expected, atol=1e-4)
    assert "does not help" in classifier.summary()
    assert classifier.relatives("c07").empty


def test_the_order_of_the_rows_does_not_matter(train, held_out, baseline):
    shuffled = train[np.random.default_rng(0).permutation(len(train))]
    classifier = GraphClassifier(class_prior="equal").fit(shuffled.features, shuffled.labels)
    expected = baseline.predict_proba(held_out.features)
    assert np.array_equal(classifier.predict_proba(held_out.features), expected)


def test_probabilities_are_calibrated_and_the_estimate_is_near(classifier, held_out):
    chances = classifier.predict_proba(held_out.features)
    is_right = classifier.classes_[chances.argmax(1)] == held_out.labels
    assert calibration_error(chances.max(1), is_right) < 0.05
    assert classifier.estimated_accuracy_.mean == pytest.approx(100 * is_right.mean(), abs=5)


def test_a_class_of_two_clusters_is_learned():
    """Both classes have their mean at the origin."""
    rng = np.random.default_rng(0)
    axes = rng.integers(2, size=400)
    x = 0.2 * rng.normal(size=(400, 32))
    x[np.arange(400), axes] += rng.choice([-2, 2], 400)
    assert GraphClassifier().fit(x[:200], axes[:200]).score(x[200:], axes[200:]) > 0.95


def test_the_default_prior_is_the_observed_one(cli, train, tmp_path):
    train.save(tmp_path / "train.npz")
    cli("fit", tmp_path / "train.npz", "-o", tmp_path / "model")
    assert GraphClassifier.load(tmp_path / "model").class_prior == "observed"
    assert GraphClassifier().class_prior == "observed"


def test_a_listed_class_is_predicted_beside_classes_of_hundreds():
    rng = np.random.default_rng(0)
    means = rng.normal(size=(5, 48))
    names = dict(enumerate(means + 0.8 * rng.normal(size=means.shape)))
    y = np.arange(800) % 4
    x = means[y] + 1.2 * rng.normal(size=(800, 48))
    classifier = GraphClassifier(classes=[4], name_vectors=names).fit(x, y)
    assert classifier.score(means[4] + 1.2 * rng.normal(size=(100, 48)), [4] * 100) > 0.8
    assert classifier.score(means[y] + 1.2 * rng.normal(size=(800, 48)), y) > 0.97


def test_one_larger_class_does_not_speak_for_all_in_the_estimate():
    """Held out, only the class of 24 still has twenty examples, and it is the one easy class."""
    rng = np.random.default_rng(0)
    means = 0.25 * rng.normal(size=(10, 32))
    means[0] *= 10
    y = np.append(np.arange(200) % 10, [0] * 4)
    classifier = GraphClassifier().fit(means[y] + rng.normal(size=(204, 32)), y)
    y = np.arange(2000) % 10
    accuracy = 100 * classifier.score(means[y] + rng.normal(size=(2000, 32)), y)
    assert classifier.estimated_accuracy_.mean == pytest.approx(accuracy, abs=8)


def test_another_encoder_cannot_add_to_a_model(embedded):
    classifier = GraphClassifier(encoder="bag/of-words").fit(
        ["it barks", "it purrs"], ["dog", "cat"]
    )
    classifier.set_params(encoder="other/words")
    for add in (classifier.partial_fit, classifier.update):
        with pytest.raises(ValueError, match="not embedded by other/words"):
            add(["it howls"], ["dog"])


def test_each_prior_wins_on_its_own_measure():
    rng = np.random.default_rng(0)
    y = (rng.random(3000) < 0.1).astype(int)
    x = rng.normal(size=(3000, 3)) + 0.7 * y[:, None]
    equal, observed = (
        GraphClassifier(class_prior=prior).fit(x[:600], y[:600]).predict(x[600:])
        for prior in ("equal", "observed")
    )
    assert accuracy_score(y[600:], observed) > accuracy_score(y[600:], equal) + 0.1
    assert (
        balanced_accuracy_score(y[600:], equal) > balanced_accuracy_score(y[600:], observed) + 0.1
    )


@pytest.mark.parametrize(("load", "least"), [(load_iris, 0.95), (load_wine, 0.96)])
def test_a_table_of_a_few_columns(load, least):
    assert cross_val_score(GraphClassifier(), *load(return_X_y=True), cv=3).mean() > least


def test_under_inference_mode(planted, rank, tree):
    few = planted[rank < 3]
    expected = GraphClassifier(tree).fit(few.features, few.labels).predict_proba(few.features)
    with torch.inference_mode():
        classifier = GraphClassifier(tree).fit(few.features.clone(), few.labels)
        assert np.allclose(classifier.predict_proba(few.features), expected)


def test_a_refused_fit_leaves_the_old_classifier(classifier, held_out):
    copy = deepcopy(classifier)
    with pytest.raises(ValueError, match="zebra"):
        copy.fit(np.eye(2), ["c00", "zebra"])
    assert np.array_equal(copy.predict(held_out.features), classifier.predict(held_out.features))


def test_the_callers_array_can_be_reused(held_out):
    x = held_out.features[::10].numpy().copy()
    classifier = GraphClassifier().fit(x, held_out.labels[::10])
    kept = x.copy()
    x[:] = 0
    assert np.array_equal(classifier.model_.corpus.examples.x, kept)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"class_prior": "uniform"}, "Choose from: equal, observed"),
        ({"classes": "leaves"}, "needs a graph"),
        ({"classes": "leafs"}, "Choose from: leaves, all"),
        ({"name_vectors": {"a": [1, 0, 0], "b": [0, 1, 0]}}, "2 features, but the names"),
        ({"name_vectors": {"a": [1, np.nan]}}, "finite vector"),
        ({"name_vectors": np.eye(2)}, "must be a dictionary"),
        ({"encoder": len}, "a name or a path"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        GraphClassifier(**arguments).fit(np.eye(2), ["a", "b"])


def test_the_graph_helps_with_many_classes_of_one_example():
    rng = np.random.default_rng(0)
    labels = np.arange(800)
    graph = LabelGraph.from_edges([(f"f{label // 20}", label) for label in labels])
    means = rng.normal(size=(40, 48)).repeat(20, 0) + 0.6 * rng.normal(size=(800, 48))
    train = means + 0.9 * rng.normal(size=means.shape)
    test = means + 0.9 * rng.normal(size=means.shape)

    with_graph = GraphClassifier(graph).fit(train, labels)
    without_graph = GraphClassifier(None).fit(train, labels)
    assert with_graph.score(test, labels) > without_graph.score(test, labels) + 0.02


def test_texts_cannot_be_added_to_integer_labels():
    classifier = GraphClassifier().fit(np.eye(2), [1, 2])
    with pytest.raises(ValueError, match="Mix of label input types"):
        classifier.partial_fit(np.eye(2), ["1", "3"])
