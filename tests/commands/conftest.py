import pytest

from fsgraph.data.toy_images import toy_images
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import train


@pytest.fixture
def files(planted, tree, tmp_path, write, monkeypatch):
    """features.npz and tree.csv, in the working folder."""
    monkeypatch.chdir(tmp_path)
    planted.save("features.npz")
    rows = [f"{parent},{child}\n" for parent, child in tree.edges]
    write("tree.csv", "parent,child\n" + "".join(rows))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """The checkpoint of a tiny backbone. It is shared, so a test must not change it."""
    return train(get_recipe("baseline++", "smoke"), toy_images(), tmp_path_factory.mktemp("run"))
