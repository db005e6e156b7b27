"""The parser cannot import the tables whose names it lists, so they are compared here."""

import re
from importlib import import_module
from unittest.mock import Mock

import pytest

from fsgraph.cli import make_parser
from fsgraph.commands.parser import COMMANDS
from fsgraph.data.benchmarks import BENCHMARKS
from fsgraph.encoders.backbones import BACKBONES
from fsgraph.experiments.catalog import EXPERIMENTS
from fsgraph.graphs.readers.recognise import SHAPES
from fsgraph.learners.catalog import READY
from fsgraph.training.recipes import RECIPES, SCALES

BY_NAME = {command.name: command for command in COMMANDS}


def arguments_of(command):
    """The options that each of a command's arguments is declared with, by its longest name."""
    parser = Mock()
    BY_NAME[command].add_arguments(parser)
    return {call.args[-1]: call.kwargs for call in parser.add_argument.call_args_list}


def names_in(text):
    """The names of a choice such as "a, b or c", sorted."""
    return sorted(re.split(", | or ", text))


@pytest.mark.parametrize("command", BY_NAME)
def test_a_command_has_a_module_and_help_for_each_argument(command):
    assert callable(import_module(f"fsgraph.commands.{command}").run)
    arguments = arguments_of(command)
    assert arguments
    assert [name for name, options in arguments.items() if not options.get("help")] == []


def test_the_help_lists_the_learners():
    text = arguments_of("evaluate")["--learner"]["help"]
    assert text.startswith("prior (default), ")
    assert names_in(text.replace(" (default)", "")) == sorted(READY)


def test_the_help_lists_the_recipes():
    # The command itself picks a frozen recipe when it is given a feature set.
    to_be_named = [name for name in RECIPES if not name.endswith("-frozen")]
    assert names_in(arguments_of("train")["recipe"]["help"]) == sorted(to_be_named)


def test_the_help_lists_the_backbones():
    assert names_in(arguments_of("train")["--backbone"]["help"]) == sorted(
        [*BACKBONES, "FILE.py:NAME"]
    )


def test_the_help_lists_the_shapes():
    text = arguments_of("graph")["--shape"]["help"].removeprefix("read the taxonomy as ")
    assert names_in(text) == sorted(shape.option for shape in SHAPES)


def test_the_help_lists_the_layouts():
    text = arguments_of("embed")["--layout"]["help"]
    assert names_in(text.removeprefix("read the folder as ")) == sorted(BENCHMARKS)


def test_the_help_lists_the_experiments():
    text = arguments_of("reproduce")["experiment"]["help"]
    tables = ", ".join(f"table{number}" for number in range(1, 7))
    assert names_in(text.replace("table1 to table6", tables)) == sorted(EXPERIMENTS)


def test_the_scales_are_those_of_the_recipes():
    assert arguments_of("train")["--scale"]["choices"] == list(SCALES)


def test_a_flag_cannot_be_abbreviated(capsys):
    with pytest.raises(SystemExit):
        make_parser().parse_args(["evaluate", "--epi", "5"])
    assert "unrecognized arguments: --epi" in capsys.readouterr().err
