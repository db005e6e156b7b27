"""A backbone in our loop, against a plain PyTorch loop with the same augmentation."""

import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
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

from fsgraph.data.benchmarks import read_benchmark
from fsgraph.encoders.backbones import BACKBONES
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import train

PHOTO_SIZE = 84  # as in Mini-ImageNet
CLASSES = 5  # in each part
PHOTOS_PER_CLASS = {"train": 400, "val": 12, "test": 1}


@dataclass(frozen=True, kw_only=True)
class Case:
    """What both loops train, with Adam."""

    backbone: str
    crop: int
    batch: int
    timed_steps: int
    warm_up_steps: int  # of the plain loop
    device: str

    @property
    def images(self) -> int:
        """How many are timed."""
        return self.timed_steps * self.batch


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


def our_seconds(case: Case, root: Path, work: Path, *, compiled: bool = False) -> float:
    """The second half of a run, as its own log times it. The first half is the warm-up."""
    recipe = get_recipe("baseline++").but(
        backbone=case.backbone,
        crops=(case.crop,),
        batch=case.batch,
        steps=2 * case.timed_steps,
        validations=2,
        optimizer="adam",
        lr=1e-3,
        weight_decay=0.0,
        compiled=compiled,
    )
    images = read_benchmark(root).decode(PHOTO_SIZE, work)
    folder = work / f"run-compiled={compiled}"
    train(recipe, images, folder, device=case.device)
    log = pd.read_csv(folder / "metrics.csv")
    return log.seconds.iloc[-1]


def plain_loader(case: Case, root: Path, workers: int) -> DataLoader:
    augmentation = [
        transforms.RandomResizedCrop(case.crop, scale=(0.25, 1)),
        transforms.RandomHorizontalFlip(),
        transforms.ColorJitter(0.4, 0.4, 0.4),
        transforms.ToTensor(),
    ]
    images = datasets.ImageFolder(root / "train", transforms.Compose(augmentation))
    sampler = RandomSampler(images, num_samples=case.warm_up_steps * case.batch + case.images)
    pinned = case.device == "cuda"
    return DataLoader(images, case.batch, sampler=sampler, num_workers=workers, pin_memory=pinned)


def plain_seconds(case: Case, root: Path, workers: int, *, bf16: bool = False) -> float:
    """The loop of a torchvision tutorial, after its warm-up. `bf16` is also channels-last."""
    backbone = BACKBONES[case.backbone]()
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(backbone.dim, CLASSES)]
    layout = torch.channels_last if bf16 else torch.contiguous_format
    model = nn.Sequential(*backbone.stages, *head).to(case.device, memory_format=layout)
    optimizer = torch.optim.Adam(model.parameters())

    finished_at = []
    for images, labels in plain_loader(case, root, workers):
        optimizer.zero_grad()
        with torch.autocast(case.device, torch.bfloat16, enabled=bf16):
            logits = model(images.to(case.device, memory_format=layout))
            loss = nn.functional.cross_entropy(logits, labels.to(case.device))
        loss.backward()
        optimizer.step()
        loss.item()  # reading a value waits for a GPU to finish
        finished_at.append(time.perf_counter())
    return finished_at[-1] - finished_at[case.warm_up_steps - 1]


def training() -> Iterator[Comparison]:
    """The small ResNet on a CPU. The plain loop gets the better of zero and two loaders."""
    case = Case(
        backbone="small-resnet", crop=64, batch=128, timed_steps=15, warm_up_steps=2, device="cpu"
    )
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        root = work / "mini-imagenet"
        write_photos(root)
        ours = our_seconds(case, root, work)
        theirs = min(plain_seconds(case, root, workers) for workers in (0, 2))
    yield Comparison(
        f"training on {case.images:,} images",
        against="a plain ImageFolder loop",
        ours=ours,
        theirs=theirs,
        faster=2,
    )
