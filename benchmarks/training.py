"""The small ResNet in our loop, against a plain float32 loop with the same augmentation."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from measure import Comparison
from PIL import Image
from sklearn.datasets import load_sample_image
from torch import nn
from torch.utils.data import DataLoader, RandomSampler
from torchvision import datasets, transforms

from fsgraph.basics.runtime import choose_device
from fsgraph.data.benchmarks import read_benchmark
from fsgraph.encoders.backbones import small_resnet
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import train

PHOTO_SIZE = 84  # as in Mini-ImageNet
CROP_SIZE = 64
CLASSES = 5  # in each part
PHOTOS_PER_CLASS = {"train": 400, "val": 12, "test": 1}
BATCH = 128
TIMED_STEPS = 15
WARM_UP_STEPS = 2  # of the plain loop


def write_photos(root: Path) -> None:
    """JPEGs in the layout of Mini-ImageNet, cut from a real photograph."""
    photo = load_sample_image("china.jpg")
    rng = np.random.default_rng(0)
    for part, count in PHOTOS_PER_CLASS.items():
        for label in range(CLASSES):
            folder = root / part / f"{part}{label}"
            folder.mkdir(parents=True)
            corners = rng.integers(0, 340, (count, 2))  # the photograph is 427 px high
            for number, (top, left) in enumerate(corners):
                patch = photo[top : top + PHOTO_SIZE, left : left + PHOTO_SIZE]
                Image.fromarray(patch).save(folder / f"{number}.jpg")


def our_seconds(root: Path, work: Path) -> float:
    """The second half of a run, as its own log times it. The first half is the warm-up."""
    recipe = get_recipe("baseline++").but(
        crops=(CROP_SIZE,),
        batch=BATCH,
        steps=2 * TIMED_STEPS,
        validations=2,
        optimizer="adam",
        lr=1e-3,
        weight_decay=0.0,
    )
    images = read_benchmark(root).decode(PHOTO_SIZE, work)
    train(recipe, images, work / "run")
    log = pd.read_csv(work / "run" / "metrics.csv")
    return log.seconds.iloc[-1]


def plain_loader(root: Path, workers: int) -> DataLoader:
    augmentation = [
        transforms.RandomResizedCrop(CROP_SIZE, scale=(0.25, 1)),
        transforms.RandomHorizontalFlip(),
        transforms.ColorJitter(0.4, 0.4, 0.4),
        transforms.ToTensor(),
    ]
    images = datasets.ImageFolder(root / "train", transforms.Compose(augmentation))
    sampler = RandomSampler(images, num_samples=(WARM_UP_STEPS + TIMED_STEPS) * BATCH)
    return DataLoader(images, BATCH, sampler=sampler, num_workers=workers)


def plain_seconds(root: Path, workers: int) -> float:
    """The loop of a torchvision tutorial, after its warm-up."""
    device = choose_device()
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, CLASSES)]
    model = nn.Sequential(*small_resnet().stages, *head).to(device)
    optimizer = torch.optim.Adam(model.parameters())

    finished_at = []
    for images, labels in plain_loader(root, workers):
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(images.to(device)), labels.to(device))
        loss.backward()
        optimizer.step()
        loss.item()  # reading a value waits for a GPU to finish
        finished_at.append(time.perf_counter())
    return finished_at[-1] - finished_at[WARM_UP_STEPS - 1]


def training() -> Iterator[Comparison]:
    """The plain loop gets the better of zero and two loader processes."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        root = work / "mini-imagenet"
        write_photos(root)
        ours = our_seconds(root, work)
        theirs = min(plain_seconds(root, workers) for workers in (0, 2))
    yield Comparison(
        f"training on {TIMED_STEPS * BATCH:,} images",
        against="a plain ImageFolder loop",
        ours=ours,
        theirs=theirs,
        faster=2,
    )
