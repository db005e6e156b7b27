import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import classification_report, f1_score, label_ranking_average_precision_score

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.analysis.precision_recall import precision_and_recall
from fsgraph.analysis.report import rejection_figure
from fsgraph.basics.errors import InputError
from fsgraph.classifier.ensemble import Ensemble
from fsgraph.classifier.scoring.wording import as_text
from fsgraph.graphs.taxonomy import Node, Taxonomy


def report_of(classifier, rows):
    return classifier.score_report(rows.features, rows.labels)


@pytest.fixture(scope="module")
def report(classifier, held_out):
    return report_of(classifier, held_out)


def test_the_measures_are_those_of_scikit_learn(report, classifier, held_out):
    predicted = classifier.predict(held_out.features)
    theirs = classification_report(held_out.labels, predicted, output_dict=True, zero_division=0)
    ours = {record["label"]: record for record in report.summary["by_class"]}
    ours |= {f"{mean} avg": report.summary[mean] for mean in ("macro", "weighted")}
    assert ours.keys() == theirs.keys() - {"accuracy"}
    for key, record in ours.items():
        assert record["f1"]["value"] == pytest.approx(100 * theirs[key]["f1-score"])

    is_true = held_out.labels[:, None] == classifier.classes_
    mrr = label_ranking_average_precision_score(
        is_true, classifier.predict_proba(held_out.features)
    )
    assert report.summary["mean_reciprocal_rank"]["value"] == pytest.approx(mrr)
    (families,) = report.summary["levels"]
    assert [record["label"] for record in families["by_class"]] == [f"f{n}" for n in range(6)]


def test_classes_with_equal_scores_are_ranked_as_predict_lists_them(train, held_out, tree):
    known = train[~np.isin(train.labels, ["c00", "c01"])]
    classifier = GraphClassifier(tree, classes="leaves").fit(known.features, known.labels)
    rows = held_out[np.isin(held_out.labels, ["c00", "c01"])]
    probabilities = classifier.predict_proba(rows.features)
    assert (probabilities[:, 0] == probabilities[:, 1]).all()

    listed = classifier.predict_top(rows.features, top=48).filter(like="label_").to_numpy()
    places = (listed == rows.labels[:, None]).argmax(1)
    assert report_of(classifier, rows).rows["rank"].tolist() == places.tolist()


def test_the_text_is_short_for_thousands_of_classes_and_many_levels(report):
    labels = [f"{'a long name ' * 9}{number}" for number in range(4000)]
    chain = [(f"n{depth}", f"n{depth + 1}") for depth in range(12)]
    graph = LabelGraph.from_edges(chain + [(f"n{n % 13}", one) for n, one in enumerate(labels)])
    measures = precision_and_recall(labels, sorted(labels), graph.select(labels))
    lines = as_text(report.summary | measures).splitlines()
    assert len(lines) < 60
    assert max(map(len, lines)) <= 110
    assert "--report and --json have all 4,000 classes." in lines


def test_the_model_answers_each_row_once(classifier, held_out, monkeypatch):
    answered = []
    scores = Ensemble.scores

    def counting(ensemble, x, texts):
        if ensemble is classifier.model_.ensemble:
            answered.append(len(x))
        return scores(ensemble, x, texts)

    monkeypatch.setattr(Ensemble, "scores", counting)
    report = report_of(classifier, held_out)
    assert report.summary["rejection"]["accuracy_of_the_rest"] > 0
    assert answered == [len(held_out)]


def test_the_legend_of_rejection_has_the_words_of_the_text(report):
    (legend,) = rejection_figure(report.scoring.rejection.curve()).legends
    names = [text.get_text() for text in legend.get_texts()]
    assert names == ["in scope, turned away", "accuracy of the rest"]


