from copy import deepcopy
from dataclasses import replace

import pytest
import torch

from fsgraph import evaluate
from fsgraph.basics.runtime import seeded
from fsgraph.data.episodes import Sampler
from fsgraph.data.features import part
from fsgraph.learners.catalog import CATALOG, READY, TRAINABLE
from fsgraph.learners.contract import check_learner
from fsgraph.learners.gnn.network import GNN
from fsgraph.learners.prior.learner import Prior
from fsgraph.learners.regularized.finetune import FineTune
from fsgraph.learners.regularized.initialisation import InitialisedFineTune

with seeded(0):
    ALL = {name: CATALOG[name].make() for name in READY}
    ALL |= {name: CATALOG[name].make(32).eval() for name in TRAINABLE}
    ALL |= {
        f"{n}-{form}": ALL[n].adapted(form=form)
        for n in ("protonet", "leo")
        for form in ("joint", "anchored")
    }
    ALL |= {f"gnn-{how}": GNN(32, graphs=how, warm=True).eval() for how in ("apart", "together")}
    ALL |= {
        "gnn-buying": GNN(32, buy="learned").eval(),
        "started": InitialisedFineTune(init="nearest"),
    }


def draw(data, **task):
    plan = Sampler(data.labels, data.split == "novel").draw(
        way=5, queries=2, episodes=3, seed=0, **task
    )
    return plan.gather(data.features, oracle=True)


@pytest.mark.parametrize("with_graph", [False, True])
@pytest.mark.parametrize("name", ALL)
def test_conformance(planted, tree, name, with_graph):
    # SGM draws minibatches by position, so only at one shot is it free of the support's order.
    episodes = draw(planted, shot=1 if name == "sgm" else 2, unlabelled=2)
    check_learner(
        ALL[name],
        part(planted, "base"),
        tree.select(planted.classes) if with_graph else None,
        episodes,
    )


def test_queries_that_see_each_other_must_say_so(planted):
    with seeded(0):
        gnn = GNN(32, graphs="together", warm=True).eval()
    assert evaluate(planted, learner=gnn, episodes=2).settings["transductive"]
    gnn.transductive = False
    with pytest.raises(AssertionError, match="queries do not see each other"):
        check_learner(gnn, part(planted, "base"), None, draw(planted, shot=1))


@pytest.mark.parametrize(
    "name", [*(n for n in READY if n != "centroid"), "protonet-joint", "protonet-anchored"]
)
def test_a_true_graph_helps_and_a_shuffled_one_does_not(planted, tree, name):
    result = evaluate(planted, learner=ALL[name], graph=tree, episodes=15 if name == "sgm" else 60)
    assert result.gain.mean > result.gain.ci95 and result.shuffled_gain.mean < 0.5


@pytest.mark.parametrize("name", ["prior", "centroid", "cosine", "linear"])
def test_the_defaults_do_not_depend_on_the_scale_of_the_features(planted, tree, name):
    moved = replace(planted, features=300 * planted.features + 50)
    a, b = (evaluate(data, learner=name, graph=tree, episodes=20) for data in (planted, moved))
    assert abs(a.compare(b).mean) < 0.15


@pytest.mark.parametrize("head", ["cosine", "inner", "distance"])
@pytest.mark.parametrize("form", ["anchored", "joint"])
@pytest.mark.parametrize("with_graph", [False, True])
def test_fine_tuning_in_the_span_equals_the_plain_version(planted, tree, head, form, with_graph):
    scores, base = [], part(planted, "base")
    for in_span in (True, False):
        learner = FineTune(head=head, form=form, in_span=in_span, lr=0.03, weight_decay=0.01)
        learner.prepare(
            base[base.labels < "c16"], tree.select(planted.classes) if with_graph else None
        )
        scores.append(learner(draw(planted, shot=2)))
    assert torch.allclose(*scores, atol=1e-3)


def test_the_sparse_prior_is_nearly_the_dense_one(planted, tree):
    dense, sparse = (
        evaluate(planted, learner=Prior(dense=d), graph=tree, episodes=50) for d in (True, False)
    )
    assert abs(dense.compare(sparse).mean) < 1 and sparse.gain.mean > 5


@pytest.mark.parametrize("uneven", [False, True])
def test_graph_and_unlabelled_examples_add_up(planted, tree, uneven):
    alone, both = (
        evaluate(planted, graph=tree, queries=5, unlabelled=n, uneven=uneven) for n in (0, 6)
    )
    assert both.compare(alone).mean > both.compare(alone).ci95 and both.gain.mean > both.gain.ci95


def test_an_active_learner_reads_one_label_only(planted):
    gnn, episodes = ALL["gnn-buying"], draw(planted, shot=1, unlabelled=2)
    gnn.prepare(part(planted, "base"), None)
    lies = [
        episodes.oracle.index_add(1, torch.tensor([i]), torch.ones(3, 1, dtype=torch.long)) % 5
        for i in range(15)
    ]
    changed = torch.stack(
        [(gnn(replace(episodes, oracle=lie)) != gnn(episodes)).flatten(1).any(1) for lie in lies]
    )
    assert changed.sum(0).tolist() == [1, 1, 1] and (episodes.support_labels[changed.T] == -1).all()


@pytest.mark.parametrize("name", ALL)
def test_learners_follow_their_data(planted, tree, name):
    base, graph, episodes = (
        part(planted, "base"),
        tree.select(planted.classes),
        draw(planted, shot=1, unlabelled=1),
    )
    scores = []
    for default in ("cpu", "meta"):
        learner = deepcopy(ALL[name])
        with torch.device(default), torch.no_grad():
            learner.prepare(base, graph)
            scores.append(learner(episodes))
    assert torch.equal(*scores)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", ALL)
def test_a_gpu_agrees_with_the_cpu(planted, tree, name):
    task = {"learner": ALL[name], "graph": tree, "episodes": 10, "unlabelled": 1}
    assert (
        abs(
            evaluate(planted, **task, device="cuda")
            .compare(evaluate(planted, **task, device="cpu"))
            .mean
        )
        < 1
    )
