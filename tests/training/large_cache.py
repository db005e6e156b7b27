"""Train from a cache of 12 GB, in a process that may use 6. test_train.py runs this."""

import resource
import sys
from pathlib import Path

import numpy as np

from fsgraph.data.images import ImageSet, decode, fingerprint
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import train

SIZE = 256
IMAGES = 64_000
MEMORY = 6 * 2**30

folder = Path(sys.argv[1])
# A sparse file takes no room on disk, and stands for the cache of an earlier run.
stored = folder / f"pixels-{SIZE}-{fingerprint([])}.npy"
np.lib.format.open_memmap(stored, "w+", np.uint8, (IMAGES, 3, SIZE, SIZE))
assert stored.stat().st_size > MEMORY

resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
labels = np.arange(IMAGES) % 4
labels[:8] += 4
split = np.where(labels < 4, "base", "val")
images = ImageSet(decode([], SIZE, folder), labels.astype(str), split)
train(get_recipe("baseline++", "smoke").but(steps=2), images, folder / "run", device="cpu")
stored.unlink()
