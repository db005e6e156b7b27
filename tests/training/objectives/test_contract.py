import numpy as np
import pytest

from fsgraph import FeatureSet
from fsgraph.training.objectives.contract import is_base_training, validation_rows


def test_without_roles_every_base_example_is_for_training():
    data = FeatureSet(np.eye(3), ["a", "b", "c"], split=["base", "val", "novel"])
    assert is_base_training(data).tolist() == [True, False, False]


@pytest.mark.parametrize(("classes", "expected"), [(10, 300), (80, 2000), (150, 3000)])
def test_the_validation_sample_is_fixed_and_spread_over_the_classes(classes, expected):
    labels = np.arange(classes + 5).repeat(30)
    split = np.where(labels < 5, "novel", "val")
    data = FeatureSet(np.ones((len(labels), 1)), labels.astype(str), split=split)

    rows = validation_rows(data)
    assert len(set(rows)) == expected
    assert set(labels[rows]) == set(range(5, classes + 5))
    assert np.array_equal(rows, validation_rows(data))
