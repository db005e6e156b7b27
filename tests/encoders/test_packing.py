from pathlib import Path

import pytest
import torch

from fsgraph.encoders.encoder import make_encoder
from fsgraph.encoders.loading import EncoderIdentity
from fsgraph.encoders.packing import pack, unpack


def test_a_packed_checkpoint_outlives_its_file(checkpoint, photos):
    path = checkpoint()
    encoder = make_encoder(path, "image")
    files = pack(encoder.identity)
    Path(path).unlink()
    assert list(files) == ["encoder/"]  # the name that saved models hold it under
    assert torch.equal(unpack(encoder.identity, files)(photos.items), encoder(photos.items))


def test_a_hub_encoder_is_not_packed():
    assert pack(EncoderIdentity("owner/model", "text", revision="abc")) == {}


def test_a_changed_or_missing_encoder_is_not_packed(checkpoint):
    identity = make_encoder(checkpoint(), "image").identity
    overwritten = checkpoint(seed=1)
    with pytest.raises(ValueError, match="moved or changed"):
        pack(identity)

    Path(overwritten).unlink()
    with pytest.raises(ValueError, match="moved or changed"):
        pack(identity)


def test_a_file_name_that_leaves_the_folder_is_refused(checkpoint, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    identity = make_encoder(checkpoint(), "image").identity
    files = pack(identity) | {"../outside": torch.zeros(1, dtype=torch.uint8)}
    with pytest.raises(ValueError, match="damaged"):
        unpack(identity, files)
    assert not (tmp_path / "outside").exists()
