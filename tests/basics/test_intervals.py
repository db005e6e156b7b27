import numpy as np
import pytest
from scipy import stats

from fsgraph.basics.intervals import Estimate, estimate


@pytest.mark.parametrize("count", [2, 5, 600])
def test_the_interval_is_that_of_a_t_test(count):
    values = np.random.default_rng(0).normal(50, 10, count)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    found = estimate(values)
    assert found.mean - found.ci95 == pytest.approx(expected.low)
    assert found.mean + found.ci95 == pytest.approx(expected.high)


def test_a_number_format_applies_to_the_mean_alone():
    assert f"{Estimate(61.26, 0.5):.1f}" == "61.3"
