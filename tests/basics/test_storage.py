import json
import os
import stat

import pytest
import safetensors.torch
import torch

from fsgraph.basics.errors import InputError
from fsgraph.basics.storage import atomic, load_tensors, require_version, save_tensors, write_text


def file_with_header(header):
    """The bytes of a safetensors file whose JSON entry is `header`, as text."""
    return safetensors.torch.save({"w": torch.ones(2)}, metadata={"fsgraph": header})


def test_the_target_changes_only_when_the_block_ends(write, tmp_path):
    path = write("notes.txt", "old")
    with atomic(path) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert path.read_text() == "new"
    assert os.listdir(tmp_path) == ["notes.txt"]


@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_a_failed_write_leaves_the_old_file_and_no_draft(write, tmp_path, error):
    path = write("notes.txt", "old")
    with pytest.raises(error), atomic(path) as draft:
        draft.write_text("ne")
        raise error
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == ["notes.txt"]


def test_the_draft_is_flushed_before_it_replaces_the_target(write, monkeypatch):
    path = write("notes.txt", "old")
    flushes = []

    def record(descriptor):
        flushes.append((os.fstat(descriptor)[stat.ST_SIZE], path.read_text()))

    monkeypatch.setattr(os, "fsync", record)
    write_text(path, "longer")
    assert flushes == [(len("longer"), "old")]


def test_text_is_utf_8_and_its_folders_are_made(tmp_path):
    path = tmp_path / "new" / "folders" / "notes.txt"
    write_text(path, "é")
    assert path.read_bytes() == b"\xc3\xa9"


def test_a_folder_is_not_a_target(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        write_text(tmp_path, "text")


def test_views_and_shared_tensors_come_back(tmp_path):
    matrix = torch.arange(6.0).reshape(2, 3).requires_grad_()
    tensors = {"matrix": matrix, "again": matrix, "transposed": matrix.T}
    save_tensors(tmp_path / "file", "model", tensors, {"classes": ["a", "b"]})

    loaded, meta = load_tensors(tmp_path / "file", "model")
    assert loaded["matrix"].tolist() == [[0, 1, 2], [3, 4, 5]]
    assert loaded["again"].tolist() == [[0, 1, 2], [3, 4, 5]]
    assert loaded["transposed"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert meta["classes"] == ["a", "b"]


@pytest.mark.parametrize(("kind", "version"), [("model", 3), ("checkpoint", 2)])
def test_each_kind_is_written_in_its_own_version(tmp_path, kind, version):
    save_tensors(tmp_path / "file", kind, {"w": torch.ones(2)}, {})
    _, meta = load_tensors(tmp_path / "file", kind)
    assert meta == {"kind": kind, "version": version}


@pytest.mark.parametrize(("kind", "newest"), [("feature set", 1), ("model", 3), ("checkpoint", 2)])
def test_only_later_versions_are_refused(kind, newest):
    require_version("file", kind, {})
    require_version("file", kind, {"version": 1})
    require_version("file", kind, {"version": newest})
    for version in (newest + 1, "1"):
        with pytest.raises(InputError, match=f"reads up to {newest}. Upgrade"):
            require_version("file", kind, {"version": version})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (safetensors.torch.save({"w": torch.ones(2)}), "not an fsgraph checkpoint"),
        (file_with_header("{not JSON"), "damaged"),
        (file_with_header(json.dumps({"kind": "model"})), "is a model, but a checkpoint"),
        (file_with_header(json.dumps({"kind": "checkpoint", "version": 3})), "Upgrade"),
    ],
    ids=["empty", "foreign", "bad header", "other kind", "later version"],
)
def test_a_file_that_cannot_be_read_says_why(write, content, cause):
    with pytest.raises(InputError, match=cause):
        load_tensors(write("file", content), "checkpoint")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no checkpoint file at .*lost"):
        load_tensors(tmp_path / "lost", "checkpoint")
