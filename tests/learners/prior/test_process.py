import numpy as np
import pytest

from fsgraph import LabelGraph
from fsgraph.graphs.kernels import make_kernels
from fsgraph.learners.prior.process import (
    DenseSolver,
    KernelWeights,
    Process,
    SampleMeans,
    SparseSolver,
)


@pytest.mark.parametrize(("dense", "solver_class"), [(True, DenseSolver), (False, SparseSolver)])
def test_both_solvers_give_the_formula_with_two_parents_text_and_unseen_classes(
    dense, solver_class
):
    rng = np.random.default_rng(0)
    graph = LabelGraph.from_edges(["RX", "RY", "Xa", "Xb", "Xc", "Yc", "Yd", "Ye", "Zf"])
    text = {name: rng.normal(size=3) for name in "abcdef"}
    kernels = make_kernels(graph, list("abcdef"), text, dense=dense)
    weights = KernelWeights(
        {"identity": 0.1, "shared": 0.7, "rare": 0.4, "text": 0.3}, constant=2.0
    )
    seen = np.array([0, 2, 3, 5])
    observed = SampleMeans(seen, rng.normal(size=(4, 7)), noise=np.array([1, 0.5, 0.1, 2]))

    matrices = kernels.dense()
    K = 2.0 + sum(weight * matrices[name] for name, weight in weights.weights.items())
    gain = K[:, seen] @ np.linalg.inv(K[seen][:, seen] + np.diag(observed.noise))

    process = Process(kernels, weights, observed)
    assert isinstance(process.solver, solver_class)
    assert np.allclose(process.posterior(), gain @ observed.means)
    assert np.allclose(process.shares(4), gain[4])
    assert np.allclose(process.columns([4, 1]), K[:, [4, 1]])
