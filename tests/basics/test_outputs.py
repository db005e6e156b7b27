import os
import stat
import subprocess
import sys

import pytest

from fsgraph.basics.storage import atomic, write_text


def test_a_link_is_written_through(write, tmp_path):
    real = write("store/v1.txt", "old")
    link = tmp_path / "latest.txt"
    link.symlink_to("store/v1.txt")
    write_text(link, "new")
    assert link.is_symlink()
    assert real.read_text() == "new"


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_file_keeps_its_mode_and_its_draft_is_private(write, mode):
    path = write("notes.txt", "old")
    path.chmod(mode)
    with atomic(path) as draft:
        draft.write_text("new")
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600
    assert stat.S_IMODE(path.stat().st_mode) == mode


def test_a_pipe_is_written_to(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_text(pipe, "answers")
    assert os.read(reader, 100) == b"answers"
    assert pipe.is_fifo()
    os.close(reader)


def test_the_longest_name_can_be_written(tmp_path):
    write_text(tmp_path / ("x" * 255), "text")
    assert (tmp_path / ("x" * 255)).read_text() == "text"


HOLD = """
import sys
from pathlib import Path
from fsgraph.basics.outputs import alone_in

with alone_in(Path(sys.argv[1])):
    print("held", flush=True)
    sys.stdin.read()
"""


def test_a_second_run_is_refused_while_the_first_is_alive(cli, planted, tmp_path):
    planted.save(tmp_path / "f.npz")
    train = ["train", "matching", tmp_path / "f.npz", "--scale", "smoke", "-o", tmp_path / "run"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, tmp_path / "run"], **pipes) as first:
        assert first.stdout.readline() == b"held\n"
        assert "Another run is using" in cli(*train, fails=True)
        assert "Another run is using" in cli(*train, "--resume", fails=True)
        first.kill()
    assert "Wrote" in cli(*train)
