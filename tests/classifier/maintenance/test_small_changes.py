import numpy as np
import pytest

from fsgraph import GraphClassifier
from fsgraph.classifier.maintenance import small_changes


@pytest.fixture
def large(planted, rank, tree, monkeypatch):
    """A model of 960 examples, which stands for a large one. Nine may change."""
    monkeypatch.setattr(small_changes, "FEWEST_EXAMPLES", 900)
    rows = planted[rank < 20]
    return GraphClassifier(tree).fit(rows.features, rows.labels)


def test_a_small_change_learns_its_rows_and_is_saved(large, held_out, tmp_path):
    x = held_out.features[::200]
    y = np.array(["c47"] * len(x))
    before = large.predict_proba(x)[:, -1]
    blend = large.model_.ensemble.blend
    large.update(x, y, remove_ids=[0], relabel={1: "c01"})
    assert large.model_.ensemble.blend is blend
    assert (large.predict_proba(x)[:, -1] > before).all()
    assert large.counts_[[0, 1, 47]].tolist() == [18, 21, 25]
    assert large.changes_["accuracy"] is None
    assert "7 examples" in large.summary()

    large.save(tmp_path / "model")
    loaded = GraphClassifier.load(tmp_path / "model")
    assert loaded.report_["changed_since"] == 7
    assert np.allclose(loaded.predict_proba(x), large.predict_proba(x), atol=1e-5)


def test_small_changes_add_up_to_a_whole_fit(large, held_out):
    counts = []
    for start in (0, 1):
        large.partial_fit(held_out.features[start::200], held_out.labels[start::200])
        counts.append(large.report_["changed_since"])
    assert counts == [5, 0]


@pytest.mark.parametrize("change", [{"remove": ["c05"]}, {"rename": {"c05": "c06"}}, {}])
def test_any_other_update_is_a_whole_fit(large, change):
    large.update(remove_ids=[0])
    assert large.report_["changed_since"] == 1
    assert large.update(**change).report_["changed_since"] == 0


def test_the_command_with_no_change_fits_again(large, cli, tmp_path):
    model = tmp_path / "model"
    large.save(model)
    assert cli("update", model, "--remove-ids", 0, "-o", model, "--json")["changed_since"] == 1
    assert cli("update", model, "-o", model, "--json")["changed_since"] == 0
