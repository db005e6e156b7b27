"""Imports point down the list of layers, wherever and however they are written."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

LAYERS = {
    "__version__": 0,
    "basics": 0,
    "graphs": 1,
    "data": 2,
    "encoders": 3,
    "learners": 4,
    "analysis": 5,
    "training": 6,
    "classifier": 7,
    "tuning": 8,
    "experiments": 9,
    "commands": 10,
    "cli": 10,
    "__main__": 10,
}
# Any other name from `fsgraph` itself could come from any layer, so no module may import one.
ABOVE_ALL = 11


def imported_names(source, package):
    """The full name of all that a module imports, inside functions and by `import_module` too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            yield ast.unparse(node.args[0]).removeprefix("f").strip("'\"")


def upward_imports(source, module):
    parts = module.split(".")
    own_level = LAYERS[parts[1]]
    upward = []
    for name in imported_names(source, package=".".join(parts[:-1])):
        top, _, rest = name.partition(".")
        layer = rest.partition(".")[0]
        if top == "fsgraph" and LAYERS.get(layer, ABOVE_ALL) > own_level:
            upward.append(name)
    return upward


def test_imports_point_down(root):
    not_in_a_layer = {"__init__", "_modidx"}
    paths = [path for path in root.glob("fsgraph/**/*.py") if path.stem not in not_in_a_layer]
    assert len(paths) > len(LAYERS)
    for path in paths:
        module = ".".join(path.relative_to(root).with_suffix("").parts)
        assert upward_imports(path.read_text(encoding="utf-8"), module) == [], module


@pytest.mark.parametrize(
    "source",
    [
        "from ...training.train import train",
        "from ... import training",
        "def f():\n    from fsgraph.training.train import train",
        "def f():\n    import fsgraph.analysis.result",
        "from fsgraph import evaluate",
        "import fsgraph",
        "import_module(f'fsgraph.experiments.{name}')",
    ],
)
def test_an_upward_import_is_found(source):
    assert len(upward_imports(source, "fsgraph.learners.gnn.network")) == 1


def test_an_import_from_beside_or_below_is_allowed():
    source = "from ..contract import Learner\nfrom ...data import episodes\nimport torch"
    assert upward_imports(source, "fsgraph.learners.gnn.network") == []


@pytest.fixture
def classifier_imports(root):
    """The modules of the classifier that each of them imports."""
    paths = [path for path in root.glob("fsgraph/classifier/**/*.py") if path.stem != "__init__"]
    sources = {".".join(path.relative_to(root).with_suffix("").parts): path for path in paths}
    imports = {}
    for module, path in sources.items():
        names = imported_names(path.read_text(encoding="utf-8"), module.rpartition(".")[0])
        imports[module] = {name.rpartition(".")[0] for name in names} & sources.keys()
    return imports


def test_the_classifier_is_at_most_eight_imports_deep(classifier_imports):
    depth = {}
    for module in TopologicalSorter(classifier_imports).static_order():
        depth[module] = 1 + max((depth[below] for below in classifier_imports[module]), default=0)
    assert 4 < max(depth.values()) <= 8


def test_nothing_that_fits_or_answers_imports_the_layer_above(classifier_imports):
    above = ("maintenance", "scoring", "storage", "predictor", "estimator")
    for module, imported in classifier_imports.items():
        if module.split(".")[2] not in above:
            assert [name for name in imported if name.split(".")[2] in above] == [], module
