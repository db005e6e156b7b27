import gc
import json
import os
import subprocess
import sys
import zlib

import numpy as np
import pytest
import torch

from fsgraph import FeatureSet, LabelGraph
from fsgraph.cli import main
from fsgraph.data.toy_images import toy_images, write_images
from fsgraph.encoders.pretrained import Network
from fsgraph.training.cost import Cost


def pytest_collection_finish():
    """Spare the garbage collector the libraries' objects, which it would walk again and again."""
    gc.freeze()


@pytest.fixture(scope="session")
def tree():
    """Six families of eight leaves."""
    families = [("root", f"f{family}") for family in range(6)]
    leaves = [(f"f{leaf // 8}", f"c{leaf:02}") for leaf in range(48)]
    return LabelGraph.from_edges(families + leaves)


@pytest.fixture(scope="session")
def planted():
    """Noisy features whose class means follow `tree`. Each family has classes in every part."""
    rng = np.random.default_rng(0)
    family_means = rng.normal(size=(6, 32))
    means = family_means.repeat(8, 0) + 0.6 * rng.normal(size=(48, 32))

    classes = np.arange(48).repeat(40)
    features = means[classes] + 1.8 * rng.normal(size=(len(classes), 32))
    labels = [f"c{leaf:02}" for leaf in classes]
    parts_of_family = np.array(["base"] * 5 + ["val"] + ["novel"] * 2)
    return FeatureSet(features, labels, split=parts_of_family[classes % 8])


@pytest.fixture(scope="session")
def toy_benchmark(tmp_path_factory):
    """Toy images, laid out like Mini-ImageNet."""
    root = tmp_path_factory.mktemp("data") / "mini-imagenet"
    images = toy_images()
    write_images(images, root)

    folders = {"base": root / "train", "val": root / "val", "novel": root / "test"}
    for label, split in dict(zip(images.labels, images.split)).items():
        folders[split].mkdir(exist_ok=True)
        (root / label).rename(folders[split] / label)
    return root


@pytest.fixture
def embedded(monkeypatch):
    """Puts a bag of words in place of every text encoder. Gives the texts that it is asked for."""
    asked = []

    def vector_of(text):
        seeds = [zlib.crc32(word.encode()) for word in text.lower().split()]
        return sum(np.random.default_rng(seed).normal(size=48) for seed in seeds)

    def encode(texts):
        asked.extend(texts)
        return torch.nn.functional.normalize(torch.tensor(np.stack(list(map(vector_of, texts)))))

    network = Network(encode, commit="0" * 40)
    config = ({}, network.commit)
    monkeypatch.setattr("fsgraph.encoders.encoder.load_pretrained", lambda *_, **__: network)
    monkeypatch.setattr("fsgraph.encoders.encoder.read_config", lambda *_, **__: config)
    monkeypatch.setattr("fsgraph.encoders.encoder.modality_of", lambda _: "text")
    return asked


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file in the test's folder, and gives its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def costless(monkeypatch):
    """Plans leave out their estimates, which take seconds."""
    for name in ("training_cost", "embedding_cost"):
        monkeypatch.setattr(
            f"fsgraph.experiments.running.planning.{name}", lambda *_, **__: Cost(0, 0)
        )


@pytest.fixture
def torchrun():
    """Runs a command in so many processes of one thread each. Gives what they print."""

    def torchrun(count, *args):
        launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
        command = [*launcher, "--nproc-per-node", count, "-m", "fsgraph", *args]
        one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
        return subprocess.check_output(
            [sys.executable, *map(str, command)], env=one_thread, timeout=300, text=True
        )

    return torchrun


@pytest.fixture
def cli(capsys):
    """Runs a command. Gives its output, parsed if it is JSON, or its message if it `fails`."""

    def cli(*args, fails=False):
        status = main([str(arg) for arg in args])
        output, messages = capsys.readouterr()
        if fails:
            assert status == 2, messages
            return messages
        assert status == 0, messages
        return json.loads(output) if "--json" in args else output

    return cli
