import pytest
from PIL import Image

from fsgraph.basics.runtime import seeded
from fsgraph.basics.storage import save_tensors
from fsgraph.data.sources import read_source
from fsgraph.encoders.backbones import make_backbone


@pytest.fixture
def checkpoint(tmp_path):
    """Saves an untrained Conv-4 for 16 px images, and gives its path."""

    def save(name="conv4.safetensors", seed=0):
        with seeded(seed):
            weights = make_backbone("conv4").state_dict(prefix="backbone.")
        recipe = {"backbone": "conv4", "size": 16}
        save_tensors(tmp_path / name, "checkpoint", weights, {"recipe": recipe})
        return str(tmp_path / name)

    return save


@pytest.fixture
def photos(tmp_path):
    """A source of five plain pictures, each in a class of its own."""
    for colour in ("blue", "green", "red", "white", "yellow"):
        folder = tmp_path / "photos" / colour
        folder.mkdir(parents=True)
        Image.new("RGB", (16, 16), colour).save(folder / "a.png")
    return read_source(tmp_path / "photos")
