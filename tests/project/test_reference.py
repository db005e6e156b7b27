"""The reference has a page for each public name and command, and agrees with the code."""

import argparse
import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import pytest

import fsgraph
from fsgraph.cli import make_parser

REFERENCE = Path(__file__).parents[2] / "nbs/reference"

# The first release's manual shows these imports, so they keep their paths.
RELEASED_IMPORTS = {
    "main": "fsgraph.cli",
    "Sampler": "fsgraph.data.episodes",
    "part": "fsgraph.data.features",
    "check_learner": "fsgraph.learners.contract",
    "class_means": "fsgraph.learners.contract",
    "node_rows": "fsgraph.learners.contract",
    "get_recipe": "fsgraph.training.recipes",
    "train": "fsgraph.training.train",
    "load_trained": "fsgraph.training.train",
}
PUBLIC = dict.fromkeys(fsgraph.__all__, "fsgraph") | RELEASED_IMPORTS
NOT_CONSTRUCTED_BY_USERS = {"LabelGraph", "Learner", "Predictor", "Result"}


def prose_of(page):
    cells = json.loads((REFERENCE / f"{page}.ipynb").read_bytes())["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")


def documented_callables(name):
    """A function; or a class's constructor and the public methods that fsgraph gives it."""
    thing = getattr(import_module(PUBLIC[name]), name)
    callables = {}
    if name not in NOT_CONSTRUCTED_BY_USERS:
        callables[name] = thing
    if inspect.isclass(thing):
        for method_name, method in inspect.getmembers(thing, inspect.isroutine):
            is_ours = str(getattr(method, "__module__", "")).startswith("fsgraph")
            if is_ours and not method_name.startswith("_"):
                callables[method_name] = method
    return callables


def plain_signature(function):
    """The signature without `self` and without annotations."""
    parameters = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return inspect.Signature(plain)


def squeezed(text):
    """Text without spaces and with one kind of quote. `<factory>` is an empty dictionary."""
    return re.sub(r"\s", "", text).replace("'", '"').replace("<factory>", "{}")


def command_parsers():
    actions = make_parser()._actions  # noqa: SLF001 (argparse has no public list)
    return next(action.choices for action in actions if action.dest == "command")


@pytest.mark.parametrize("name", fsgraph.__all__)
def test_each_top_level_name_can_be_imported(name):
    assert getattr(fsgraph, name).__name__ == name


@pytest.mark.parametrize("name", RELEASED_IMPORTS)
def test_a_released_import_is_the_top_level_name(name):
    released = getattr(import_module(RELEASED_IMPORTS[name]), name)
    assert name == "main" or released is getattr(fsgraph, name)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_page_shows_each_signature_and_explains_each_argument(name):
    prose = prose_of(f"python/{name}")
    assert prose.startswith(f"# {name}\n")
    callables = documented_callables(name)
    assert callables
    for callable_name, function in callables.items():
        signature = plain_signature(function)
        assert squeezed(f"{callable_name}{signature}") in squeezed(prose)
        if callable_name != name:
            assert f"\n## {name}.{callable_name}\n" in prose, "The search finds it by its heading."
        for argument in signature.parameters:
            assert f"`{argument}`" in prose, f"{callable_name} does not explain {argument}"


@pytest.mark.parametrize("command", command_parsers())
def test_a_page_lists_each_flag_with_its_default(command):
    rows = re.findall(r"^\| (`-.*?) \| (.*) \|$", prose_of(f"commands/{command}"), re.MULTILINE)
    meanings = {flag: text for flags, text in rows for flag in re.findall(r"`(-[\w-]+)", flags)}

    actions = command_parsers()[command]._actions  # noqa: SLF001
    actions = [action for action in actions if action.default != argparse.SUPPRESS]
    defaults = {flag: action.default for action in actions for flag in action.option_strings}

    assert meanings.keys() == defaults.keys()
    for flag, default in defaults.items():
        if default is not None and default is not False:
            assert f"Default: {default}." in meanings[flag], flag


def test_the_index_links_to_every_page():
    index = prose_of("index")
    pages = {page.relative_to(REFERENCE).as_posix() for page in REFERENCE.glob("*/*.ipynb")}
    assert set(re.findall(r"\]\((\w+/\w+\.ipynb)\)", index)) == pages
