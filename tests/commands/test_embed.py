import shutil
from collections import Counter
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from fsgraph import FeatureSet
from fsgraph.data import images
from fsgraph.encoders import embedding
from fsgraph.encoders.input_encoder import BLOCK


def test_a_benchmark_keeps_its_split(cli, toy_benchmark, encoder, tmp_path):
    out = tmp_path / "features.npz"
    said = cli("embed", toy_benchmark, "--layout", "mini-imagenet", "--encoder", encoder, "-o", out)
    assert "600 examples of 20 classes" in said
    assert Counter(FeatureSet.load(out).split) == {"base": 240, "val": 180, "novel": 180}


def test_an_interrupted_embedding_resumes(cli, toy_benchmark, encoder, tmp_path, monkeypatch):
    photos = shutil.copytree(toy_benchmark / "val", tmp_path / "photos")
    command = ["embed", photos, "--encoder", encoder, "-o"]
    monkeypatch.setattr(embedding, "BLOCK", 64)
    cli(*command, tmp_path / "whole.npz")

    last_photo = max(photos.glob("*/*"))
    intact = last_photo.read_bytes()
    last_photo.write_bytes(intact[:40])
    assert last_photo.name in cli(*command, tmp_path / "resumed.npz", fails=True)

    last_photo.write_bytes(intact)
    open_image = Mock(wraps=images.open_image)
    monkeypatch.setattr("fsgraph.encoders.encoder.open_image", open_image)
    cli(*command, tmp_path / "resumed.npz")

    assert open_image.call_count == 180 - 2 * 64  # two blocks were done before the failure
    whole = FeatureSet.load(tmp_path / "whole.npz")
    resumed = FeatureSet.load(tmp_path / "resumed.npz")
    assert torch.equal(whole.features, resumed.features)
    assert not list(tmp_path.glob(".resumed.npz*"))


def test_two_processes_write_what_one_does(cli, torchrun, toy_benchmark, tmp_path):
    cli("train", "rotation", toy_benchmark, "--scale", "smoke", "-o", tmp_path / "run")
    command = ["embed", toy_benchmark, "--layout", "mini-imagenet", "--encoder", tmp_path / "run"]
    assert torchrun(2, *command, "-o", tmp_path / "two.npz").count("Wrote") == 1
    cli(*command, "-o", tmp_path / "one.npz")

    with np.load(tmp_path / "one.npz") as one, np.load(tmp_path / "two.npz") as two:
        assert len(one["labels"]) > BLOCK  # so that the second process had a share
        assert one.files == two.files
        for name in one.files:
            assert np.array_equal(one[name], two[name]), name
    assert list(tmp_path.glob(".*.parts")) == []


@pytest.mark.parametrize("command", ["embed", "fit", "predict", "score", "train"])
def test_all_bad_images_are_named_in_one_run(cli, files, encoder, toy_benchmark, command):
    cli("fit", toy_benchmark / "val", "--encoder", encoder, "-o", "model")
    shutil.copytree(toy_benchmark, "mini-imagenet")
    bad = sorted(Path("mini-imagenet").rglob("*.png"))[::60]  # in more than one block
    for path in bad:
        path.write_bytes(path.read_bytes()[:60])

    arguments = {
        "embed": ["mini-imagenet", "--encoder", encoder, "-o", "f.npz"],
        "fit": ["mini-imagenet", "--encoder", encoder, "-o", "m"],
        "predict": ["model", "mini-imagenet", "-o", "answers.csv"],
        "score": ["model", "mini-imagenet"],
        "train": ["baseline++", "mini-imagenet", "--scale", "smoke", "-o", "run"],
    }
    message = cli(command, *arguments[command], fails=True)
    assert len(bad) == 10
    parts = {"fit": ["train"], "score": ["val", "test"]}.get(command, ["train", "val", "test"])
    assert [path for path in bad if path.parts[1] in parts and str(path) not in message] == []