def test_the_mistakes_are_the_wrong_answers_with_the_most_confident_first(
    report, classifier, held_out
):
    mistakes = report.mistakes
    top = classifier.predict_top(held_out.features, top=48)
    assert sorted(mistakes.id) == np.flatnonzero(top.label_1 != held_out.labels).tolist()
    assert mistakes.probability.is_monotonic_decreasing
    for row in mistakes.itertuples():
        assert top.loc[row.id, "label_1"] == row.predicted
        assert top.loc[row.id, f"label_{row.label_rank}"] == row.label
        family, other = (int(label[1:]) // 8 for label in (row.label, row.predicted))
        assert row.common_ancestor == (f"f{family}" if family == other else "root")
    with pytest.raises(InputError, match="an id for each"):
        report.with_ids(["one"])


def test_integer_labels_stay_integers(train, held_out):
    numbers = [np.strings.lstrip(rows.labels, "c").astype(int) for rows in (train, held_out)]
    classifier = GraphClassifier().fit(train.features, numbers[0])
    report = classifier.score_report(held_out.features, numbers[1].astype(str))
    by_class = json.loads(json.dumps(report.summary))["by_class"]
    assert [record["label"] for record in by_class] == list(range(48))
    assert report.mistakes.label.tolist() == numbers[1][report.mistakes.id].tolist()


def test_blank_texts_are_left_out_and_the_others_keep_their_numbers(embedded):
    classifier = GraphClassifier(encoder="words").fit(["pay bill", "lost parcel"], ["pay", "ship"])
    report = classifier.score_report([" \u200b", "no label", "my bill"], ["pay", None, "ship"])
    assert [report.summary["examples"], report.summary["blank"]] == [1, 1]
    assert "Left out: 1 with a blank text" in str(report)
    assert report.mistakes[["id", "text"]].to_numpy().tolist() == [[2, "my bill"]]


def test_a_paired_difference_is_that_of_the_two_models_answers(
    report, classifier, baseline, held_out
):
    against = report.against(report_of(baseline, held_out)).summary["against"]
    answers = [model.predict(held_out.features) for model in (classifier, baseline)]
    ours, theirs = (predicted == held_out.labels for predicted in answers)
    assert against["only_right"] == {"model": sum(ours & ~theirs), "other": sum(theirs & ~ours)}

    accuracy = against["accuracy"]
    assert accuracy["model"] == report.summary["accuracy"]
    assert accuracy["difference"]["value"] == pytest.approx(100 * (ours.mean() - theirs.mean()))
    widths = {side: found["high"] - found["low"] for side, found in accuracy.items()}
    assert widths["difference"] < widths["model"]
    our_f1, their_f1 = (f1_score(held_out.labels, one, average="macro") for one in answers)
    assert against["macro_f1"]["difference"]["value"] == pytest.approx(100 * (our_f1 - their_f1))


def test_rows_that_either_model_learned_from_are_left_out_of_both(baseline, planted, rank):
    more = planted[rank >= 30]
    other = GraphClassifier().fit(more.features.flip(1)[:, :30], more.labels)  # another encoder
    theirs = other.score_report(planted.features.flip(1)[:, :30], planted.labels)
    ours = report_of(baseline, planted)
    paired = ours.against(theirs)

    summary = paired.summary
    assert summary["examples_of_the_other"] == len(more)
    assert summary["examples"] == len(planted) - len(more) - summary["own_examples"]
    assert summary["against"]["examples"] == summary["examples"]
    assert f"and {len(more)} of the other model's examples" in str(paired)
    assert (rank[paired.mistakes.id] < 30).all()
    assert ours.summary["against"] is None

    backwards = theirs.against(ours).summary["against"]["mean_reciprocal_rank"]["difference"]
    assert backwards["low"] == -summary["against"]["mean_reciprocal_rank"]["difference"]["high"]


@pytest.mark.filterwarnings("ignore:The model has no class named")
def test_a_model_gains_nothing_by_lacking_classes(baseline, train, held_out):
    some = train[train.labels < "c24"]
    fewer = GraphClassifier().fit(some.features, some.labels)
    summary = report_of(fewer, held_out).against(report_of(baseline, held_out)).summary
    against = summary["against"]
    assert against["examples"] == len(held_out)
    assert against["without_a_class"] == {"model": len(held_out) / 2, "other": 0}
    assert against["accuracy"]["model"]["value"] == pytest.approx(summary["top_k"]["1"] / 2)


def test_a_model_of_names_is_compared_with_one_of_codes_either_way_round(train, held_out, tree):
    nodes = [replace(node, name=f"Kind {node.id}") for node in tree.taxonomy.nodes]
    graph = LabelGraph(Taxonomy((*nodes, Node("unused", "Unused"))))
    of_codes = GraphClassifier(graph).fit(train.features, train.labels)
    of_names = GraphClassifier().fit(train.features, [f"kind_{code}" for code in train.labels])
    names = [f"kind_{code}" for code in held_out.labels]
    expected = 100 * of_names.score(held_out.features, names)

    reports = [report_of(model, held_out) for model in (of_codes, of_names)]
    assert reports[1].against(reports[0]).summary["top_k"]["1"] == pytest.approx(expected)
    against = reports[0].against(reports[1]).summary["against"]
    assert against["accuracy"]["other"]["value"] == pytest.approx(expected)


def test_merged_classes_are_warned_of(baseline, train, held_out):
    merged = GraphClassifier().fit(train.features, train.labels).update(merge={"c00": "c01"})
    paired = report_of(baseline, held_out).against(report_of(merged, held_out))
    with pytest.warns(UserWarning, match="one class to one model and several to the other"):
        assert paired.summary["against"]["without_a_class"]["other"] == 0


def test_what_cannot_be_paired_is_refused(report, baseline, train, held_out):
    with pytest.raises(InputError, match="score_report"):
        report.against(baseline)
    with pytest.raises(InputError, match="other rows"):
        report.against(report_of(baseline, held_out[1:]))

    unrelated = GraphClassifier().fit(train.features, [f"x{label}" for label in train.labels])
    with pytest.raises(InputError, match="none for the labels"):
        report.against(report_of(unrelated, held_out))

    halves = [held_out[start::2] for start in (0, 1)]
    models = [GraphClassifier().fit(half.features, half.labels) for half in halves]
    with pytest.raises(InputError, match="neither has learned from"):
        report_of(models[0], held_out).against(report_of(models[1], held_out))


def test_texts_in_another_order_are_not_paired(embedded):
    classifier = GraphClassifier(encoder="words").fit(["pay bill", "lost parcel"], ["pay", "ship"])
    rows = pd.DataFrame({"text": ["my bill", "my parcel"], "label": ["pay", "ship"]})
    ours, theirs = (classifier.score_report(one.text, one.label) for one in (rows, rows[::-1]))
    with pytest.raises(InputError, match="other rows"):
        ours.against(theirs)
