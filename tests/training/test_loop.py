import os
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
import torch
from safetensors.torch import load_file
from torch import nn
from torch.testing import assert_close

from fsgraph.basics.clock import OutOfTime, time_limit
from fsgraph.basics.errors import InputError
from fsgraph.basics.processes import Worker
from fsgraph.training.checkpoints import RunFolder
from fsgraph.training.loop import (
    compute_gradient,
    micro_batches_of,
    parts_of_run,
    run,
    update_weights,
)
from fsgraph.training.objectives.contract import Objective
from fsgraph.training.optimizers import Schedule
from fsgraph.training.train import load_trained

TRAIN = ["train", "s2m2", "--scale", "smoke"]


class Recorder(Objective):
    """Its loss is its weight times a random slope. It notes the slopes, and the mode it was in."""

    def __init__(self, start=0.0):
        super().__init__()
        self.weight = nn.Parameter(torch.tensor(start))
        self.slopes = []
        self.modes = []

    def forward(self, micro_batch):
        self.modes.append(("step", self.training, torch.is_grad_enabled()))
        self.slopes.append(torch.rand(()).item())
        return self.weight * self.slopes[-1]

    def validate(self):
        self.modes.append(("validation", self.training, torch.is_grad_enabled()))
        return 50.0


def last_tensors(folder):
    return load_file(folder / "last.safetensors")


def test_a_run_that_dies_between_two_validations_goes_on_from_its_last_save(tmp_path, monkeypatch):
    class Dies(Recorder):
        def forward(self, micro_batch):
            if micro_batch.step == 7:
                raise KeyboardInterrupt
            return super().forward(micro_batch)

    schedule = Schedule(steps=10, batch=1, validations=1)
    unbroken = Recorder()
    run(unbroken, schedule, RunFolder(tmp_path / "whole", {}))

    monkeypatch.setattr("fsgraph.training.loop.SAVE_EVERY", -1)
    with pytest.raises(KeyboardInterrupt):
        run(Dies(), schedule, RunFolder(tmp_path / "killed", {}))
    resumed = Recorder()
    run(resumed, schedule, RunFolder(tmp_path / "killed", {}))
    assert resumed.slopes == unbroken.slopes[7:]
    assert torch.equal(resumed.weight, unbroken.weight)


def test_the_gradient_is_the_mean_over_the_parts_of_one_step():
    objective = Recorder()
    for step in range(2):
        compute_gradient(objective, micro_batches_of(Worker(), step, 3), seed=0, bf16=False)
    assert objective.weight.grad.item() == pytest.approx(sum(objective.slopes[3:]) / 3)


def test_each_seed_step_and_part_draws_numbers_of_its_own():
    objective = Recorder()
    random_state = torch.get_rng_state()
    for seed in (0, 1):
        for step in range(2):
            compute_gradient(objective, micro_batches_of(Worker(), step, 2), seed, bf16=False)
    assert len(set(objective.slopes)) == 8
    assert torch.equal(torch.get_rng_state(), random_state)


def test_processes_share_out_every_part_once():
    schedule = Schedule(steps=1, batch=6, parts=3)
    for rank, expected in enumerate([[0, 2, 4], [1, 3, 5]]):
        worker = Worker(rank, world_size=2)
        share = micro_batches_of(worker, step=0, parts=parts_of_run(schedule, worker))
        assert [micro_batch.part for micro_batch in share] == expected
        assert {micro_batch.parts for micro_batch in share} == {6}


def test_a_step_clips_entries_then_the_norm_and_follows_the_schedule():
    model = nn.ParameterList([torch.zeros(2)])
    model[0].grad = torch.tensor([100.0, 0.75])
    sgd = torch.optim.SGD(model.parameters(), lr=10)
    update_weights(model, [sgd], Schedule(steps=3, batch=1, clip=1.0, decay="thirds"), step=1)
    # The entries become (1, 0.75), whose norm is 1.25. The rate is a tenth of 10.
    assert model[0].tolist() == pytest.approx([-0.8, -0.6], abs=1e-5)


def test_a_run_validates_in_evaluation_mode_after_each_stretch_and_at_its_end(tmp_path):
    objective = Recorder()
    run(objective, Schedule(steps=5, batch=1, validations=2), RunFolder(tmp_path, {}))

    step = ("step", True, True)
    validation = ("validation", False, False)
    assert objective.modes == [step, step, step, validation, step, step, validation]
    assert pd.read_csv(tmp_path / "metrics.csv")["step"].tolist() == [3, 5]


