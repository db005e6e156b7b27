import sys

import numpy as np
import pytest

from fsgraph.basics import nearest


def test_on_macos_faiss_is_never_imported_and_the_search_is_exact(monkeypatch):
    monkeypatch.setattr(nearest, "MOST_EXACT_POINTS", 10)
    monkeypatch.setattr(nearest, "MOST_COSINES", 700)  # 23 points at once
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(sys.modules, "faiss", None)
    points, queries = np.split(np.random.default_rng(0).standard_normal((130, 8)), [100])
    found = nearest.search_among(points)(queries, 3)
    assert np.array_equal(np.sort(found), np.sort(np.argsort(-queries @ points.T)[:, :3]))


@pytest.mark.parametrize("search", [nearest.ExactSearch, nearest.IndexedSearch])
def test_a_search_keeps_to_the_points_that_it_is_given(search):
    points = np.random.default_rng(0).standard_normal((2000, 64), np.float32)
    among = np.arange(len(points)) % 3 > 0
    found = search(points)(points[:30], 5, among)
    assert among[found].all()
    finds_itself = (found == np.arange(30)[:, None]).any(1)
    assert np.array_equal(finds_itself, among[:30])


def test_mapped_rows_are_those_of_the_array_that_they_stand_for():
    source = np.arange(6000.0).reshape(-1, 2)
    places = np.arange(len(source))[::-1]
    rows = nearest.MappedRows(source, places, np.sqrt, last_rows=np.ones((2, 2)))
    whole = np.vstack([np.sqrt(source[places]), np.ones((2, 2))])
    assert rows.shape == whole.shape
    for picked in (slice(None), slice(2990, 4000), np.array([[3001, 0], [7, 7]])):
        assert np.array_equal(rows[picked], whole[picked])
