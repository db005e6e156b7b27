"""Training, embedding, episodes and the classifier on a GPU, each beside the usual way.

`make bench ONLY=gpu` records it with the others. As a program it keeps a file of its own, from
which it resumes: `python benchmarks/gpu.py FILE [gpu|smoke]`.
"""

import json
import os
import sys
import tempfile
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from pathlib import Path

import numpy as np
import torch
from demo_episodes import FINE_TUNING_STEPS, Demo, our_accuracy
from estimate import MEGABYTE, SHORT, against_the_estimate, train_on_toys
from measure import Comparison, best_time
from PIL import Image
from sklearn.datasets import load_sample_images
from sklearn.linear_model import LogisticRegression
from torch.utils.data import DataLoader
from torchvision import datasets, transforms
from training import Case, our_seconds, plain_seconds, write_photos

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.analysis.answers import accuracy, prepared
from fsgraph.basics.storage import write_text
from fsgraph.data.features import part
from fsgraph.data.sources import read_source
from fsgraph.data.toy_images import toy_images
from fsgraph.encoders.embedding import embed_source
from fsgraph.encoders.encoder import make_encoder
from fsgraph.experiments.running.record import hardware, to_json, versions
from fsgraph.learners.catalog import make_learner
from fsgraph.training.recipes import Recipe, get_recipe
from fsgraph.training.train import load_trained, train

WORKERS = os.cpu_count() or 1
RESNET12 = get_recipe("rotation", "gpu")
PHOTO_SHAPE = (500, 375)  # the commonest in ImageNet

ON_A_GPU = {
    "ResNet-12, 256 images": RESNET12.but(compiled=False, **SHORT),
    "the same, compiled": RESNET12.but(**SHORT),
    "S2M2_R, as published": get_recipe("s2m2", "paper").but(**SHORT),
    "SGM, as published": get_recipe("sgm", "paper").but(**SHORT),
    "the GNN, 20-way 5-shot": get_recipe("gnn-omniglot", "paper").but(
        way=20, shot=5, batch=5, **SHORT
    ),
}


@dataclass(frozen=True, kw_only=True)
class Scale:
    """How much is measured, and where. The small one rehearses the code on a CPU."""

    device: str
    recipe: Recipe
    timed_steps: int
    photo_classes: int
    photos_per_class: int
    episodes: int


SCALES = {
    "gpu": Scale(
        device="cuda",
        recipe=RESNET12,
        timed_steps=100,
        photo_classes=50,
        photos_per_class=100,
        episodes=600,
    ),
    "smoke": Scale(
        device="cpu",
        recipe=get_recipe("rotation", "smoke"),
        timed_steps=2,
        photo_classes=12,
        photos_per_class=3,
        episodes=4,
    ),
}


def _training(scale: Scale, work: Path) -> Iterator[Comparison]:
    """The plain loops have a loader process on every core."""
    case = Case(
        backbone=scale.recipe.backbone,
        crop=scale.recipe.crops[-1],
        batch=scale.recipe.schedule.batch,
        timed_steps=scale.timed_steps,
        warm_up_steps=2 * WORKERS,  # the batches that the loaders hold ready
        device=scale.device,
    )
    root = work / "mini-imagenet"
    write_photos(root)
    compiled = our_seconds(case, root, work, compiled=True)
    eager = our_seconds(case, root, work)
    plain = plain_seconds(case, root, WORKERS)
    tuned = plain_seconds(case, root, WORKERS, bf16=True)

    compare = partial(Comparison, count=(case.images, "images"))
    work_name = f"training {case.backbone}"
    in_bf16 = "that loop in bfloat16 and channels-last"
    yield compare(work_name, against="a plain loop", ours=compiled, theirs=plain)
    yield compare(work_name, against=in_bf16, ours=compiled, theirs=tuned)
    yield compare(f"{work_name}, not compiled", against=in_bf16, ours=eager, theirs=tuned)


def _write_large_photos(root: Path, scale: Scale) -> None:
    """Cuts from two real photographs. A class is a place in one, and its examples lie about it."""
    rng = np.random.default_rng(0)
    photos = [Image.fromarray(photo) for photo in load_sample_images().images]
    width, height = PHOTO_SHAPE

    def write(path: Path, photo: Image.Image, corner: np.ndarray) -> None:
        left, top = corner
        photo.crop((left, top, left + width, top + height)).save(path)

    with ThreadPoolExecutor() as pool:
        for label in range(scale.photo_classes):
            folder = root / f"c{label}"
            folder.mkdir(parents=True)
            paths = [folder / f"{number}.jpg" for number in range(scale.photos_per_class)]
            place = rng.integers(0, (110, 22))  # a photograph is 640 by 427
            corners = place + rng.integers(0, 30, (len(paths), 2))
            list(pool.map(write, paths, repeat(photos[label % 2]), corners))


