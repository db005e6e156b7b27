from dataclasses import replace

import pytest
import torch

from fsgraph import part
from fsgraph.basics.errors import InputError
from fsgraph.learners.gnn.both_graphs import LabelGNN


def test_the_extra_nodes_ignore_unlabelled_examples(planted, tree, episodes):
    gnn = LabelGNN(32, hidden=(8,))
    gnn.prepare(part(planted, "base"), tree.select(planted.classes))
    unlabelled = episodes.support_labels < 0
    moved = replace(episodes, support=episodes.support + 5 * unlabelled[..., None])
    assert torch.equal(gnn.class_examples(moved), gnn.class_examples(episodes))


@pytest.mark.parametrize("options", [{"frozen": False}, {"buy": "random"}])
def test_pixels_and_purchases_are_refused(options):
    with pytest.raises(InputError, match="frozen features, and buys no labels"):
        LabelGNN(32, hidden=(8,), **options)
