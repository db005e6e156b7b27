import numpy as np
import pytest

from fsgraph import evaluate
from fsgraph.basics.errors import InputError


@pytest.fixture(scope="module")
def result(planted, tree):
    return evaluate(planted, graph=tree, episodes=40)


def test_predictions_name_real_rows_and_give_the_accuracy(result, planted):
    table = result.predictions()
    assert len(table) == 40 * 75
    assert (planted.labels[table.row] == table.label).all()
    for arm, accuracy in result.to_frame().accuracy.items():
        assert 100 * (table[arm] == table.label).mean() == pytest.approx(accuracy)


def test_the_measures_are_those_of_the_predictions(result):
    """In the tree, a sibling is one step away and any other class two."""
    table = result.predictions()
    family = table[["label", "graph"]].map(lambda label: int(label[1:]) // 8)
    steps = np.select([table.label == table.graph, family.label == family.graph], [0, 1], 2)

    measured = result.mistakes(k=1).loc["graph"]
    assert measured.severity == pytest.approx(steps[steps > 0].mean())
    assert measured.distance == pytest.approx(steps.mean())
    assert measured.distance_change < -measured.distance_change_ci95


def test_among_all_classes_every_arm_is_as_far(result):
    assert result.mistakes(k=5).distance_change.abs().max() == pytest.approx(0)


def test_a_learner_without_a_graph_needs_one_to_be_measured_in(planted, tree):
    result = evaluate(planted, learner="centroid", episodes=2)
    assert list(result.mistakes(graph=tree).index) == ["baseline"]
    with pytest.raises(InputError, match="used no graph"):
        result.mistakes()
    with pytest.raises(InputError, match="k cannot be 6"):
        result.mistakes(k=6, graph=tree)


def test_the_interval_over_classes_does_not_shrink_with_the_episodes(planted):
    few, many = (evaluate(planted, learner="centroid", episodes=count) for count in (100, 900))
    assert many.baseline.ci95 < few.baseline.ci95 / 2
    over_classes = many.to_dict()["over_classes"]["baseline"]
    assert over_classes["mean"] == pytest.approx(many.baseline.mean)
    assert over_classes["ci95"] > 0.7 * few.to_frame(over="classes").accuracy_ci95["baseline"]


def test_latex_has_the_figures_and_no_bare_percent_sign(result):
    _title, *table = result.to_latex().splitlines()
    assert f"${result.gain.mean:+.2f} \\pm {result.gain.ci95:.2f}$" in table[5]
    assert "%" not in "".join(table).replace("\\%", "")
