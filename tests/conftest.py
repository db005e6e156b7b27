import json

import numpy as np
import pytest

from fsgraph import FeatureSet, LabelGraph
from fsgraph.cli import main
from fsgraph.data.synthetic import toy_images, write_images


@pytest.fixture(scope="session")
def tree():
    """Six families of eight leaves."""
    families = [("root", f"f{f}") for f in range(6)]
    return LabelGraph.from_edges(families + [(f"f{c // 8}", f"c{c:02}") for c in range(48)])


@pytest.fixture(scope="session")
def planted():
    """Noisy features whose class means follow `tree`. Every family has base, validation and novel classes."""
    rng, classes = np.random.default_rng(0), np.arange(48).repeat(40)
    means = rng.normal(size=(6, 32)).repeat(8, 0) + 0.6 * rng.normal(size=(48, 32))
    split = np.array(["base"] * 5 + ["val"] + ["novel"] * 2)[classes % 8]
    features = means[classes] + 1.8 * rng.normal(size=(len(classes), 32))
    return FeatureSet(features, [f"c{c:02}" for c in classes], split=split)


@pytest.fixture(scope="session")
def toy_benchmark(tmp_path_factory):
    """Toy images, laid out like Mini-ImageNet."""
    root, images = tmp_path_factory.mktemp("data") / "mini-imagenet", toy_images()
    write_images(images, root)
    for label, split in dict(zip(images.labels, images.split)).items():
        (part := root / {"base": "train", "val": "val", "novel": "test"}[split]).mkdir(
            exist_ok=True
        )
        (root / label).rename(part / label)
    return root


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli(capsys):
    """Runs a command. Gives its output, parsed if it is JSON, or its message if it is meant to fail."""

    def cli(*args, fails=False):
        status = main([str(arg) for arg in args])
        out, err = capsys.readouterr()
        assert status == (2 if fails else 0), err
        return err if fails else json.loads(out) if "--json" in args else out

    return cli
