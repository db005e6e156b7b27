import sys

import numpy as np

from fsgraph.basics import nearest


def test_on_macos_faiss_is_never_imported_and_the_search_is_exact(monkeypatch):
    monkeypatch.setattr(nearest, "MOST_EXACT_POINTS", 10)
    monkeypatch.setattr(nearest, "MOST_COSINES", 700)  # seven queries at once
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(sys.modules, "faiss", None)
    points, queries = np.split(np.random.default_rng(0).standard_normal((130, 8)), [100])
    found = nearest.search_among(points)(queries, 3)
    assert np.array_equal(np.sort(found), np.sort(np.argsort(-queries @ points.T)[:, :3]))
