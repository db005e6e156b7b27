"""The stored files were written by the code of their day, and must never be written again."""

from pathlib import Path

import pytest

from fsgraph import FeatureSet, LabelGraph

STORED = Path(__file__).parent


def stored_files():
    return {path: path.read_bytes() for path in STORED.glob("v*/**/*") if path.is_file()}


@pytest.fixture(autouse=True)
def stored_files_stay_as_they_are():
    before = stored_files()
    yield
    assert stored_files() == before


@pytest.fixture
def features():
    """The feature set on which the stored models and checkpoints were trained."""
    return FeatureSet.load(STORED / "v1/features.npz")


@pytest.fixture
def graph(features):
    """The checkpoints were trained with this graph: five families, dealt the classes in turn."""
    families = [("root", f"f{family}") for family in range(5)]
    classes = [(f"f{place % 5}", name) for place, name in enumerate(features.classes)]
    return LabelGraph.from_edges(families + classes).select(features.classes)
