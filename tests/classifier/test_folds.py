import numpy as np
import pytest

from fsgraph.classifier.folds import draw_folds, hold_out


def codes_with(counts):
    return np.repeat(np.arange(len(counts)), counts)


def test_no_tested_row_is_kept_and_no_class_is_emptied():
    codes = codes_with([1, 0, 2, 3, 40] * 6)
    fold = hold_out(codes, 1000, np.random.default_rng(0))
    kept_counts = np.bincount(codes[fold.kept])
    assert not set(fold.kept) & set(fold.tested)
    assert set(codes[fold.kept]) == set(codes)
    assert set(kept_counts[codes[fold.tested[fold.is_stand_in]]]) == {1}
    assert fold.weights[fold.is_stand_in].sum() == pytest.approx(1 / 4)


@pytest.mark.parametrize(
    ("counts", "cut"), [([5] * 9, 0), ([5] * 10, 1), ([5] * 11, 2), ([5, 5, 1], 1)]
)
def test_how_many_classes_stand_in_for_rare_ones(counts, cut):
    codes = codes_with(counts)
    fold = hold_out(codes, 1000, np.random.default_rng(0))
    assert len(set(codes[fold.tested[fold.is_stand_in]])) == cut


def test_many_classes_leave_room_for_few_tested_rows():
    folds = draw_folds(codes_with([10] * 100), classes=40_000)
    assert sum(len(fold.tested) for fold in folds) == 500


def test_one_example_a_class_gives_no_fold():
    assert list(draw_folds(np.arange(5), classes=5)) == []
