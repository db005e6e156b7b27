"""The migration alone. Real checkpoints of each version are in tests/stored."""

import torch

from fsgraph.learners.baselines.kgtn import KGTN
from fsgraph.training.checkpoints import to_version_2


def test_the_three_scalars_are_kgtn_s_first_parameters_in_the_order_of_the_vector():
    migrated = to_version_2({"learner.dials": torch.tensor([1.0, 2.0, 3.0])})
    names = [f"learner.{name}" for name, _ in KGTN(4).named_parameters()]
    assert [migrated[name] for name in names[:3]] == [1, 2, 3]


def test_each_scalar_counts_its_own_steps():
    version_1 = {"learner.dials": torch.zeros(3), "optimizer/0/0/step": torch.tensor(7.0)}
    migrated = to_version_2(version_1)
    migrated["optimizer/0/0/step"] += 1
    assert [migrated[f"optimizer/0/{place}/step"] for place in range(3)] == [8, 7, 7]


def test_other_checkpoints_keep_their_names():
    tensors = {"learner.bias": torch.ones(3), "optimizer/0/0/exp_avg": torch.ones(3)}
    assert to_version_2(tensors).keys() == tensors.keys()
