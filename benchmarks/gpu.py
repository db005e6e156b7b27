"""Training, embedding, episodes and the classifier on a GPU, each beside the usual way."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import repeat
from pathlib import Path

import numpy as np
import torch
from easyfsl.methods import Finetune, PrototypicalNetworks
from episodes import FINE_TUNING_STEPS, Demo, against_easyfsl, easyfsl_accuracy, our_accuracy
from estimate import MEGABYTE, SHORT, against_the_estimate, train_on_toys
from measure import Comparison, best_time
from PIL import Image
from sklearn.datasets import load_sample_images
from sklearn.linear_model import LogisticRegression
from torch.utils.data import DataLoader
from torchvision import datasets, transforms
from training import Case, our_seconds, plain_seconds, write_photos

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.data.sources import read_source
from fsgraph.encoders.embedding import embed_source
from fsgraph.encoders.encoder import make_encoder
from fsgraph.learners.catalog import make_learner
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import load_trained

DEVICE = "cuda"
WORKERS = os.cpu_count() or 1
RESNET12 = get_recipe("rotation", "gpu")
PHOTO_SHAPE = (500, 375)  # the commonest in ImageNet
PHOTO_CLASSES = 50
PHOTOS_PER_CLASS = 100

ON_A_GPU = {
    "ResNet-12, 256 images": RESNET12.but(compiled=False, **SHORT),
    "the same, compiled": RESNET12.but(**SHORT),
    "S2M2_R, as published": get_recipe("s2m2", "paper").but(**SHORT),
    "SGM, as published": get_recipe("sgm", "paper").but(**SHORT),
    "the GNN, 20-way 5-shot": get_recipe("gnn-omniglot", "paper").but(
        way=20, shot=5, batch=5, **SHORT
    ),
}


def _training(work: Path) -> Iterator[Comparison]:
    """The plain loops have a loader process on every core."""
    case = Case(
        backbone="resnet12",
        crop=RESNET12.crops[-1],
        batch=RESNET12.schedule.batch,
        timed_steps=100,
        warm_up_steps=2 * WORKERS,  # the batches that the loaders hold ready
        device=DEVICE,
    )
    root = work / "mini-imagenet"
    write_photos(root)
    compiled = our_seconds(case, root, work, compiled=True)
    eager = our_seconds(case, root, work)
    plain = plain_seconds(case, root, WORKERS)
    tuned = plain_seconds(case, root, WORKERS, bf16=True)

    compare = partial(Comparison, count=(case.images, "images"))
    in_bf16 = "that loop in bfloat16 and channels-last"
    yield compare("training ResNet-12", against="a plain loop", ours=compiled, theirs=plain)
    yield compare("training ResNet-12", against=in_bf16, ours=compiled, theirs=tuned)
    yield compare("training ResNet-12, not compiled", against=in_bf16, ours=eager, theirs=tuned)


def _write_large_photos(root: Path) -> None:
    """Cuts from two real photographs. A class is a place in one, and its examples lie about it."""
    rng = np.random.default_rng(0)
    photos = [Image.fromarray(photo) for photo in load_sample_images().images]
    width, height = PHOTO_SHAPE

    def write(path: Path, photo: Image.Image, corner: np.ndarray) -> None:
        left, top = corner
        photo.crop((left, top, left + width, top + height)).save(path)

    with ThreadPoolExecutor() as pool:
        for label in range(PHOTO_CLASSES):
            folder = root / f"c{label}"
            folder.mkdir(parents=True)
            paths = [folder / f"{number}.jpg" for number in range(PHOTOS_PER_CLASS)]
            place = rng.integers(0, (110, 22))  # a photograph is 640 by 427
            corners = place + rng.integers(0, 30, (PHOTOS_PER_CLASS, 2))
            list(pool.map(write, paths, repeat(photos[label % 2]), corners))


def _plain_features(checkpoint: Path, root: Path) -> np.ndarray:
    """A DataLoader on every core, and the network in bfloat16."""
    backbone = load_trained(checkpoint).backbone.to(DEVICE)
    size = RESNET12.size
    steps = [transforms.Resize(size), transforms.CenterCrop(size), transforms.ToTensor()]
    images = datasets.ImageFolder(root, transforms.Compose(steps))
    batches = []
    with torch.no_grad(), torch.autocast(DEVICE, torch.bfloat16):
        for batch, _ in DataLoader(images, 64, num_workers=WORKERS, pin_memory=True):
            batches.append(backbone(batch.to(DEVICE)).cpu())
    return torch.cat(batches).numpy()


def _photographs(work: Path, checkpoint: Path) -> Iterator[Comparison]:
    """From JPEG files to features, to a classifier, and to its answers."""
    root = work / "photographs"
    _write_large_photos(root)
    source = read_source(root)
    compare = partial(Comparison, count=(len(source.items), "images"))
    plain_features = partial(_plain_features, checkpoint, root)

    ours = best_time(
        lambda: embed_source(source, make_encoder(str(checkpoint), "image")), repeats=2
    )
    theirs = best_time(plain_features, repeats=2)
    yield compare(
        "embedding photographs", against="a DataLoader", ours=ours.seconds, theirs=theirs.seconds
    )

    edges = [(f"f{label // 10}", f"c{label}") for label in range(PHOTO_CLASSES)]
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


def _episodes() -> Iterator[Comparison]:
    """At one shot. EasyFSL's fine-tuning is slow enough here to be timed once."""
    demo = Demo.on(DEVICE)
    cosine = replace(make_learner("cosine"), steps=FINE_TUNING_STEPS)
    finetune = Finetune(fine_tuning_steps=FINE_TUNING_STEPS)
    for work, learner, method, count in [
        ("fine-tuning with the graph loss", cosine, finetune, 600),
        ("the prior", make_learner("prior"), PrototypicalNetworks(), 10_000),
    ]:
        plan = demo.plan(shot=1, episodes=count)
        theirs = best_time(partial(easyfsl_accuracy, method, demo.preprocessed, plan), repeats=1)
        ours = best_time(partial(our_accuracy, learner, demo.data, demo.graph, plan))
        comparison = against_easyfsl(f"{count:,} episodes of {work}", method, ours, theirs)
        yield replace(comparison, count=(count, "episodes"))


def _peak_on_the_gpu(name: str) -> float:
    """What torch reserved at most, and what CUDA holds beside that, in megabytes."""
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    train_on_toys(ON_A_GPU[name], DEVICE)
    free, total = torch.cuda.mem_get_info()
    beside_torch = total - free - torch.cuda.memory_reserved()
    return (torch.cuda.max_memory_reserved() + beside_torch) / MEGABYTE


def gpu() -> Iterator[Comparison]:
    """Nothing, on a machine that has none."""
    if not torch.cuda.is_available():
        print("There is no GPU, so its benchmarks are left out.")
        return
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        yield from _training(work)
        yield from _photographs(work, work / "run-compiled=False/best.safetensors")
    yield from _episodes()
    yield from against_the_estimate(ON_A_GPU, DEVICE, _peak_on_the_gpu)
