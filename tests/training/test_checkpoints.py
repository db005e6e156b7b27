"""Real checkpoints of each version are in tests/stored."""

import pytest
import torch
from safetensors.torch import load_file
from torch import nn
from torch.testing import assert_close

from fsgraph.basics.errors import InputError
from fsgraph.basics.runtime import seeded
from fsgraph.learners.baselines.kgtn import KGTN
from fsgraph.training.checkpoints import RunFolder, Stretch, to_version_2
from fsgraph.training.optimizers import Schedule, make_optimizers


def log_of(*accuracies):
    return [
        {"step": step, "loss": 1.0, "validation": accuracy}
        for step, accuracy in enumerate(accuracies, start=1)
    ]


def small_network(seed):
    with seeded(seed):
        return nn.Sequential(nn.Conv2d(1, 2, 2, bias=False), nn.BatchNorm2d(2))


def take_step(model, optimizers, step):
    with seeded(step):
        loss = model(torch.randn(4, 1, 3, 3)).exp().mean()
    model.zero_grad()
    loss.backward()
    for optimizer in optimizers:
        optimizer.step()


@pytest.mark.parametrize("optimizer", ["adam", "sgd", "muon"])
def test_a_restored_model_takes_the_same_next_step(tmp_path, optimizer):
    schedule = Schedule(steps=2, batch=1, optimizer=optimizer, lr=0.1)
    folder = RunFolder(tmp_path, {"crops": (16, 32)})
    original = small_network(seed=0)
    optimizers = make_optimizers(original, schedule)
    take_step(original, optimizers, step=0)
    folder.save(original, optimizers, log_of(50.0))
    take_step(original, optimizers, step=1)

    restored = small_network(seed=1)
    new_optimizers = make_optimizers(restored, schedule)
    assert folder.restore(restored, new_optimizers) == (log_of(50.0), Stretch())
    take_step(restored, new_optimizers, step=1)
    assert_close(restored.state_dict(), original.state_dict(), atol=0, rtol=0)


def test_the_best_checkpoint_is_the_first_at_the_highest_accuracy(tmp_path):
    folder = RunFolder(tmp_path, {})
    model = nn.Linear(1, 1, bias=False)
    log = log_of(50.0, 70.0, 70.0)
    for step in (1, 2, 3):
        nn.init.constant_(model.weight, step)
        folder.save(model, [], log[:step])
    assert load_file(folder.best)["weight"] == 2
    assert load_file(folder.last)["weight"] == 3


def test_a_save_that_fails_does_not_move_the_point_of_resuming(tmp_path):
    folder = RunFolder(tmp_path, {})
    (tmp_path / "curve.png").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        folder.save(nn.Linear(1, 1), [], log_of(50.0))
    assert folder.best.exists()
    assert not folder.last.exists()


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
