import shutil

import pytest
import torch
from torch import nn

from fsgraph import FeatureSet, embed, get_recipe, load_trained, train
from fsgraph.basics.errors import InputError

NETS = """
from torch import nn


class Tiny(nn.Module):
    def __init__(self, width=4):
        super().__init__()
        self.conv = nn.Conv2d(3, width, 3, stride=4)
        self.out = nn.Linear(16 * width, 6)

    def forward(self, x):
        return self.out(self.conv(x).view(len(x), -1))


def wider():
    return Tiny(width=8)


def no_network():
    return 3
"""


@pytest.fixture
def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU())


@pytest.fixture
def own_data(toy_benchmark, tmp_path, write, monkeypatch):
    """A benchmark under a name that says nothing, and nets.py, in the working folder."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(toy_benchmark, "mine")
    write("nets.py", NETS)


@pytest.mark.parametrize("name", ["baseline++", "s2m2", "protonet"])
def test_a_copy_of_the_network_is_trained_and_embeds(own_data, network, name):
    before = network[0].weight.clone()
    checkpoint = train(get_recipe(name, "smoke"), "mine", "run", backbone=network)
    assert torch.equal(network[0].weight, before)
    assert network.training

    trained = load_trained(checkpoint, backbone=network).backbone
    assert not torch.equal(trained.stages[0].weight, before)
    features = embed("mine", checkpoint, backbone=network)
    assert set(features.split) == {"base", "val", "novel"}
    assert torch.equal(features.features, embed("mine", backbone=trained, size=16).features)


def test_from_the_shell(own_data, cli):
    own = ["--backbone", "nets.py:Tiny"]
    training = ["train", "matching", "mine", *own, "--scale", "smoke", "--set", "scale=5"]
    cli(*training, "-o", "run", "--minutes", 0)
    cli(*training, "-o", "run", "--resume")
    cli("embed", "mine", *own, "--encoder", "run", "-o", "mine.npz")
    assert FeatureSet.load("mine.npz").features.shape[1] == 6
    cli("evaluate", "mine.npz", "--checkpoint", "run", "--episodes", 2, "--queries", 2)

    embedding = ["embed", "mine", "-o", "other.npz"]
    for flags, message in [
        (["--encoder", "run"], "Give that network again"),
        (["--encoder", "run", "--backbone", "nets.py:wider"], "another network"),
        (own, "Give the size"),
        ([*own, "--size", 32], "fails on images of 32 px"),
        (["--backbone", "nets.py:no_network"], "must give an nn.Module"),
        (["--backbone", "lost.py:Tiny"], "no file at lost.py"),
        (["--backbone", "lost:Tiny"], "cannot be imported"),
        (["--backbone", "torch.nn:Linear"], "without arguments"),
        (["--backbone", "conv4"], "FILE.py:NAME"),
    ]:
        assert message in cli(*embedding, *flags, fails=True)


def test_a_network_that_gives_tokens_is_refused(toy_benchmark):
    with pytest.raises(InputError, match=r"not \[2, 3, 256\]"):
        embed(toy_benchmark, backbone=nn.Flatten(2), size=16)
