"""Few-shot classification that uses the graph relating its labels.

The manual's reference describes the public interface. Submodules are for reading, and may change.
Each name is imported on first use, so that `fsgraph --help` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis.evaluate import evaluate
    from .analysis.result import Result
    from .classifier.estimator import GraphClassifier
    from .classifier.predictor import Predictor
    from .tuning.tune import tune
    from .data.episodes import Episodes, Sampler
    from .data.features import FeatureSet, part
    from .encoders.embedding import embed
    from .graphs.label_graph import LabelGraph
    from .graphs.loss import GraphLoss
    from .learners.catalog import make_learner
    from .learners.contract import Learner, check_learner, class_means, node_rows
    from .training.recipes import get_recipe
    from .training.train import load_trained, train

__version__ = "0.3.0"

__all__ = [
    "Episodes",
    "FeatureSet",
    "GraphClassifier",
    "GraphLoss",
    "LabelGraph",
    "Learner",
    "Predictor",
    "Result",
    "Sampler",
    "check_learner",
    "class_means",
    "embed",
    "evaluate",
    "get_recipe",
    "load_trained",
    "make_learner",
    "node_rows",
    "part",
    "train",
    "tune",
]

_MODULES = {
    "Episodes": "data.episodes",
    "FeatureSet": "data.features",
    "GraphClassifier": "classifier.estimator",
    "GraphLoss": "graphs.loss",
    "LabelGraph": "graphs.label_graph",
    "Learner": "learners.contract",
    "Predictor": "classifier.predictor",
    "Result": "analysis.result",
    "Sampler": "data.episodes",
    "check_learner": "learners.contract",
    "class_means": "learners.contract",
    "embed": "encoders.embedding",
    "evaluate": "analysis.evaluate",
    "get_recipe": "training.recipes",
    "load_trained": "training.train",
    "make_learner": "learners.catalog",
    "node_rows": "learners.contract",
    "part": "data.features",
    "train": "training.train",
    "tune": "tuning.tune",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'fsgraph' has no attribute {name!r}")
    module = import_module(f".{_MODULES[name]}", __name__)
    return getattr(module, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
