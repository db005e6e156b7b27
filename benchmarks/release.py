"""The package as it was last released, to be timed in the same run as this one."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CLONE = Path(__file__).resolve().parents[1]
RELEASE = "64fb8d2"


@contextmanager
def released() -> Iterator[dict[str, str]]:
    """The environment in which Python imports that commit's package. It needs the git history."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "fsgraph"], cwd=CLONE)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        subprocess.check_call([sys.executable, "-m", "compileall", "-q", folder])
        environment = os.environ | {"PYTHONPATH": folder}
        where = [sys.executable, "-P", "-c", "import fsgraph; print(fsgraph.__file__)"]
        assert subprocess.check_output(where, env=environment, text=True).startswith(folder)
        yield environment
