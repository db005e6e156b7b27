import shutil
from dataclasses import replace

import pytest
import torch

from fsgraph.encoders.encoder import encoder_files, make_encoder
from fsgraph.encoders.loading import EncoderIdentity


def test_a_local_encoder_is_known_by_its_contents_and_size(checkpoint, tmp_path):
    path = checkpoint()
    identity = make_encoder(path, "image").identity
    assert identity.size == 16

    copy = shutil.copy(path, tmp_path / "copy.safetensors")
    assert identity.same_as(make_encoder(str(copy), "image").identity)
    assert not identity.same_as(make_encoder(path, "image", size=32).identity)
    overwritten = checkpoint(seed=1)
    assert not identity.same_as(make_encoder(overwritten, "image").identity)


def test_a_hub_encoder_is_known_by_its_name_and_commit():
    identity = EncoderIdentity("owner/model", "text", revision="abc")
    assert identity.same_as(EncoderIdentity("owner/model", "text", revision="abc"))
    assert not identity.same_as(replace(identity, name="owner/other"))
    assert not identity.same_as(replace(identity, revision="def"))


def test_a_run_folder_stands_for_its_best_checkpoint(checkpoint, tmp_path):
    best = checkpoint("run/best.safetensors")
    assert make_encoder(str(tmp_path / "run"), "image").identity.name == best


def test_weights_in_other_formats_are_no_part_of_an_encoder(write, tmp_path):
    for name in ("model.safetensors", "pytorch_model.bin", "pooling/config.json"):
        write(f"model/{name}", "")
    assert set(encoder_files(tmp_path / "model")) == {"model.safetensors", "pooling/config.json"}


def test_vectors_follow_the_weights_and_fit_in_float16(checkpoint, photos):
    vectors = make_encoder(checkpoint(seed=0), "image")(photos.items)
    others = make_encoder(checkpoint(seed=1), "image")(photos.items)
    assert vectors.shape == (5, 64)
    assert not torch.allclose(vectors, others)
    assert torch.equal(vectors.half().float(), vectors)


def test_loading_leaves_the_global_random_state_alone(checkpoint):
    state = torch.get_rng_state()
    make_encoder(checkpoint(), "image")
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize(
    ("modality", "size", "cause"),
    [("text", None, "holds no encoder for text"), ("image", 8, "at least 16")],
)
def test_a_checkpoint_refuses_what_it_cannot_embed(checkpoint, modality, size, cause):
    with pytest.raises(ValueError, match=cause):
        make_encoder(checkpoint(), modality, size)
