import numpy as np
import pytest

from fsgraph import LabelGraph
from fsgraph.graphs.kernels import make_kernels
from fsgraph.learners.prior import likelihood
from fsgraph.learners.prior.likelihood import fit_kernel_weights, share_of
from fsgraph.learners.prior.process import SampleMeans


def sample_means_near(means, rng):
    noisy = means + rng.normal(size=means.shape)
    return SampleMeans(np.arange(len(means)), noisy, noise=np.ones(len(means)))


@pytest.mark.parametrize("text_helps", [False, True])
@pytest.mark.parametrize("graph_helps", [False, True])
def test_only_a_source_that_tells_something_gets_weight(planted, tree, graph_helps, text_helps):
    rng = np.random.default_rng(0)
    text = rng.normal(size=(48, 4))
    means = 0.5 * rng.normal(size=(48, 64))
    if graph_helps:
        means += rng.normal(size=(6, 64)).repeat(8, axis=0)
    if text_helps:
        means += 0.5 * text @ rng.normal(size=(4, 64))

    kernels = make_kernels(tree, planted.classes, dict(zip(planted.classes, text)), dense=False)
    chosen = fit_kernel_weights(kernels, sample_means_near(means, rng))
    assert (share_of("graph", chosen) > 0) == graph_helps
    assert ("text" in chosen.weights) == text_helps


def test_a_sample_of_many_classes_keeps_siblings_together(monkeypatch):
    monkeypatch.setattr(likelihood, "MOST_CLASSES", 20)
    rng = np.random.default_rng(0)
    family = np.minimum(np.arange(1000), np.arange(1000)[::-1])  # siblings are far apart
    graph = LabelGraph.from_edges((f"f{family[code]}", code) for code in range(1000))
    kernels = make_kernels(graph, [str(code) for code in range(1000)], dense=False)
    means = rng.normal(size=(500, 200))[family]
    assert share_of("graph", fit_kernel_weights(kernels, sample_means_near(means, rng))) > 0.5
