"""An input with a set of labels, through the estimator."""

import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse
from sklearn.metrics import f1_score, ndcg_score, precision_recall_fscore_support
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import MultiLabelBinarizer

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.analysis.metrics import calibration_error
from fsgraph.classifier.corpus import distinct_inputs
from fsgraph.classifier.maintenance.explain import SOURCES
from fsgraph.classifier.set_calibration import hold_out_inputs
from fsgraph.data.planted import planted_sets

SETS = planted_sets(400, test_rows=1500)
FEW = planted_sets(80, test_rows=40)


def fitted(data=SETS, y=None, **options):
    options = {"classes": "leaves", "name_vectors": data.names} | options
    return GraphClassifier(data.graph, **options).fit(data.x, data.y if y is None else y)


def indicators(classifier, sets):
    return MultiLabelBinarizer(classes=classifier.classes_).fit_transform(sets)


def held(classifier):
    examples = classifier.model_.corpus.examples
    return dict(zip(examples.ids, map(set, examples.labels)))


def with_families(sets):
    return [[*labels, *{label[:2] for label in labels}] for labels in sets]


@pytest.fixture(scope="module")
def classifier():
    return fitted()


@pytest.fixture(scope="module")
def small():
    return fitted(FEW)


def test_the_estimate_and_the_probabilities_hold_on_new_rows(classifier):
    truth = indicators(classifier, SETS.test_y)
    f1 = f1_score(truth, indicators(classifier, classifier.predict(SETS.test_x)), average="micro")
    assert classifier.score(SETS.test_x, SETS.test_y) == pytest.approx(f1)
    assert abs(classifier.estimated_f1_.mean - 100 * f1) < 3

    p = classifier.predict_proba(SETS.test_x)
    assert calibration_error(p[p > 0.05], truth[p > 0.05]) < 0.04
    assert p.sum() == pytest.approx(truth.sum(), rel=0.1)


def test_only_a_model_that_has_seen_empty_sets_gives_them(classifier):
    of_no_class = SETS.test_x[[not labels for labels in SETS.test_y]]
    assert np.mean([labels == [] for labels in classifier.predict(of_no_class)]) > 0.9

    unlabelled = fitted(FEW, [labels or None for labels in FEW.y])
    assert all(unlabelled.predict(of_no_class))
    assert unlabelled.report_["pool"] != "absent"


def test_the_best_few_and_those_above_a_precision(classifier):
    p = classifier.predict_proba(SETS.test_x)
    best = classifier.classes_[np.argsort(-p)[:, :4]].tolist()
    assert classifier.predict(SETS.test_x, top=4) == best
    assert classifier.predict_top(SETS.test_x, top=4).filter(like="label").values.tolist() == best

    sure = indicators(classifier, classifier.predict(SETS.test_x, precision=0.9)) > 0
    assert sure.sum() > 500
    assert indicators(classifier, SETS.test_y)[sure].mean() >= 0.9


def test_sets_of_one_rank_as_single_labels_do(catalogue):
    def probabilities(y):
        classifier = GraphClassifier(catalogue.graph, classes="leaves")
        classifier.set_params(name_vectors=catalogue.name_vectors).fit(catalogue.train.features, y)
        return classifier.predict_proba(catalogue.test.features)

    singles = probabilities(catalogue.train.labels)
    sets = probabilities([[label] for label in catalogue.train.labels])
    assert (sets.argmax(1) == singles.argmax(1)).all()
    assert sets.sum(1).mean() == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("writes_ancestors", [False, True])
def test_a_node_is_as_probable_as_any_under_it(writes_ancestors):
    classifier = fitted(FEW, with_families(FEW.y) if writes_ancestors else FEW.y, classes="all")
    p = pd.DataFrame(classifier.predict_proba(FEW.test_x), columns=classifier.classes_)
    for parent, child in FEW.graph.edges:
        assert (p[parent] >= p[child]).all()

    answers = classifier.predict(FEW.test_x)
    has_parents = [label[:2] in labels for labels in answers for label in labels if "-" in label]
    assert np.mean(has_parents) == 1 if writes_ancestors else np.mean(has_parents) < 0.1


