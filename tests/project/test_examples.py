"""What the guides and the reference show must run as it is shown, with no hidden cell."""

import ast
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GUIDES = sorted(ROOT.glob("nbs/guides/*.ipynb"))
REFERENCE = sorted(ROOT.glob("nbs/reference/*/*.ipynb"))
SHELL_MAGIC = "%%bash\n"
HIDING = re.compile(r"^#\| (hide|echo: false)", re.MULTILINE)


def code_cells(notebook):
    cells = json.loads(notebook.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def as_python(shell_cell):
    """`fsgraph` commands as calls of `main`, which is all that the program does.

    In processes of their own, most of their time would go into importing torch again.
    """
    statements = []
    for line in shell_cell.removeprefix(SHELL_MAGIC).replace("\\\n", "").splitlines():
        program, *words = shlex.split(line)
        assert program == "fsgraph", line
        statements.append(f"assert __import__('fsgraph.cli').cli.main({words!r}) == 0")
    return "\n".join(statements)


def shown_program(notebook):
    """The visible cells as one script."""
    shown = [cell for cell in code_cells(notebook) if not HIDING.search(cell)]
    return "\n".join(as_python(cell) if cell.startswith(SHELL_MAGIC) else cell for cell in shown)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A working folder that has the demo files, as the root of a clone does."""
    shutil.copytree(ROOT / "demo", tmp_path / "demo")
    monkeypatch.chdir(tmp_path)


def run_fresh(program):
    environment = os.environ | {"MPLBACKEND": "agg"}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_pages_are_found():
    assert GUIDES
    assert REFERENCE


@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_a_guide_runs_in_a_fresh_interpreter(guide, clone):
    program = shown_program(guide)
    assert "fsgraph" in program
    run = run_fresh(program)
    assert run.returncode == 0, run.stderr


def test_the_readme_runs_in_a_fresh_interpreter(clone):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    run = run_fresh("\n".join(blocks))
    assert run.returncode == 0, run.stderr
    assert "paired gain" in run.stdout


def test_the_readmes_commands_run_as_shown(clone, capsys):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    # Those on the contests download their data. The tests of `fsgraph data` run the first.
    commands = re.findall(r"^fsgraph (?!\w+ contests).*", readme, re.MULTILINE)
    exec(as_python("\n".join(commands)))
    assert "tractors\tfarm machinery repair" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        (["#| hide\nimport math", "math.pi"], "NameError"),
        (["%%bash\nfsgraph graph \\\n  lost.csv"], "AssertionError"),
    ],
)
def test_a_broken_guide_fails(write, cells, complaint):
    notebook = {"cells": [{"cell_type": "code", "source": [cell]} for cell in cells]}
    guide = write("guide.ipynb", json.dumps(notebook))
    assert complaint in run_fresh(shown_program(guide)).stderr


@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_a_guide_uses_top_level_names_only(guide):
    nodes = ast.walk(ast.parse(shown_program(guide)))
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    assert [line for line in imports if "fsgraph." in line] == []


@pytest.mark.parametrize("page", REFERENCE, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_reference_example_runs_with_no_other_names(page, clone):
    exec(shown_program(page), {"__name__": "example"})


def test_the_installed_program_is_main():
    program = Path(sys.executable).with_name("fsgraph")
    run = subprocess.run([program, "evaluate", "--way", "x"], capture_output=True, text=True)
    assert run.returncode == 2
    assert "must be a number or 'all'" in run.stderr
