import shutil
from pathlib import Path

import pytest
import torch
from PIL import Image

from fsgraph import FeatureSet
from fsgraph.encoders.embedding import embed_source, embed_to_file, encoder_to_keep
from fsgraph.encoders.encoder import make_encoder
from fsgraph.encoders.loading import encoder_of


class Watched:
    """An encoder that notes what it is asked to embed."""

    def __init__(self, checkpoint):
        self.encoder = make_encoder(checkpoint, "image")
        self.identity = self.encoder.identity
        self.network = self.encoder.network
        self.can_be_found_again = True
        self.seen = []

    def __call__(self, items):
        self.seen += items
        return self.encoder(items)


@pytest.fixture
def interrupted(checkpoint, photos, tmp_path, monkeypatch):
    """The output of a run that finished two blocks of two, and failed on the fifth picture."""
    monkeypatch.setattr("fsgraph.encoders.embedding.BLOCK", 2)
    last = Path(photos.items[-1])
    intact = last.read_bytes()
    last.write_bytes(b"broken")
    with pytest.raises(ValueError, match="cannot be read"):
        embed_to_file(photos, make_encoder(checkpoint(), "image"), tmp_path / "f.npz")
    last.write_bytes(intact)
    return tmp_path / "f.npz"


def test_a_second_try_embeds_only_what_is_missing(interrupted, checkpoint, photos):
    encoder = Watched(checkpoint())
    embed_to_file(photos, encoder, interrupted)
    assert encoder.seen == photos.items[4:]

    saved = FeatureSet.load(interrupted)
    assert torch.equal(saved.features, embed_source(photos, encoder).features)
    assert saved.ids.tolist() == photos.columns["ids"]
    assert encoder_of(saved.meta) == encoder.identity
    assert list(interrupted.parent.glob(".f.npz*")) == []


def test_a_block_with_a_changed_image_is_embedded_again(interrupted, checkpoint, photos):
    Image.new("RGB", (20, 20)).save(photos.items[3])
    encoder = Watched(checkpoint())
    embed_to_file(photos, encoder, interrupted)
    assert encoder.seen == photos.items[2:]


def test_another_encoder_reuses_no_block(interrupted, checkpoint, photos):
    encoder = Watched(checkpoint(seed=1))
    embed_to_file(photos, encoder, interrupted)
    assert encoder.seen == photos.items


def test_a_named_encoder_can_only_say_where_the_features_own_is(checkpoint, photos, tmp_path):
    path = checkpoint()
    features = embed_source(photos, make_encoder(path, "image"))
    moved = shutil.move(path, str(tmp_path / "moved.safetensors"))
    assert encoder_to_keep(features, None, None, None).name == path
    assert encoder_to_keep(features, moved, None, None).name == moved
    with pytest.raises(ValueError, match="These features were made by"):
        encoder_to_keep(features, checkpoint(seed=1), None, None)


def test_features_from_an_unknown_encoder_cannot_be_given_one(planted, checkpoint):
    assert encoder_to_keep(planted, None, None, None) is None
    with pytest.raises(ValueError, match="does not say which encoder"):
        encoder_to_keep(planted, checkpoint(), None, None)
