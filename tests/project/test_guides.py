"""What a guide shows must run as it is shown: in a fresh interpreter, with no hidden cell."""

import ast
import json
import os
import re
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


def shown_program(notebook):
    """The visible cells as one script. Shell cells run in their turn, and stop at an error."""
    statements = []
    for cell in code_cells(notebook):
        if cell.startswith(SHELL_MAGIC):
            command = ["bash", "-ec", cell.removeprefix(SHELL_MAGIC)]
            statements.append(f"__import__('subprocess').run({command!r}, check=True)")
        elif not HIDING.search(cell):
            statements.append(cell)
    return "\n".join(statements)


def run_fresh(program, folder):
    """Run in a new interpreter, in a folder that has the demo features as a clone does."""
    shutil.copytree(ROOT / "demo", folder / "demo")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "MPLBACKEND": "agg"}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_pages_are_found():
    assert GUIDES
    assert REFERENCE


@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_a_guide_runs_in_a_fresh_interpreter(guide, tmp_path):
    program = shown_program(guide)
    assert "fsgraph" in program
    run = run_fresh(program, tmp_path)
    assert run.returncode == 0, run.stderr


def test_the_readme_runs_in_a_fresh_interpreter(tmp_path):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    run = run_fresh("\n".join(blocks), tmp_path)
    assert run.returncode == 0, run.stderr
    assert "paired gain" in run.stdout


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        (["#| hide\nimport math", "math.pi"], "NameError"),
        (["%%bash\nfalse\ntrue"], "CalledProcessError"),
    ],
)
def test_a_broken_guide_fails(write, tmp_path, cells, complaint):
    notebook = {"cells": [{"cell_type": "code", "source": [cell]} for cell in cells]}
    guide = write("guide.ipynb", json.dumps(notebook))
    assert complaint in run_fresh(shown_program(guide), tmp_path).stderr


@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_a_guide_uses_top_level_names_only(guide):
    nodes = ast.walk(ast.parse(shown_program(guide)))
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    assert [line for line in imports if "fsgraph." in line] == []


@pytest.mark.parametrize("page", REFERENCE, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_reference_example_hides_nothing_but_its_scratch_folder(page):
    for cell in filter(HIDING.search, code_cells(page)):
        assert cell == "#| hide\n%run ../../../tools/scratch.py"
