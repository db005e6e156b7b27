import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fsgraph import GraphClassifier, evaluate
from fsgraph.training.train import load_trained

V1 = Path(__file__).parent / "v1"

SAVE_AND_DIE_HALFWAY = """
import os, pathlib, signal, sys
import fsgraph

def write_half(path, data):
    with path.open("wb") as file:
        file.write(data[: len(data) // 2])
    os.kill(os.getpid(), signal.SIGKILL)

pathlib.Path.write_bytes = write_half
fsgraph.GraphClassifier.load(sys.argv[1]).save(sys.argv[1])
"""


def test_version_1_feature_set(features):
    assert features.features.shape == (240, 8)
    assert features.meta["version"] == 1
    assert features.ids[7] == "row 7"
    assert set(features.role) == {"train", "test"}
    assert set(features.split) == {"base", "val", "novel"}


def test_version_1_model_answers_as_it_did_and_still_learns(features):
    model = GraphClassifier.load(V1 / "model.safetensors")
    answers = model.predict_proba(features.features[::20])
    assert np.allclose(answers, np.loadtxt(V1 / "answers.txt"), atol=1e-4)

    model.partial_fit(features.features[:1], ["spare"])
    assert len(model.classes_) == 22


def test_version_1_model_says_to_fit_again_for_what_needs_examples(features):
    model = GraphClassifier.load(V1 / "model.safetensors")
    assert model.estimated_accuracy_ is None
    model.set_params(class_prior="observed")
    with pytest.raises(ValueError, match="Fit it again"):
        model.partial_fit(features.features[:1], features.labels[:1])

    assert model.fit(features.features, features.labels).estimated_accuracy_ is not None


@pytest.mark.parametrize(
    "command",
    [
        ["audit"],
        ["predict", V1 / "features.npz", "--reject", 0.05],
        ["predict", V1 / "features.npz", "--explain"],
        ["update", "--remove-ids", "row 7", "-o", "unwritten"],
    ],
)
def test_version_1_model_is_refused_by_the_commands_that_need_examples(cli, command):
    name, *options = command
    assert "Fit it again" in cli(name, V1 / "model.safetensors", *options, fails=True)


def test_version_1_model_takes_an_update_of_new_examples(cli, features, tmp_path):
    features[np.flatnonzero(features.role == "train")[:3]].save(tmp_path / "new.npz")
    command = ["update", V1 / "model.safetensors", tmp_path / "new.npz", "-o", tmp_path / "model"]
    assert "examples added: 3" in cli(*command)
    before = GraphClassifier.load(V1 / "model.safetensors").counts_.sum()
    assert GraphClassifier.load(tmp_path / "model").counts_.sum() == before + 3


def test_version_1_model_is_scored_as_it_was(cli):
    summary = cli("score", V1 / "model.safetensors", V1 / "features.npz", "--json")
    assert summary["calibration_error"] == pytest.approx(0.0081315, abs=1e-6)
    assert summary["shuffled_gain"] == {"mean": 0, "ci95": 0}


def test_version_1_checkpoint(features):
    trained = load_trained(V1 / "checkpoint.safetensors")
    assert trained.recipe.name == "matching"
    assert trained.log[-1]["step"] == 2

    result = evaluate(features, learner=trained.learner, queries=5, episodes=20)
    assert result.baseline.mean > 60


def test_a_write_that_is_killed_halfway_leaves_the_old_model(write):
    old = (V1 / "model.safetensors").read_bytes()
    path = write("model", old)
    writer = subprocess.run([sys.executable, "-c", SAVE_AND_DIE_HALFWAY, path])
    assert writer.returncode == -signal.SIGKILL
    assert path.read_bytes() == old


def test_a_model_that_is_cut_short_says_so(write):
    model = (V1 / "model.safetensors").read_bytes()
    with pytest.raises(ValueError, match="damaged"):
        GraphClassifier.load(write("model", model[:-100]))


def test_a_model_from_a_later_release_says_to_upgrade(write):
    model = (V1 / "model.safetensors").read_bytes()
    later = model.replace(rb"\"version\": 1", rb"\"version\": 9")
    with pytest.raises(ValueError, match="Upgrade"):
        GraphClassifier.load(write("model", later))


def test_a_checkpoint_is_not_taken_for_a_model():
    with pytest.raises(ValueError, match="is a checkpoint"):
        GraphClassifier.load(V1 / "checkpoint.safetensors")
