import pytest
import torch

from fsgraph.analysis.arms import passes_of, run_arms
from fsgraph.analysis.result import ARMS, Settings
from fsgraph.data.episodes import Sampler


class Spy:
    """Ranks the classes by their columns, and tells `log` what it gets."""

    def __init__(self, log):
        self.log = log

    def prepare(self, base, graph):
        self.log(graph)

    def __call__(self, episodes):
        self.log("fit")
        return torch.tensor([4.0, 3.0, 2.0, 1.0]).expand(*episodes.query.shape[:2], -1)


@pytest.fixture
def graph(planted, tree):
    return tree.select(planted.classes)


@pytest.fixture
def run(planted):
    plan = Sampler(planted.labels).draw(way=4, shot=1, queries=2, episodes=10, seed=0)
    settings = Settings(learner="spy", way=4, shot=1, episodes=10, top_k=2)

    def run(learners, graph, **options):
        return run_arms(learners, graph, planted, plan, settings, **options)

    return run


@pytest.mark.parametrize(("episodes", "permutations"), [(2, 2), (5, 5), (13, 5)])
def test_the_control_covers_each_episode_once(graph, episodes, permutations):
    passes = list(passes_of("shuffled", graph, episodes, seed=0))
    covered = []
    for one in passes:
        covered.extend(one.span)
    assert covered == list(range(episodes))
    assert len(passes) == permutations


def test_no_permutation_is_used_twice(graph):
    orders = {tuple(graph.class_nodes.values())}
    for seed in (0, 1):
        for one in passes_of("shuffled", graph, 10, seed):
            orders.add(tuple(one.graph.class_nodes.values()))
    assert len(orders) == 11


def test_each_arm_gets_its_own_learner_and_graph(run, graph):
    seen = {arm: [] for arm in ARMS}
    run({arm: Spy(seen[arm].append) for arm in ARMS}, graph)
    assert seen["baseline"] == seen["text"] == [None, "fit"]
    assert seen["graph"] == seen["graph_text"] == [graph, "fit"]
    assert seen["shuffled"].count("fit") == 5
    assert graph not in seen["shuffled"]


def test_without_a_graph_its_arms_are_left_out(run):
    result = run(dict.fromkeys(ARMS, Spy([].append)), None)
    assert list(result.to_frame().index) == ["baseline", "text"]


def test_a_learner_calibrates_on_validation_classes(run):
    class Calibrates(Spy):
        def calibrate(self, val):
            self.log(set(val.split))

    seen = []
    run(dict.fromkeys(["baseline", "graph"], Calibrates(seen.append)), None)
    assert seen == [None, {"val"}, "fit"]
