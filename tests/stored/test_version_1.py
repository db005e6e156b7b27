import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fsgraph import FeatureSet, GraphClassifier, evaluate
from fsgraph.training.train import load_trained

V1 = Path(__file__).parent / "v1"


def test_version_1_feature_set():
    features = FeatureSet.load(V1 / "features.npz")
    assert features.features.shape == (240, 8) and features.meta["version"] == 1
    assert (
        features.ids[7] == "row 7"
        and set(features.role) == {"train", "test"}
        and len(set(features.split)) == 3
    )


def test_version_1_model_answers_as_it_did_and_still_learns():
    model, features = (
        GraphClassifier.load(V1 / "model.safetensors"),
        FeatureSet.load(V1 / "features.npz"),
    )
    assert np.allclose(
        model.predict_proba(features.features[::20]), np.loadtxt(V1 / "answers.txt"), atol=1e-4
    )
    assert len(model.partial_fit(features.features[:1], ["spare"]).classes_) == 22


def test_version_1_checkpoint():
    trained = load_trained(V1 / "checkpoint.safetensors")
    result = evaluate(
        FeatureSet.load(V1 / "features.npz"), learner=trained.learner, queries=5, episodes=20
    )
    assert (
        trained.recipe.name == "matching"
        and trained.log[-1]["step"] == 2
        and result.baseline.mean > 60
    )


def test_a_write_that_is_killed_halfway_leaves_the_old_model(tmp_path):
    (path := tmp_path / "model").write_bytes(old := (V1 / "model.safetensors").read_bytes())
    script = f"""
import os, pathlib, signal, fsgraph
def half(path, data):
    with path.open("wb") as file:
        file.write(data[: len(data) // 2])
    os.kill(os.getpid(), signal.SIGKILL)
pathlib.Path.write_bytes = half
fsgraph.GraphClassifier.load({str(path)!r}).save({str(path)!r})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert path.read_bytes() == old


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:-100], "damaged"),
        (lambda data: data.replace(rb"\"version\": 1", rb"\"version\": 2"), "Upgrade"),
        (lambda data: (V1 / "checkpoint.safetensors").read_bytes(), "is a checkpoint"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(write, change, cause):
    with pytest.raises(ValueError, match=cause):
        GraphClassifier.load(write("model", change((V1 / "model.safetensors").read_bytes())))
