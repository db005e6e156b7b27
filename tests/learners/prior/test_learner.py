from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from fsgraph import evaluate, part
from fsgraph.graphs.kernels import make_kernels
from fsgraph.learners.prior.learner import Prior


@pytest.fixture
def prior(planted, tree):
    learner = Prior()
    learner.prepare(part(planted, "base"), tree)
    return learner


def with_more_noise(data, scale):
    noise = torch.randn(data.features.shape, generator=torch.Generator().manual_seed(0))
    return replace(data, features=data.features + scale * noise)


def test_base_classes_are_left_out_of_their_own_prior(prior, tree):
    names = prior.base_names
    stage = prior.first_stage(names)
    playing = np.array([7, 2, 8])
    gaussian = stage(torch.from_numpy(playing)[None])

    others = np.setdiff1d(np.arange(len(names)), playing)
    K = stage.process.weights.covariance(make_kernels(tree, names).dense())
    noise = prior.whitening.variance / 40 * np.eye(len(others))
    gain = K[playing][:, others] @ np.linalg.inv(K[others][:, others] + noise)
    covariance = K[playing][:, playing] - gain @ K[others][:, playing]
    assert np.allclose(gaussian.mean[0], gain @ prior.statistics.means[others].numpy(), atol=1e-5)
    assert np.allclose(gaussian.covariance[0], covariance, atol=1e-6)


@pytest.mark.parametrize(("scale", "least", "most"), [(2, 1.5, 3), (100, 4.99, 5.01)])
def test_noisier_validation_classes_raise_the_noise_up_to_a_limit(
    prior, planted, scale, least, most
):
    stage_before = prior.first_stage(("c06", "c07"))
    prior.calibrate(with_more_noise(part(planted, "val"), scale))
    assert least < prior.support_variance / prior.whitening.variance < most
    assert prior.first_stage(("c06", "c07")) is not stage_before


def test_too_few_validation_classes_change_nothing(prior, planted):
    val = with_more_noise(part(planted, "val"), scale=100)
    variance = prior.support_variance
    prior.calibrate(val[np.isin(val.labels, val.classes[:4])])
    assert prior.support_variance == variance


def test_one_base_class_is_refused(planted):
    with pytest.raises(ValueError, match="needs two or more, not 1"):
        Prior().prepare(planted[planted.labels == "c00"], None)


def test_all_arms_share_one_eigendecomposition(planted, tree, monkeypatch):
    eigh = Mock(wraps=torch.linalg.eigh)
    monkeypatch.setattr(torch.linalg, "eigh", eigh)
    evaluate(planted, graph=tree, episodes=10)
    assert eigh.call_count == 1
