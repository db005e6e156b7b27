"""The small ResNet in our loop, against a plain float32 torchvision loop with the same augmentation."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from measure import Row, row
from PIL import Image
from sklearn.datasets import load_sample_image
from torchvision import datasets, transforms

from fsgraph.basics.runtime import choose_device
from fsgraph.data.benchmarks import read_benchmark
from fsgraph.encoders.backbones import small_resnet
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import train

SIZE, BATCH, STEPS = 64, 128, 15


def write_photos(root: Path) -> None:
    """84 px JPEGs, as Mini-ImageNet's are, cut from a real photograph."""
    photo, rng = load_sample_image("china.jpg"), np.random.default_rng(0)
    for part, count in {"train": 400, "val": 12, "test": 1}.items():
        for c in range(5):
            (folder := root / part / f"{part}{c}").mkdir(parents=True)
            for i, (y, x) in enumerate(rng.integers(0, 340, (count, 2))):
                Image.fromarray(photo[y : y + 84, x : x + 84]).save(folder / f"{i}.jpg")


def plain_seconds(root: Path, workers: int) -> float:
    steps = [transforms.RandomResizedCrop(SIZE, (0.25, 1)), transforms.RandomHorizontalFlip()]
    transform = transforms.Compose(
        [*steps, transforms.ColorJitter(0.4, 0.4, 0.4), transforms.ToTensor()]
    )
    images, device = datasets.ImageFolder(root / "train", transform), choose_device()
    sampler = torch.utils.data.RandomSampler(images, num_samples=(STEPS + 2) * BATCH)
    backbone, head = small_resnet().to(device), torch.nn.Linear(512, 5).to(device)
    model = torch.nn.Sequential(
        *backbone.stages, torch.nn.AdaptiveAvgPool2d(1), torch.nn.Flatten(), head
    )
    optimizer, stamps = torch.optim.Adam(model.parameters()), []
    for x, y in torch.utils.data.DataLoader(images, BATCH, sampler=sampler, num_workers=workers):
        optimizer.zero_grad()
        (loss := torch.nn.functional.cross_entropy(model(x.to(device)), y.to(device))).backward()
        optimizer.step()
        loss.item()
        stamps.append(time.perf_counter())
    return stamps[-1] - stamps[1]


def training() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        write_photos(root := Path(name, "mini-imagenet"))
        recipe = get_recipe("baseline++").but(
            crops=(SIZE,), batch=BATCH, steps=2 * STEPS, validations=2
        )
        recipe = recipe.but(optimizer="adam", lr=1e-3, weight_decay=0.0)
        train(recipe, read_benchmark(root).decode(84, Path(name)), Path(name, "run"))
        ours = pd.read_csv(Path(name, "run/metrics.csv")).seconds.iloc[-1]
        theirs = min(plain_seconds(root, workers) for workers in (0, 2))
    yield row(
        f"training on {STEPS * BATCH:,} images", "a plain ImageFolder loop", ours, theirs, faster=2
    )