def test_the_logged_loss_is_the_mean_of_its_own_stretch(tmp_path):
    objective = Recorder(start=1.0)
    run(objective, Schedule(steps=4, batch=1, validations=2, lr=0.0), RunFolder(tmp_path, {}))

    expected = [sum(objective.slopes[:2]) / 2, sum(objective.slopes[2:]) / 2]
    assert pd.read_csv(tmp_path / "metrics.csv")["loss"].tolist() == pytest.approx(expected)


def test_a_run_that_diverges_writes_no_checkpoint(tmp_path):
    with pytest.raises(InputError, match="no longer finite at step 1"):
        run(Recorder(start=torch.nan), Schedule(steps=2, batch=1), RunFolder(tmp_path, {}))
    assert os.listdir(tmp_path) == []


def test_a_batch_must_divide_into_its_parts(tmp_path):
    with pytest.raises(InputError, match="3 cannot be cut into 2"):
        run(Recorder(), Schedule(steps=1, batch=3, parts=2), RunFolder(tmp_path, {}))


def test_a_killed_run_resumes_to_the_same_weights(cli, toy_benchmark, tmp_path):
    command = [*TRAIN, toy_benchmark, "--steps", "40"]
    checkpoint = tmp_path / "killed/last.safetensors"

    killed = subprocess.Popen(
        [sys.executable, "-m", "fsgraph", *command, "-o", tmp_path / "killed"]
    )
    while not checkpoint.exists() and killed.poll() is None:
        time.sleep(0.01)
    killed.kill()
    assert killed.wait() == -signal.SIGKILL
    (first_entry,) = load_trained(checkpoint).log
    assert first_entry["step"] == 20

    cli(*command, "-o", tmp_path / "killed", "--resume")
    cli(*command, "-o", tmp_path / "whole")
    # A run that started again would reach the same weights too, but would log other seconds.
    assert load_trained(checkpoint).log[0] == first_entry
    resumed = last_tensors(tmp_path / "killed")
    assert_close(resumed, last_tensors(tmp_path / "whole"), atol=0, rtol=0)


def test_two_processes_equal_one_and_one_can_finish_their_run(
    cli, torchrun, toy_benchmark, tmp_path
):
    command = [*TRAIN, toy_benchmark, "--device", "cpu"]
    cli(*command, "-o", tmp_path / "one", "--parts", "2")  # which also decodes the images
    said = torchrun(2, *command, "-o", tmp_path / "two", "--minutes", 0)
    assert said.count("Stopped in time, at step 1 of 4") == 1
    cli(*command, "-o", tmp_path / "two", "--resume")  # in the two parts that it began with

    one = last_tensors(tmp_path / "one")
    two = last_tensors(tmp_path / "two")
    learned = [name for name in one if name.endswith(("weight", "bias"))]
    assert learned
    for name in learned:
        assert torch.allclose(one[name], two[name], atol=1e-6), name


def test_more_processes_cannot_take_over_a_run():
    with pytest.raises(InputError, match=r"2 part.*4 processes cannot share"):
        parts_of_run(Schedule(steps=1, batch=8), Worker(world_size=4), began_with=2)


def test_a_run_that_stops_after_every_step_logs_what_an_unbroken_one_does(tmp_path):
    schedule = Schedule(steps=5, batch=2, parts=2, validations=2, lr=0.1)
    whole = Recorder(start=1.0)
    run(whole, schedule, RunFolder(tmp_path / "whole", {}))

    folder = RunFolder(tmp_path / "stopped", {})
    for step in range(1, 5):
        with time_limit(0), pytest.raises(OutOfTime, match=f"at step {step} of 5"):
            run(Recorder(start=1.0), schedule, folder)
    last = Recorder()
    with time_limit(0):
        run(last, schedule, folder)

    assert last.slopes == whole.slopes[-2:]
    assert torch.equal(last.weight, whole.weight)
    logs = [pd.read_csv(tmp_path / name / "metrics.csv") for name in ("whole", "stopped")]
    assert logs[0].drop(columns="seconds").equals(logs[1].drop(columns="seconds"))
