from dataclasses import replace

import numpy as np
import pytest

from fsgraph import FeatureSet
from fsgraph.data.fixed_test import lowshot_plan


@pytest.fixture
def pets():
    """Three classes, not in sorted order, each with two test and four training examples."""
    labels = np.repeat(["fox", "ant", "cat"], 6)
    return FeatureSet(
        np.zeros((18, 1)),
        labels,
        split=np.repeat(["novel", "base", "novel"], 6),
        role=np.tile(["test"] * 2 + ["train"] * 4, 3),
        ids=[f"{label}{row % 6}" for row, label in enumerate(labels)],
    )


def test_the_support_is_training_examples_with_their_own_labels(pets):
    plan = lowshot_plan(pets, "novel", shot=2)
    names = np.array(plan.names)
    assert plan.names == ("cat", "fox")
    assert plan.labelled.all()
    assert (pets.role[plan.support_rows] == "train").all()
    assert (pets.labels[plan.support_rows] == names[plan.support_truth]).all()
    assert plan.query_rows.tolist() == [[0, 1, 12, 13]] * 5
    assert plan.query_labels.tolist() == [[1, 1, 0, 0]] * 5


def test_draws_differ_and_follow_the_seed(pets):
    def supports(seed):
        return lowshot_plan(pets, "novel", shot=2, seed=seed).support_rows.tolist()

    assert supports(0) == supports(0)
    assert supports(0) != supports(1)
    assert supports(0)[0] != supports(0)[1]


def test_listed_draws_give_their_first_examples(pets):
    draws = [{"fox": ["fox5", "fox2", "fox3"], "cat": ["cat4", "cat3", "cat2"]}]
    plan = lowshot_plan(pets, "novel", shot=2, draws=draws)
    assert pets.ids[plan.support_rows[0]].tolist() == ["cat4", "cat3", "fox5", "fox2"]


def test_a_mistake_is_named(pets):
    with pytest.raises(ValueError, match="fewer than 5 training examples: cat, fox"):
        lowshot_plan(pets, "novel", shot=5)
    with pytest.raises(ValueError, match="train and test roles"):
        lowshot_plan(replace(pets, role=None), "novel", shot=1)