def test_an_ancestor_is_sure_where_one_of_its_classes_is(small):
    p = small.predict_proba(FEW.test_x)
    sure = small.predict_ancestor(FEW.test_x, confidence=0.7)
    assert (sure.node[p.max(1) >= 0.7] == small.classes_[p.argmax(1)][p.max(1) >= 0.7]).all()
    families = sure[sure.node.str.len() == 2]
    assert len(families) > 0
    for row, family in families.node.items():
        under = p[row, np.char.startswith(small.classes_, family)]
        assert sure.probability[row] == pytest.approx(1 - np.prod(1 - under))


def test_a_branch_hides_labels_and_changes_no_other(small):
    is_within = np.char.startswith(small.classes_, "f1") & (small.classes_ != "f1-0")
    options = {"within": "f1", "exclude": "f1-0"}
    p = small.predict_proba(FEW.test_x)
    assert np.array_equal(small.predict_proba(FEW.test_x, **options), p * is_within)
    kept = indicators(small, small.predict(FEW.test_x)) * is_within
    assert np.array_equal(indicators(small, small.predict(FEW.test_x, **options)), kept)
    assert {len(labels) for labels in small.predict(FEW.test_x, top=9, **options)} == {5}


def test_an_input_that_is_turned_away_has_no_label(small):
    is_away = small.score_samples(FEW.test_x) < small.model_.threshold(0.3)
    assert is_away.any()
    assert [not labels for labels in small.predict(FEW.test_x, top=1, reject=0.3)] == list(is_away)


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, pd.DataFrame, np.ndarray.tolist])
def test_a_matrix_comes_back_with_its_own_columns(small, form, tmp_path):
    columns = list(small.classes_[::-1])
    y = form(indicators(small, FEW.y)[:, ::-1])
    classes = None if form is pd.DataFrame else columns
    classifier = fitted(FEW, y.set_axis(columns, axis=1) if classes is None else y, classes=classes)
    classifier.save(tmp_path / "model")
    classifier = GraphClassifier.load(tmp_path / "model")

    assert list(classifier.classes_) == columns
    assert np.allclose(
        classifier.predict_proba(FEW.test_x), small.predict_proba(FEW.test_x)[:, ::-1]
    )
    answers = classifier.predict(FEW.test_x)
    assert sparse.issparse(answers) == sparse.issparse(y)
    expected = indicators(classifier, small.predict(FEW.test_x))
    assert np.array_equal(sparse.csr_array(answers).toarray(), expected)
    score = classifier.score(FEW.test_x, indicators(classifier, FEW.test_y))
    assert score == small.score(FEW.test_x, FEW.test_y)


def test_in_cross_validation(small):
    scores = cross_val_score(GraphClassifier(), FEW.x, indicators(small, FEW.y), cv=2)
    assert scores.min() > 0.3


@pytest.mark.parametrize("kind", [tuple, set, np.array, lambda labels: [*labels, *labels, None]])
def test_any_collection_is_a_set(small, kind):
    assert held(fitted(FEW, pd.Series(map(kind, FEW.y)))) == held(small)


def test_a_column_of_lists_and_a_list_of_tensors(small):
    assert held(fitted(FEW, pd.DataFrame({"tags": FEW.y}))) == held(small)
    y = [torch.tensor(labels) for labels in ([1, 2], [3], [2])]
    assert held(GraphClassifier().fit(FEW.x[:3], y)) == {0: {1, 2}, 1: {3}, 2: {2}}


def test_examples_of_no_class_do_not_silence_the_names():
    classifier = GraphClassifier(FEW.graph, classes="leaves", name_vectors=FEW.names)
    assert classifier.fit(FEW.x[:5], [[]] * 5).score(FEW.test_x, FEW.test_y) > 0.25


def test_the_labels_0_and_1_of_three_are_no_matrix():
    classifier = GraphClassifier().fit(FEW.x[:3], [[0, 2], [1], [2]])
    assert held(classifier.update(FEW.x[3:4], [[0, 1]]))[3] == {0, 1}


