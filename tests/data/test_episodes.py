import numpy as np
import pytest
import torch

from fsgraph import Sampler
from fsgraph.data.episodes import distinct

LABELS = np.repeat(list("abcdefgh"), 30)
ROW_NUMBERS = torch.arange(len(LABELS))[:, None]
TASK = {"way": 4, "shot": 2, "queries": 3, "episodes": 400, "seed": 0}


def test_each_order_of_three_items_is_equally_likely():
    draws = distinct(np.full(6000, 3), 3, np.random.default_rng(0))
    orders, counts = np.unique(draws, axis=0, return_counts=True)
    assert np.sort(orders).tolist() == [[0, 1, 2]] * 6
    assert abs(counts - 1000).max() < 100


@pytest.mark.parametrize("seed", range(12))
def test_episodes_have_the_right_labels_and_never_reuse_an_example(seed):
    rng = np.random.default_rng(seed)
    way, shot, queries, unlabelled = rng.integers((2, 1, 1, 0), (6, 4, 4, 3)).tolist()
    class_sizes = rng.integers(18, 30, 7)
    labels = rng.permutation(np.arange(7).repeat(class_sizes)).astype(str)
    plan = Sampler(labels).draw(
        way=way,
        shot=shot,
        queries=queries,
        unlabelled=unlabelled,
        uneven=unlabelled > 0 and seed % 2 == 0,
        episodes=200,
        seed=seed,
    )

    rows = torch.cat([plan.support_rows, plan.query_rows], 1)
    assert rows.shape == (200, way * (shot + unlabelled + queries))
    assert (rows.sort().values.diff() > 0).all()
    assert (plan.classes.sort().values.diff() > 0).all()

    columns = torch.cat([plan.support_truth, plan.query_labels], 1)
    names = np.array(plan.names)[plan.classes.gather(1, columns)]
    assert (names == labels[rows]).all()

    episodes = plan.gather(torch.zeros(len(labels), 1))
    assert (episodes.one_hot().sum(1) == shot).all()


def test_no_position_reveals_a_label_or_whether_it_is_shown():
    plan = Sampler(LABELS).draw(**TASK, unlabelled=2)
    for labels in (plan.support_truth, plan.query_labels):
        shares = torch.nn.functional.one_hot(labels).float().mean(0)  # [position, label]
        assert (shares - 1 / 4).abs().max() < 0.1
    assert (plan.labelled.float().mean(0) - 1 / 2).abs().max() < 0.1


def test_every_row_among_those_allowed_is_drawn_and_no_other():
    allowed = (LABELS != "a") & (np.arange(len(LABELS)) % 3 > 0)
    plan = Sampler(LABELS, allowed).draw(**TASK)
    assert plan.names == tuple("bcdefgh")
    assert plan.query_rows.unique().tolist() == np.flatnonzero(allowed).tolist()


def test_only_uneven_episodes_vary_a_classs_unlabelled_examples():
    def counts_of_first_class(uneven):
        plan = Sampler(LABELS).draw(**TASK, unlabelled=2, uneven=uneven)
        hidden = (plan.support_truth == 0) & ~plan.labelled
        return set(hidden.sum(1).tolist())

    assert counts_of_first_class(uneven=False) == {2}
    assert counts_of_first_class(uneven=True) >= set(range(7))


def test_one_seed_gives_the_same_queries_at_every_shot():
    small = Sampler(LABELS).draw(**TASK)
    large = Sampler(LABELS).draw(**TASK | {"shot": 5}, unlabelled=2, uneven=True)
    assert torch.equal(small.query_rows, large.query_rows)


def test_a_seed_gives_the_episodes_that_the_stored_results_were_measured_on():
    task = {"way": 2, "shot": 1, "queries": 2, "episodes": 2, "seed": 3}
    plan = Sampler(LABELS).draw(**task, unlabelled=1, uneven=True)
    assert plan.support_rows.tolist() == [[227, 135, 210, 234], [101, 165, 179, 163]]
    assert plan.query_rows.tolist() == [[143, 228, 123, 224], [105, 177, 158, 93]]


def test_a_chunk_holds_its_own_episodes_and_the_oracle_only_on_request():
    plan = Sampler(LABELS).draw(**TASK, unlabelled=1)
    chunk = plan.gather(ROW_NUMBERS, slice(5, 8), oracle=True)
    assert torch.equal(chunk.support[..., 0], plan.support_rows[5:8])
    assert torch.equal(chunk.query[..., 0], plan.query_rows[5:8])
    assert torch.equal(chunk.classes.gather(1, chunk.oracle), chunk.support[..., 0] // 30)
    assert (chunk.support_labels == -1).sum(1).tolist() == [4, 4, 4]
    assert plan.gather(ROW_NUMBERS).oracle is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"way": 1}, "way must be a whole number of at least 2"),
        ({"shot": 0}, "shot must be"),
        ({"way": 9}, "need 9 classes, but there are 8"),
        ({"shot": 28}, "needs 31 examples for an episode, but a has 30"),
        ({"unlabelled": 7, "uneven": True}, "needs 33 examples"),
    ],
)
def test_a_task_that_cannot_be_drawn_is_refused_with_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        Sampler(LABELS).draw(**TASK | change)


def test_imbalanced_queries_follow_the_dirichlet_and_repeat_no_example():
    labels = np.arange(6).repeat(90)
    shape = {"way": 5, "shot": 2, "queries": 15, "unlabelled": 1, "episodes": 400}
    plan = Sampler(labels).draw(**shape, seed=0, imbalance=2)
    assert (labels[plan.query_rows] == plan.classes.gather(1, plan.query_labels).numpy()).all()
    assert (plan.labelled.sum(1) == 10).all()
    assert all(len(set(rows)) == 90 for rows in np.hstack([plan.support_rows, plan.query_rows]))

    # A Dirichlet-multinomial count has the variance n p (1 - p) (n + α₀) / (1 + α₀).
    counts = (plan.query_labels[..., None] == torch.arange(5)).sum(1).float()
    assert counts.var().item() == pytest.approx(75 * 0.2 * 0.8 * 85 / 11, rel=0.1)


@pytest.mark.parametrize("imbalance", [0, -1, float("nan")])
def test_an_imbalance_must_be_above_zero(imbalance):
    with pytest.raises(ValueError, match="imbalance must be"):
        Sampler(np.arange(2).repeat(9)).draw(
            way=2, shot=1, queries=2, episodes=1, seed=0, imbalance=imbalance
        )
