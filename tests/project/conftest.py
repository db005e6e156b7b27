import runpy
from pathlib import Path

import pytest


@pytest.fixture
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def tool(root, monkeypatch):
    """Gives the names that a script in tools/ defines."""
    monkeypatch.syspath_prepend(root / "tools")
    return lambda name: runpy.run_path(str(root / "tools" / f"{name}.py"))