def test_integers_stay_integers(tmp_path):
    y = [[7, 30], [7], [30, 5], [5]] * 5
    GraphClassifier().fit(FEW.x[:20], y).save(tmp_path / "model")
    loaded = GraphClassifier.load(tmp_path / "model")
    assert {type(label) for labels in loaded.predict(FEW.x) for label in labels} == {int}
    assert list(held(loaded).values()) == list(map(set, y))


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (np.array([[0, 2], [1, 0], [1, 1]]), "indicator matrix of 0 and 1"),
        (np.array([[0, np.nan], [1, 0], [1, 1]]), "indicator matrix of 0 and 1"),
        ([["a", ["b"]], ["a"], ["b"]], "lists inside lists"),
        ([["a|b"], ["a"], ["b"]], "hold several labels"),
        ([["a"], ["a"], []], "all of one class"),
        ([[], [], []], "no examples and no classes"),
        ([["a"], ["b"]], "X has 3 rows"),
    ],
)
def test_odd_labels_are_refused(y, cause):
    with pytest.raises(ValueError, match=cause):
        GraphClassifier().fit(FEW.x[:3], y)


def test_what_a_model_of_the_other_kind_cannot_do(small):
    single = GraphClassifier().fit(FEW.x[:4], list("abab"))
    with pytest.raises(ValueError, match="multi_label=True"):
        single.partial_fit(FEW.x[4:5], [["a", "b"]])
    with pytest.raises(ValueError, match="columns of an indicator"):
        GraphClassifier(FEW.graph).fit(FEW.x, indicators(small, FEW.y))
    with pytest.raises(ValueError, match="predict_top"):
        single.predict(FEW.x, top=2)
    with pytest.raises(ValueError, match="missing and wrong labels"):
        small.confused_pairs()


@pytest.mark.parametrize("rows", [0, 1, 2, 5])
def test_with_few_examples_or_none(rows):
    classifier = GraphClassifier(
        FEW.graph, classes="leaves", name_vectors=FEW.names, multi_label=True
    )
    classifier.fit(FEW.x[:rows], FEW.y[:rows])
    assert classifier.estimated_f1_ is None
    assert classifier.score(FEW.test_x, FEW.test_y) > 0.25
    assert set(classifier.audit().example) <= set(range(rows))


def test_an_input_that_is_given_once_for_each_label_has_them_all(small):
    rows = [row for row, labels in enumerate(FEW.y) for _ in labels or [None]]
    y = [[label] for labels in FEW.y for label in labels or [None]]
    options = {"classes": "leaves", "name_vectors": FEW.names}
    long = GraphClassifier(FEW.graph, **options).fit(FEW.x[rows], y, ids=range(len(y)))
    assert long.score(FEW.test_x, FEW.test_y) == pytest.approx(
        small.score(FEW.test_x, FEW.test_y), abs=0.03
    )
    assert len(long.model_.points.examples) == len(small.model_.points.examples)


def test_forgotten_labels_do_little_harm(classifier):
    rng = np.random.default_rng(0)
    y = [[one for one in labels if one == labels[0] or rng.random() < 0.5] for labels in SETS.y]
    complete = classifier.score(SETS.test_x, SETS.test_y)
    assert fitted(y=y).score(SETS.test_x, SETS.test_y) > complete - 0.08


def test_adding_examples_is_one_fit(small):
    half = GraphClassifier(FEW.graph, classes="leaves", name_vectors=FEW.names)
    half.fit(FEW.x[:40], FEW.y[:40])
    updated = deepcopy(half).update(FEW.x, FEW.y)
    assert updated.changes_["examples_added"] == updated.changes_["examples_already_held"] == 40
    for whole in (updated, pickle.loads(pickle.dumps(half.partial_fit(FEW.x[40:], FEW.y[40:])))):
        assert np.allclose(whole.predict_proba(FEW.test_x), small.predict_proba(FEW.test_x))


def test_edits_reach_into_the_sets_and_outlast_the_old_table():
    y = [["a", "b"], ["b", "c"], ["c"], ["a", "d"], ["d"], []]
    classifier = GraphClassifier().fit(FEW.x[:6], y)
    classifier.update(relabel={0: ["a"], 5: "c"})
    classifier.update(remove=["d"], merge={"b": "c"})
    expected = {0: {"a"}, 1: {"c"}, 2: {"c"}, 3: {"a"}, 4: set(), 5: {"c"}}
    assert held(classifier) == expected
    assert classifier.changes_["examples_removed"] == 0

    with pytest.warns(UserWarning, match="corrected or removed earlier"):
        classifier.update(FEW.x[:6], y)
    assert held(classifier) == expected
    assert list(classifier.classes_) == ["a", "c"]


