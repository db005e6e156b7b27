"""What a write leaves behind when it is killed or fails, with and without files of no name."""

import errno
import os
import resource
import stat
import subprocess
import sys
from contextlib import contextmanager

import pytest

from fsgraph.basics.storage import atomic, write_text

WRITE_HALF = """
import os, sys
from fsgraph.basics.storage import atomic

if sys.argv[2] == "named":
    os.O_TMPFILE = os.O_DIRECTORY
with atomic(sys.argv[1]) as draft:
    draft.write_text("a secret")
    print("written", flush=True)
    sys.stdin.read()
"""


@contextmanager
def half_written(path, drafts, **options):
    command = [sys.executable, "-c", WRITE_HALF, path, drafts]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as run:
        assert run.stdout.readline() == b"written\n"
        yield run


@pytest.fixture(params=["nameless", "named"])
def drafts(request, monkeypatch):
    """As on Linux, and as where a file with no name is refused."""
    if request.param == "named":
        monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY, raising=False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files with no name")
@pytest.mark.parametrize("path", ["answers.csv", "/dev/stdout"])
def test_a_draft_ends_with_its_process(tmp_path, path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with half_written(tmp_path / path, "nameless", env=environment) as run:
        run.kill()
    assert os.listdir(tmp_path) == []


def test_the_next_write_removes_a_dead_draft_and_never_a_live_one(tmp_path, write):
    write(".notes.lock", "a user's own")
    with half_written(tmp_path / "live.txt", "named"):
        with half_written(tmp_path / "dead.txt", "named") as dead:
            dead.kill()
        write_text(tmp_path / "other.txt", "text")
        assert list(tmp_path.glob("*dead*")) == []
    assert (tmp_path / "live.txt").read_text() == "a secret"
    assert sorted(os.listdir(tmp_path)) == [".notes.lock", "live.txt", "other.txt"]


def test_a_draft_is_private_and_a_new_file_follows_the_umask(tmp_path, drafts):
    (tmp_path / "plain").touch()
    with atomic(tmp_path / "new") as draft:
        draft.write_text("text")
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert sorted(os.listdir(tmp_path)) == ["new", "plain"]


def test_a_failed_write_names_its_file(write, tmp_path, drafts):
    path = write("notes.txt", "old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError) as failure:
            write_text(path, "x" * 2000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (failure.value.errno, failure.value.filename) == (errno.EFBIG, str(path))
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == ["notes.txt"]


def test_an_error_of_another_file_keeps_its_name(tmp_path):
    with pytest.raises(FileNotFoundError, match="lost"), atomic(tmp_path / "out"):
        (tmp_path / "lost").read_text()


def test_a_stream_is_written_with_either_draft(capfd, drafts):
    write_text("/dev/stdout", "answers")
    assert capfd.readouterr().out == "answers"
