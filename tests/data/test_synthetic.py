import pytest
import torch

from fsgraph import part
from fsgraph.data.synthetic import synthetic_tree


def test_the_classes_are_the_leaves_and_half_are_novel():
    tree = synthetic_tree(height=3, per_class=5)
    parents = {parent for parent, _ in tree.graph.edges}
    assert set(tree.features.classes) == set(tree.graph.nodes) - parents
    assert len(part(tree.features, "base").classes) == 4
    assert len(part(tree.features, "novel").classes) == 4


def test_siblings_are_close_but_apart_on_a_scale_of_one():
    centres = synthetic_tree(height=3, spread=0, per_class=1).features.features
    sibling_distances = (centres[::2] - centres[1::2]).norm(dim=1)
    assert sibling_distances.min() > 0.1
    assert sibling_distances.mean() < torch.pdist(centres).mean() / 2
    assert centres.square().sum(1).mean().sqrt() == pytest.approx(1, abs=0.15)
