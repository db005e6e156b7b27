import numpy as np
import pytest
import torch
from sklearn.covariance import oas

from fsgraph.learners.prior.whitening import fit_whitening


def noisy_classes(examples_per_class):
    generator = torch.Generator().manual_seed(0)
    codes = torch.arange(6).repeat(examples_per_class)
    noise = torch.randn(len(codes), 5, generator=generator) * torch.tensor([4, 2, 1, 1, 0.5])
    return 5 * torch.randn(6, 5, generator=generator)[codes] + noise, codes


@pytest.mark.parametrize("floor", [0.0, 0.6])
def test_the_matrix_is_the_inverse_root_of_the_shrunk_covariance(floor):
    x, codes = noisy_classes(examples_per_class=10)
    centred = (x - x.mean(0)).double().numpy()
    u = (centred / np.linalg.norm(centred, axis=1, keepdims=True)).reshape(10, 6, 5)
    # Helmert contrasts are independent residuals: one fewer than the examples of each class.
    contrasts = [(u[:k].mean(0) - u[k]) * (k / (k + 1)) ** 0.5 for k in range(1, 10)]
    residuals = np.concatenate(contrasts)
    _, oracle = oas(residuals, assume_centered=True)
    assert 0 < oracle < 0.6

    shrinkage = max(floor, oracle)
    scatter = residuals.T @ residuals
    shrunk = (1 - shrinkage) * 5 * scatter / scatter.trace() + shrinkage * np.eye(5)
    matrix = fit_whitening(x, codes, floor).matrix.numpy()
    assert np.allclose(matrix @ shrunk @ matrix, np.eye(5), atol=1e-4)


def test_with_one_example_a_class_the_noise_is_a_share_of_the_total():
    x, codes = noisy_classes(examples_per_class=1)
    whitening = fit_whitening(x, codes)
    assert whitening.variance == pytest.approx(0.8 * float(whitening(x).square().mean()), rel=1e-4)
    assert whitening.temperature == pytest.approx(whitening.variance)


def test_identical_examples_give_finite_features_and_some_noise():
    x = torch.ones(4, 3)
    whitening = fit_whitening(x, torch.tensor([0, 0, 1, 1]))
    assert whitening(x).isfinite().all()
    assert whitening.variance > 0
    assert whitening.temperature > 0
