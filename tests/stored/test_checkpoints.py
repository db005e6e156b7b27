"""Checkpoints of every format version give the scores that they gave when they were written."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from torch.testing import assert_close

from fsgraph.basics.storage import load_tensors
from fsgraph.data.episodes import Sampler
from fsgraph.data.features import part
from fsgraph.training.train import load_trained, train

STORED = Path(__file__).parent
STOPPED_RUN = STORED / "v1/stopped-run"
KGTN_SCALARS = ["learner.raw_scale", "learner.raw_falloff", "learner.raw_neighbour_gain"]

# Another CPU rounds otherwise. Scores are of order 10, and a step moves a weight by about 0.01.
SCORE_TOLERANCE = 2e-3
WEIGHT_TOLERANCE = 1e-4


def checkpoints(version):
    return STORED / f"v{version}/checkpoints"


def old_scores(version):
    """By the checkpoint's name, with ` adapted` after it for the learner that adapts."""
    return json.loads((checkpoints(version) / "scores.json").read_text())


def cases():
    for version in (1, 2):
        for case in old_scores(version):
            yield version, case


@torch.no_grad()
def scores_of(learner, features, graph):
    sampler = Sampler(features.labels, features.split == "novel")
    plan = sampler.draw(way=5, shot=2, unlabelled=1, queries=1, episodes=2, seed=0)
    learner.prepare(part(features, "base"), graph)
    return learner(plan.gather(features.features, oracle=True)).flatten()


@pytest.mark.parametrize(("version", "count"), [(1, 9), (2, 1)])
def test_every_stored_checkpoint_has_its_version_and_its_scores(version, count):
    paths = list(checkpoints(version).glob("*.safetensors"))
    assert len(paths) == count
    for path in paths:
        _, meta = load_tensors(path, "checkpoint")
        assert meta["version"] == version
        assert path.stem in old_scores(version)


@pytest.mark.parametrize(("version", "case"), list(cases()))
def test_a_checkpoint_gives_its_old_scores(features, graph, version, case):
    name = case.removesuffix(" adapted")
    learner = load_trained(checkpoints(version) / f"{name}.safetensors").learner
    if case.endswith(" adapted"):
        learner = learner.adapted()

    expected = torch.tensor(old_scores(version)[case])
    assert_close(scores_of(learner, features, graph), expected, atol=SCORE_TOLERANCE, rtol=0)


def test_a_stopped_version_1_run_ends_where_the_unbroken_run_did(features, graph, tmp_path):
    for name in ("last.safetensors", "best.safetensors"):
        shutil.copy(STOPPED_RUN / name, tmp_path)
    stopped = load_trained(tmp_path / "last.safetensors")
    assert stopped.log[-1]["step"] < stopped.recipe.schedule.steps

    train(stopped.recipe, features, tmp_path, graph=graph, resume=True, device="cpu")
    resumed, meta = load_tensors(tmp_path / "last.safetensors", "checkpoint")
    assert meta["version"] == 2
    assert meta["log"][0] == stopped.log[0]  # its seconds too, so it did not start again

    # The finished run is read as it is, so that the migration is not compared with itself.
    finished = load_file(STOPPED_RUN / "finished.safetensors")
    resumed["learner.dials"] = torch.stack([resumed.pop(name) for name in KGTN_SCALARS])
    weights = [name for name in finished if name.startswith("learner.")]
    assert len(weights) == 6
    for name in weights:
        assert_close(resumed[name], finished[name], atol=WEIGHT_TOLERANCE, rtol=0)
