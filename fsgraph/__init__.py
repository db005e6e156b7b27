"""Few-shot classification that uses the graph relating its labels.

The names in `__all__` are the public interface. Submodules are for reading, and may change.
Each name is imported on first use, so that `fsgraph --help` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis.evaluate import evaluate
    from .analysis.result import Result
    from .classifier import GraphClassifier
    from .data.episodes import Episodes
    from .data.features import FeatureSet
    from .graphs.label_graph import LabelGraph
    from .graphs.loss import GraphLoss
    from .learners.contract import Learner

__all__ = ["Episodes", "FeatureSet", "GraphClassifier", "GraphLoss", "LabelGraph", "Learner", "Result", "evaluate"]

_MODULES = {
    "Episodes": "data.episodes",
    "FeatureSet": "data.features",
    "GraphClassifier": "classifier",
    "GraphLoss": "graphs.loss",
    "LabelGraph": "graphs.label_graph",
    "Learner": "learners.contract",
    "Result": "analysis.result",
    "evaluate": "analysis.evaluate",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("fsgraph")
    if name not in _MODULES:
        raise AttributeError(f"module 'fsgraph' has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
