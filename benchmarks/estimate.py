"""The peak memory that `--dry-run` estimates, against that of the run."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Comparison, peak_megabytes

from fsgraph.basics.runtime import choose_device, has_native_bfloat16
from fsgraph.data.toy_images import toy_images
from fsgraph.training.cost import training_cost
from fsgraph.training.recipes import Recipe, get_recipe
from fsgraph.training.train import train

MEGABYTE = 2**20
FACTOR = 1.5
CLASSES = (20, 20, 2)
PER_CLASS = 20
SHORT = {"steps": 2, "validations": 1}

ON_A_CPU = {
    "the small ResNet, 256 images": get_recipe("baseline++").but(crops=(80,), **SHORT),
    "ResNet-12, 48 images": get_recipe("rotation", "gpu").but(batch=48, views=None, **SHORT),
    "the GNN, 5-way 5-shot": get_recipe("gnn-omniglot", "paper").but(shot=5, batch=20, **SHORT),
}
TRAIN_ON_A_CPU = """
import sys
sys.path.insert(0, {folder!r})
from estimate import ON_A_CPU, train_on_toys
train_on_toys(ON_A_CPU[{name!r}], "cpu")
"""


def train_on_toys(recipe: Recipe, device: str) -> None:
    images = toy_images(classes=CLASSES, per_class=PER_CLASS, size=recipe.size)
    with tempfile.TemporaryDirectory() as folder:
        train(recipe, images, Path(folder), device=device)


def against_the_estimate(
    recipes: dict[str, Recipe], device: str, measure: Callable[[str], float]
) -> Iterator[Comparison]:
    """`measure` gives the peak of a recipe, by its name, in megabytes."""
    bf16 = has_native_bfloat16(choose_device(device))
    for name, recipe in recipes.items():
        cost = training_cost(recipe, sum(CLASSES) * PER_CLASS, dim=0, bf16=bf16)
        yield Comparison(
            f"estimated peak memory of {name}",
            against="the measured peak",
            ours=cost.peak_bytes / MEGABYTE,
            theirs=measure(name),
            unit="MB",
            at_least=1 / FACTOR,
            within=FACTOR,
        )


def estimate() -> Iterator[Comparison]:
    """On a CPU, the peak is the resident memory of a process that does nothing else."""

    def measure(name: str) -> float:
        return peak_megabytes(TRAIN_ON_A_CPU.format(folder=str(Path(__file__).parent), name=name))

    return against_the_estimate(ON_A_CPU, "cpu", measure)