def test_a_class_that_gains_children_keeps_its_examples():
    edges = [("all", "a"), ("all", "b")]
    classifier = GraphClassifier(LabelGraph.from_edges(edges), classes="leaves")
    classifier.fit(FEW.x[:4], [["a", "b"], ["a"], ["b"], ["b"]])
    before = held(classifier)
    classifier.update(graph=LabelGraph.from_edges([*edges, ("a", "a1"), ("a", "a2")]))
    assert held(classifier) == before
    assert list(classifier.classes_) == ["a", "a1", "a2", "b"]


def test_a_coarse_row_takes_no_label_away(small):
    row = next(row for row, labels in enumerate(FEW.y) if len(labels) > 1)
    updated = deepcopy(small).update(FEW.x[[row]], [None], coarse=[FEW.y[row][0][:2]])
    assert held(updated) == held(small)


def test_each_label_is_explained(small):
    p = pd.DataFrame(small.predict_proba(FEW.test_x), columns=small.classes_)
    table = small.explain(FEW.test_x)
    for row, labels in enumerate(small.predict(FEW.test_x)):
        assert [one["label"] for one in table.labels[row]] == labels
        for one in table.labels[row]:
            assert sum(one[source] for source in SOURCES) == pytest.approx(p[one["label"]][row])
        assert len({example["id"] for example in table.nearest[row]}) == 3
        assert all(example["label"] == FEW.y[example["id"]] for example in table.nearest[row])


def test_the_report_has_scikit_learns_values(small):
    x, y = SETS.test_x[:200], SETS.test_y[:200]
    report = small.score_report(np.vstack([x, FEW.x[:3]]), y + FEW.y[:3])
    summary = report.summary
    assert (summary["examples"], summary["own_examples"]) == (200, 3)

    truth, predicted = indicators(small, y), indicators(small, small.predict(x))
    occurring = np.flatnonzero((truth + predicted).any(0))
    for key, average in {"micro": "micro", "macro": "macro", "by_row": "samples"}.items():
        options = {"average": average, "labels": occurring, "zero_division": 0}
        expected = precision_recall_fscore_support(truth, predicted, **options)[:3]
        assert list(summary[key].values()) == pytest.approx(100 * np.array(expected))

    p, has_labels = small.predict_proba(x), truth.any(1)
    assert summary["ndcg"] == pytest.approx(100 * ndcg_score(truth[has_labels], p[has_labels], k=5))
    found = np.take_along_axis(truth, np.argsort(-p)[:, :5], axis=1).sum(1)[has_labels]
    r_precision = 100 * np.mean(found / truth.sum(1)[has_labels])
    assert summary["r_precision"]["value"] == pytest.approx(r_precision)

    both = MultiLabelBinarizer().fit_transform(with_families(y + small.predict(x)))
    hierarchical = f1_score(both[:200], both[200:], average="micro")
    assert summary["hierarchical"]["f1"] == pytest.approx(100 * hierarchical)
    assert len(report.mistakes) == (truth != predicted).any(1).sum()


def test_a_second_comparison_still_counts_the_rows_that_the_first_left_out(small):
    knows_nine = deepcopy(small).partial_fit(FEW.test_x[:9], FEW.test_y[:9])
    report = small.score_report(FEW.test_x, FEW.test_y)
    compared = report.against(knows_nine.score_report(FEW.test_x, FEW.test_y))
    assert compared.against(report).left_out["examples_of_the_other"] == 9


def test_a_label_that_is_no_class_is_missed():
    y = [labels or ["none"] for labels in FEW.y]
    classifier = GraphClassifier().fit(FEW.x, y)
    answers = classifier.predict(FEW.test_x)
    with pytest.warns(UserWarning, match="no class named 'yeti'"):
        report = classifier.score_report(FEW.test_x, [[*labels, "yeti"] for labels in answers])
    labels = sum(map(len, answers))
    assert report.summary["micro"]["recall"] == pytest.approx(100 * labels / (labels + 40))


def test_no_more_logits_are_kept_than_a_fixed_number(small, monkeypatch):
    monkeypatch.setattr("fsgraph.classifier.folds.FEWEST_TESTED", 10)
    monkeypatch.setattr("fsgraph.classifier.folds.MOST_TESTED_LOGITS", 36 * 40)
    inputs = distinct_inputs(small.model_.corpus.examples)
    assert hold_out_inputs(small.model_.ensemble, inputs).logits.shape == (20, 36)
