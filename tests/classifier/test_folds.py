from dataclasses import replace

import numpy as np
import pytest

from fsgraph.classifier.corpus import Corpus, Kind, distinct_examples
from fsgraph.classifier.folds import MOST_TESTED, draw_folds, draw_folds_of_runs
from fsgraph.data.near_copies import copy_groups


def rows_of(counts, x=None):
    codes = np.repeat(np.arange(len(counts)), counts)
    if x is None:
        x = np.random.default_rng(0).standard_normal((len(codes), 4))
    corpus = Corpus.of(Kind.EXAMPLE, x, codes, groups=copy_groups(x))
    return distinct_examples(corpus, np.arange(len(counts)))


def test_every_row_is_tested_once_and_never_kept_meanwhile():
    folds = list(draw_folds(rows_of([2, 3, 7, 25])))
    assert sorted(np.concatenate([fold.tested for fold in folds])) == list(range(37))
    assert not any(fold.is_kept[fold.tested].any() for fold in folds)


@pytest.mark.parametrize(("counts", "tested"), [([1] * 20, 0), ([1] * 20 + [0], 20)])
def test_an_only_example_is_held_out_only_if_some_class_has_none(counts, tested):
    assert sum(len(fold.tested) for fold in draw_folds(rows_of(counts))) == tested


@pytest.mark.parametrize("count", [0, 1])
def test_stand_ins_have_the_count_that_is_missing(count):
    rows = rows_of([30] * 10 + [count] * 10)
    stand_ins = 0
    for fold in draw_folds(rows):
        codes = rows.codes[fold.tested[fold.is_stand_in]]
        assert set(rows[fold.is_kept].counts[codes]) <= {count}
        stand_ins += len(codes)
    assert stand_ins == 80


def test_a_natural_tail_needs_no_stand_ins():
    rows = rows_of([30] * 10 + [2] * 30 + [1] * 200)
    assert not any(fold.is_stand_in.any() for fold in draw_folds(rows))


def test_a_vector_with_two_labels_leaves_with_both():
    x = np.random.default_rng(0).standard_normal((20, 4))
    rows = rows_of([20, 20], x=np.concatenate([x, x]))
    for fold in draw_folds(rows):
        assert set(rows.groups[fold.tested]).isdisjoint(rows.groups[fold.is_kept])


def test_a_rare_class_is_not_crowded_out_of_a_large_set():
    rows = rows_of([100_000, 200])
    (fold,) = draw_folds(rows)
    is_rare = rows.codes[fold.tested] == 1
    assert len(fold.tested) == MOST_TESTED
    assert is_rare.sum() == 20
    assert fold.stands_for[~is_rare].sum() == pytest.approx(10_000)


def test_classes_of_one_count_lose_their_rows_together():
    rows = rows_of([3] * 20)
    assert [set(rows[fold.is_kept].counts) for fold in draw_folds(rows)] == [{2}] * 3


@pytest.mark.parametrize("counts", [[5] * 30, [30] * 10 + [1] * 10 + [0] * 10, [3, 9, 40]])
def test_rows_that_the_encoder_was_tuned_on_are_never_tested(counts):
    rows = rows_of(counts)
    rows = replace(rows, is_tuned_on=np.arange(len(rows)) % 5 > 0)
    for draw in (draw_folds, draw_folds_of_runs):
        tested = np.concatenate([fold.tested for fold in draw(rows)])
        assert len(tested) > 0 and not rows.is_tuned_on[tested].any()
        assert not list(draw(replace(rows, is_tuned_on=np.ones(len(rows), bool))))
