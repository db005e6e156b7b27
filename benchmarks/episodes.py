"""Episodes against EasyFSL, which gets the very same ones; and memory against their number."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import torch
from demo_episodes import DEMO, FINE_TUNING_STEPS, Demo, our_accuracy
from easyfsl.methods import TIM, FewShotClassifier, Finetune, PrototypicalNetworks
from measure import Comparison, Timing, best_time, peak_megabytes

from fsgraph.data.episodes import Plan
from fsgraph.learners.catalog import make_learner

EVALUATE_DEMO = """
from fsgraph import FeatureSet, evaluate

features = FeatureSet.load({path!r})
evaluate(features, learner={learner!r}, graph="wordnet", episodes={episodes}, progress=False)
"""


@torch.no_grad()
def easyfsl_accuracy(method: FewShotClassifier, features: torch.Tensor, plan: Plan) -> float:
    """One episode at a time, as in EasyFSL's own `evaluate`."""
    columns = (plan.support_rows, plan.support_truth, plan.query_rows, plan.query_labels)
    on_device = [column.to(features.device) for column in columns]
    correct = 0
    for support_rows, support_labels, query_rows, query_labels in zip(*on_device):
        method.process_support_set(features[support_rows], support_labels)
        predicted = method(features[query_rows]).argmax(1)
        correct += (predicted == query_labels).sum().item()
    return 100 * correct / plan.query_labels.numel()


def against_easyfsl(
    work: str,
    method: FewShotClassifier,
    ours: Timing,
    theirs: Timing,
    *,
    faster: float | None = None,
) -> Comparison:
    return Comparison(
        work,
        against=f"EasyFSL {type(method).__name__}",
        ours=ours.seconds,
        theirs=theirs.seconds,
        faster=faster,
        accuracy=(ours.result, theirs.result),
    )


def episodes() -> Iterator[Comparison]:
    """Fine-tuning at one and five shots, and the prior, on a CPU."""
    demo = Demo.on("cpu")
    cosine = replace(make_learner("cosine"), steps=FINE_TUNING_STEPS)
    for shot in (1, 5):
        work = f"600 episodes of fine-tuning, {shot}-shot"
        plan = demo.plan(shot=shot, episodes=600)
        method = Finetune(fine_tuning_steps=FINE_TUNING_STEPS)
        theirs = best_time(partial(easyfsl_accuracy, method, demo.preprocessed, plan), repeats=2)
        ours = best_time(partial(our_accuracy, cosine, demo.data, None, plan))
        yield against_easyfsl(f"{work}, no graph", method, ours, theirs, faster=60)
        ours = best_time(partial(our_accuracy, cosine, demo.data, demo.graph, plan))
        yield against_easyfsl(f"{work}, anchored graph loss", method, ours, theirs, faster=20)

    plan = demo.plan(shot=1, episodes=10_000)
    method = PrototypicalNetworks()
    theirs = best_time(partial(easyfsl_accuracy, method, demo.preprocessed, plan))
    ours = best_time(partial(our_accuracy, make_learner("prior"), demo.data, demo.graph, plan))
    yield against_easyfsl("10,000 episodes of the prior", method, ours, theirs, faster=1)


def transductive() -> Iterator[Comparison]:
    """TIM with our default settings on both sides, so the accuracies should agree."""
    demo = Demo.on("cpu")
    tim = make_learner("tim")
    method = TIM(
        fine_tuning_steps=tim.steps,
        fine_tuning_lr=tim.lr,
        cross_entropy_weight=tim.fit_weight,
        conditional_entropy_weight=tim.doubt_weight,
        temperature=tim.scale,
    )
    plan = demo.plan(shot=1, episodes=200)
    theirs = best_time(partial(easyfsl_accuracy, method, demo.preprocessed, plan), repeats=2)
    ours = best_time(partial(our_accuracy, tim, demo.data, None, plan))
    yield against_easyfsl("200 episodes of TIM, 1-shot", method, ours, theirs)


def memory() -> Iterator[Comparison]:
    """Ten times the episodes should need hardly any more memory."""
    for learner in ("prior", "cosine"):
        script = partial(EVALUATE_DEMO.format, path=DEMO, learner=learner)
        yield Comparison(
            f"peak memory of 6,000 episodes, {learner}",
            against="600 episodes",
            ours=peak_megabytes(script(episodes=6000)),
            theirs=peak_megabytes(script(episodes=600)),
            unit="MB",
            within=1.2,
        )