def _plain_features(checkpoint: Path, root: Path, scale: Scale) -> np.ndarray:
    """A DataLoader on every core, and the network in bfloat16."""
    device = scale.device
    backbone = load_trained(checkpoint).backbone.to(device)
    size = scale.recipe.size
    steps = [transforms.Resize(size), transforms.CenterCrop(size), transforms.ToTensor()]
    images = datasets.ImageFolder(root, transforms.Compose(steps))
    batches = []
    with torch.no_grad(), torch.autocast(device, torch.bfloat16):
        for batch, _ in DataLoader(images, 64, num_workers=WORKERS, pin_memory=device == "cuda"):
            batches.append(backbone(batch.to(device)).float().cpu())
    return torch.cat(batches).numpy()


def _photographs(scale: Scale, work: Path) -> Iterator[Comparison]:
    """From JPEG files to features, to a classifier, and to its answers. Each has one view."""
    recipe = scale.recipe.but(views=None, compiled=False, **SHORT)
    checkpoint = train(recipe, toy_images(size=recipe.size), work / "run", device=scale.device)
    root = work / "photographs"
    _write_large_photos(root, scale)
    source = read_source(root)
    compare = partial(Comparison, count=(len(source.items), "images"))
    plain_features = partial(_plain_features, checkpoint, root, scale)

    ours = best_time(
        lambda: embed_source(source, make_encoder(str(checkpoint), "image")), repeats=2
    )
    theirs = best_time(plain_features, repeats=2)
    yield compare(
        "embedding photographs", against="a DataLoader", ours=ours.seconds, theirs=theirs.seconds
    )

    edges = [(f"f{label // 10}", f"c{label}") for label in range(scale.photo_classes)]
    model = GraphClassifier(LabelGraph.from_edges(edges), encoder=str(checkpoint))
    regression = LogisticRegression(max_iter=1000)
    against = "that loader and logistic regression"
    ours = best_time(lambda: model.fit(source.items, source.labels), repeats=1)
    theirs = best_time(lambda: regression.fit(plain_features(), source.labels), repeats=1)
    yield compare(
        "GraphClassifier.fit on them", against=against, ours=ours.seconds, theirs=theirs.seconds
    )

    ours = best_time(lambda: model.predict(source.items), repeats=1)
    theirs = best_time(lambda: regression.predict(plain_features()), repeats=1)
    yield compare(
        "GraphClassifier.predict on them", against=against, ours=ours.seconds, theirs=theirs.seconds
    )


def _episodes(scale: Scale, _: Path) -> Iterator[Comparison]:
    """At one shot. Taken singly they are timed once, and without the learner's preparation."""
    demo = Demo.on(scale.device)
    plan = demo.plan(shot=1, episodes=scale.episodes)
    learners = {
        "fine-tuning with the graph loss": replace(make_learner("cosine"), steps=FINE_TUNING_STEPS),
        "the prior": make_learner("prior"),
    }
    for name, learner in learners.items():
        ours = best_time(partial(our_accuracy, learner, demo.data, demo.graph, plan))
        ready = prepared(learner, part(demo.data, "base"), demo.graph, val=part(demo.data, "val"))
        ready.chunk = 1
        singly = best_time(partial(accuracy, ready, demo.data.features, plan), repeats=1)
        yield Comparison(
            f"{len(plan):,} episodes of {name}",
            against="one episode at a time",
            ours=ours.seconds,
            theirs=singly.seconds,
            count=(len(plan), "episodes"),
            accuracy=(ours.result, singly.result),
        )


def _peak_on_the_gpu(name: str) -> float:
    """What torch reserved at most, and what CUDA holds beside that, in megabytes."""
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    train_on_toys(ON_A_GPU[name], "cuda")
    free, total = torch.cuda.mem_get_info()
    beside_torch = total - free - torch.cuda.memory_reserved()
    return (torch.cuda.max_memory_reserved() + beside_torch) / MEGABYTE


def _memory(scale: Scale, _: Path) -> Iterator[Comparison]:
    if scale.device == "cuda":
        yield from against_the_estimate(ON_A_GPU, "cuda", _peak_on_the_gpu)


PARTS = {
    "training": _training,
    "episodes": _episodes,
    "memory": _memory,
    "photographs": _photographs,
}


def _measured(name: str, scale: Scale) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        yield from PARTS[name](scale, Path(folder))


def gpu() -> Iterator[Comparison]:
    """Nothing, on a machine that has none."""
    if not torch.cuda.is_available():
        print("There is no GPU, so its benchmarks are left out.")
        return
    for name in PARTS:
        yield from _measured(name, SCALES["gpu"])


def main(file: str, scale_name: str = "gpu") -> None:
    """Add each part that `file` lacks. One that fails is reported, and the next is begun."""
    path = Path(file)
    scale = SCALES[scale_name]
    parts = json.loads(path.read_bytes())["parts"] if path.exists() else {}
    machine = {"hardware": hardware(torch.device(scale.device)), "versions": versions()}
    for name in [name for name in PARTS if name not in parts]:
        try:
            comparisons = list(_measured(name, scale))
        except Exception:
            traceback.print_exc()
            continue
        print(*comparisons, sep="\n", flush=True)
        parts[name] = [comparison.to_row() for comparison in comparisons]
        write_text(path, to_json(machine | {"parts": parts}))
    if parts.keys() != PARTS.keys():
        sys.exit("Some parts have failed.")


if __name__ == "__main__":
    main(*sys.argv[1:])
