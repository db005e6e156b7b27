"""What every learner in the catalog must do. A new entry is covered without a change here.

No GPU is needed to find a tensor that is made on the wrong device. With `meta` as torch's default
device and the data on the CPU, a tensor that was made without saying where lands on `meta`, and
the computation fails as it would with data on a GPU and the default on the CPU.
"""

from copy import deepcopy
from dataclasses import fields, is_dataclass, replace

import pytest
import torch

from fsgraph import Sampler, check_learner, evaluate, make_learner, part
from fsgraph.basics.runtime import seeded
from fsgraph.learners.catalog import CATALOG, READY, TRAINABLE
from fsgraph.learners.contract import extras_of
from fsgraph.learners.regularized.preset import InitialisedFineTune

DIM = 32  # of the planted features


def untrained(name, **settings):
    """A learner whose weights are all astir. One that starts at zero would hide its layer."""
    learner = CATALOG[name].make(DIM, **settings).eval()
    with torch.no_grad():
        for weight in learner.parameters():
            if not weight.any():
                weight.normal_(std=0.1)
    return learner


def every_learner():
    learners = {name: CATALOG[name].make() for name in READY}
    for name in TRAINABLE:
        learners[name] = untrained(name)
        adapted = extras_of(learners[name]).adapted
        if name in ("protonet", "leo"):
            learners[f"{name}-joint"] = adapted(form="joint")
            learners[f"{name}-anchored"] = adapted(form="anchored")
        elif adapted:
            learners[f"{name}-adapted"] = adapted()
    learners["gnn-apart"] = untrained("gnn", graphs="apart", warm=True)
    learners["gnn-together"] = untrained("gnn", graphs="together", warm=True)
    learners["gnn-buying"] = untrained("gnn", buy="learned")
    learners["nearest-start"] = InitialisedFineTune(init="nearest")
    return learners


with seeded(0):
    LEARNERS = every_learner()
READY_WITH_GRAPH = [name for name in READY if extras_of(LEARNERS[name]).uses_graph]
ADAPTABLE = [name for name in TRAINABLE if extras_of(LEARNERS[name]).adapted]
WITH_STRENGTH = [name for name in READY_WITH_GRAPH if name != "prior"]


def draw(data, **task):
    sampler = Sampler(data.labels, data.split == "novel")
    plan = sampler.draw(way=5, queries=2, episodes=3, seed=0, **task)
    return plan.gather(data.features, oracle=True)


@pytest.fixture
def base(planted):
    return part(planted, "base")


@pytest.fixture
def graph(planted, tree):
    return tree.select(planted.classes)


@pytest.mark.parametrize("with_graph", [False, True])
@pytest.mark.parametrize("name", LEARNERS)
def test_conformance(planted, base, graph, name, with_graph):
    # SGM draws minibatches by position, so only at one shot is it free of the support's order.
    episodes = draw(planted, shot=1 if name == "sgm" else 2, unlabelled=2)
    check_learner(LEARNERS[name], base, graph if with_graph else None, episodes)


@pytest.mark.parametrize("name", LEARNERS)
def test_an_earlier_preparation_leaves_no_trace(planted, base, graph, name):
    episodes = draw(planted, shot=1, unlabelled=1)
    fresh = deepcopy(LEARNERS[name])
    used = deepcopy(LEARNERS[name])
    with torch.no_grad():
        used.prepare(base, None)
        used.prepare(base, graph)
        fresh.prepare(base, graph)
        assert torch.equal(used(episodes), fresh(episodes))


@pytest.mark.parametrize("name", [name for name in LEARNERS if is_dataclass(LEARNERS[name])])
def test_prepare_changes_no_setting(base, name):
    learner = deepcopy(LEARNERS[name])
    with torch.no_grad():
        learner.prepare(base, None)
    for setting in fields(learner):
        if setting.init:
            assert getattr(learner, setting.name) == getattr(LEARNERS[name], setting.name)


@pytest.mark.parametrize("name", [*READY_WITH_GRAPH, "protonet-joint", "protonet-anchored"])
def test_a_true_graph_helps_and_a_shuffled_one_does_not(planted, tree, name):
    result = evaluate(planted, learner=LEARNERS[name], graph=tree, episodes=100)
    assert result.gain.mean > result.gain.ci95
    assert result.shuffled_gain.mean < 0.5


@pytest.mark.parametrize("name", ["qiao", "matching-context", "pmn-g", "relation", "maml"])
def test_a_true_graph_helps_a_network_as_it_starts(planted, tree, name):
    with seeded(0):
        learner = CATALOG[name].make(DIM).adapted()
    result = evaluate(planted, learner=learner, graph=tree, episodes=30)
    assert result.gain.mean > result.gain.ci95
    assert result.shuffled_gain.mean < 1


