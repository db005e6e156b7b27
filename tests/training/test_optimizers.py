import pytest
import torch
from torch import nn
from torch.testing import assert_close

from fsgraph.basics.errors import InputError
from fsgraph.basics.runtime import seeded
from fsgraph.training.optimizers import Muon, Schedule, make_optimizers, orthogonalize


def orthogonalize_by_svd(matrix):
    u, sigma, v_transposed = torch.linalg.svd(matrix / matrix.norm(), full_matrices=False)
    for _ in range(5):
        sigma = 3.4445 * sigma - 4.775 * sigma**3 + 2.0315 * sigma**5
    return u @ torch.diag(sigma) @ v_transposed


@pytest.mark.parametrize(
    ("decay", "steps", "expected"),
    [
        ("linear", 200, {0: 0.25, 2: 0.75, 100: 0.5, 199: 0.005}),
        ("thirds", 90, {0: 1, 29: 1, 30: 0.1, 59: 0.1, 60: 0.01, 89: 0.01}),
        ("halves", 80_000, {14_999: 1, 15_000: 0.5, 30_000: 0.25, 79_999: 1 / 32}),
        ("constant", 10, {0: 1, 9: 1}),
    ],
)
def test_the_share_of_the_rate(decay, steps, expected):
    schedule = Schedule(steps=steps, batch=1, decay=decay)
    assert {step: schedule.factor(step) for step in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "mistake",
    [{"steps": 0}, {"batch": 2.5}, {"parts": 0}, {"optimizer": "lion"}, {"decay": "cosine"}],
)
def test_a_schedule_names_the_setting_that_is_wrong(mistake):
    (name,) = mistake
    with pytest.raises(InputError, match=name):
        Schedule(**({"steps": 1, "batch": 1} | mistake))


@pytest.mark.parametrize("shape", [(4, 9), (9, 4)])
def test_orthogonalize_acts_on_the_singular_values_alone(shape):
    with seeded(0):
        matrix = torch.randn(shape, dtype=torch.float64)
    assert_close(orthogonalize(matrix), orthogonalize_by_svd(matrix))


def test_two_steps_of_muon_by_hand():
    # Autocast leaves float64 alone, so the test is as exact on a CPU that is fast at bfloat16.
    with seeded(0):
        start, first, second = torch.randn(3, 4, 2, 3, 3, dtype=torch.float64)
    weight = nn.Parameter(start.clone())
    muon = Muon([weight], lr=0.1)
    for gradient in (first, second):
        weight.grad = gradient
        muon.step()

    expected = start.flatten(1)
    for nesterov in (1.9 * first, 1.9 * second + 0.81 * first):
        rescaled = 2 * expected / expected.norm()  # the root of four filters
        expected = rescaled - 0.1 * orthogonalize_by_svd(nesterov.flatten(1))
    assert_close(weight.detach().flatten(1), expected)


def test_muon_takes_the_convolutions_and_adam_the_rest():
    model = nn.Sequential(nn.Conv2d(3, 4, 3, bias=False), nn.BatchNorm2d(4), nn.Linear(4, 2))
    muon, adam = make_optimizers(model, Schedule(steps=1, batch=1, optimizer="muon", lr=0.2))

    assert [weight.ndim for weight in muon.param_groups[0]["params"]] == [4]
    assert [weight.ndim for weight in adam.param_groups[0]["params"]] == [1, 1, 2, 1]
    assert muon.defaults["lr"] == 0.2
    assert adam.defaults["lr"] == pytest.approx(0.01)