def at_zero_strength(name):
    if name in READY:
        return make_learner(name, strength=0)
    return LEARNERS[name].adapted(strength=0)


@pytest.mark.parametrize("name", [*WITH_STRENGTH, *ADAPTABLE])
def test_at_zero_strength_the_arms_are_one_computation(planted, tree, name):
    result = evaluate(planted, learner=at_zero_strength(name), graph=tree, episodes=2)
    losses = result.per_episode()
    assert losses.graph_loss.equals(losses.baseline_loss)
    # This arm runs in other chunks, which round differently.
    assert losses.shuffled_loss.tolist() == pytest.approx(losses.baseline_loss.tolist(), abs=1e-5)


@pytest.mark.parametrize("name", ["tim", "pt-map"])
def test_a_transductive_learner_learns_from_the_queries(planted, name):
    result = evaluate(planted, learner=name, episodes=60)
    lead = result.compare(evaluate(planted, learner="centroid", episodes=60))
    assert result.settings["transductive"]
    assert lead.mean > lead.ci95


@pytest.mark.parametrize("name", ["prior", "centroid", "cosine", "linear", "tim"])
def test_the_defaults_do_not_depend_on_the_scale_of_the_features(planted, tree, name):
    moved = replace(planted, features=300 * planted.features + 50)
    before = evaluate(planted, learner=name, graph=tree, episodes=20)
    after = evaluate(moved, learner=name, graph=tree, episodes=20)
    assert abs(after.compare(before).mean) < 0.15


@pytest.mark.parametrize("name", LEARNERS)
def test_learners_follow_their_data(planted, base, graph, name):
    episodes = draw(planted, shot=1, unlabelled=1)
    scores = {}
    for default_device in ("cpu", "meta"):
        learner = deepcopy(LEARNERS[name])
        with torch.device(default_device), torch.no_grad():
            learner.prepare(base, graph)
            scores[default_device] = learner(episodes)
    assert torch.equal(scores["cpu"], scores["meta"])


class WithoutFloat64(torch.Tensor):
    """Like a tensor on Apple's GPU: all that is made from it lacks float64, up to a `cpu()`."""

    @classmethod
    def __torch_function__(cls, function, types, args=(), kwargs=None):
        result = super().__torch_function__(function, types, args, kwargs)
        if function is torch.Tensor.cpu:
            return result.as_subclass(torch.Tensor)
        makes_a_tensor = isinstance(result, torch.Tensor) and function.__name__ != "__get__"
        assert not (makes_a_tensor and result.dtype == torch.float64), function
        return result


@pytest.mark.parametrize("name", ["prior", "cosine", "sgm", "label-gnn"])
def test_learners_need_no_float64_on_their_device(planted, graph, name):
    data = replace(planted, features=planted.features.as_subclass(WithoutFloat64))
    learner = deepcopy(LEARNERS[name])
    with torch.no_grad():
        learner.prepare(part(data, "base"), graph)
        assert isinstance(learner(draw(data, shot=1, unlabelled=1)), WithoutFloat64)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", LEARNERS)
def test_a_gpu_agrees_with_the_cpu(planted, tree, name):
    task = {"learner": LEARNERS[name], "graph": tree, "episodes": 10, "unlabelled": 1}
    on_gpu = evaluate(planted, **task, device="cuda")
    on_cpu = evaluate(planted, **task, device="cpu")
    assert abs(on_gpu.compare(on_cpu).mean) < 1

    again = evaluate(planted, **task, device="cuda")
    for arm, answers in again.record.answers.items():
        assert torch.equal(answers.loss, on_gpu.record.answers[arm].loss), arm


def test_queries_that_see_each_other_must_say_so(planted, base):
    gnn = deepcopy(LEARNERS["gnn-together"])
    assert evaluate(planted, learner=gnn, episodes=2).settings["transductive"]
    gnn.transductive = False
    with pytest.raises(AssertionError, match="queries do not see each other"):
        check_learner(gnn, base, None, draw(planted, shot=1))


def test_an_active_learner_reads_one_label_only(planted, base):
    gnn = deepcopy(LEARNERS["gnn-buying"])
    gnn.prepare(base, None)
    episodes = draw(planted, shot=1, unlabelled=2)
    honest = gnn(episodes)

    was_read = torch.zeros_like(episodes.oracle, dtype=torch.bool)
    for place in range(episodes.oracle.shape[1]):
        lie = episodes.oracle.clone()
        lie[:, place] = (lie[:, place] + 1) % episodes.way
        misled = gnn(replace(episodes, oracle=lie))
        was_read[:, place] = (misled != honest).flatten(1).any(1)

    assert was_read.sum(1).tolist() == [1, 1, 1]
    assert (episodes.support_labels[was_read] == -1).all()
