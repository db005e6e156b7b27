"""The checks on the export and on the site must be able to fail."""

import json
import shutil

import nbformat
import pytest

SIDEBAR = """<nav id="quarto-sidebar">
<a href="index.html"><span class="menu-text">Home</span></a>
<a href="a/b.html"><span class="menu-text">Walks</span></a>
</nav>"""


def test_an_edited_module_and_an_orphan_are_caught(root, tool, tmp_path):
    for name in ("nbs/10_basics", "fsgraph/basics"):
        shutil.copytree(root / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("settings.ini", "fsgraph/__init__.py"):
        shutil.copy(root / name, tmp_path / name)
    next(tmp_path.glob("nbs/*/*_tables.ipynb")).unlink()
    with (tmp_path / "fsgraph/basics/errors.py").open("a") as file:
        file.write("edited = True\n")

    found = " ".join(tool("check_export")["disagreements"](tmp_path))

    assert "errors.py differs" in found
    assert "tables.py has no notebook" in found
    assert "storage.py" not in found


@pytest.mark.parametrize(
    ("cell", "fault"),
    [
        ({"source": ['#| fig-alt: "A line."\n'], "outputs": []}, "lacks a saved figure"),
        ({"source": ["1 / 0"], "outputs": [{"output_type": "error"}]}, "has an error"),
    ],
)
def test_a_notebook_that_has_not_run_well_is_caught(tool, write, tmp_path, cell, fault):
    write("nbs/page.ipynb", json.dumps({"cells": [cell]}))
    (found,) = tool("check_export")["unrun"](tmp_path)
    assert fault in found


@pytest.mark.parametrize(
    ("html", "faults"),
    [
        ('<a href="a/b.html#here"></a><a href="https://example.org/x"></a>', []),
        ('<a href="a/b.html#gone"></a>', ["broken link a/b.html#gone"]),
        ('<img src="lost.png" alt="A line.">', ["broken link lost.png"]),
        ('<img src="a/b.png">', ["no alt text for a/b.png"]),
        ('<script src="//example.org/x.js"></script>', ["loads //example.org/x.js"]),
        ('<span class="math inline">$x^$</span>', ["unrendered equation $x^$"]),
        (
            '<nav id="quarto-sidebar"><span class="menu-text">walks</span></nav>',
            ["2 sidebar entries are called 'walks'"],
        ),
    ],
)
def test_faults_of_a_page_are_caught(tool, write, tmp_path, html, faults):
    write("index.html", SIDEBAR + html)
    write("a/b.html", '<p id="here"><a href="../index.html"></a>')
    write("a/b.png", "")
    assert tool("check_site")["faults"](tmp_path) == [f"index.html: {fault}" for fault in faults]


def test_a_page_that_the_sidebar_lacks_is_caught(tool, write, tmp_path):
    write("index.html", SIDEBAR)
    write("a/b.html", "")
    write("a/c.html", "")
    assert tool("check_site")["faults"](tmp_path) == ["a/c.html: not in the sidebar"]


def test_the_site_shows_commands_as_shell_and_tables_as_plain_html(tool):
    table = nbformat.v4.new_output("display_data", {"text/html": "<table/>", "text/plain": "x"})
    cell = nbformat.v4.new_code_cell("%%bash\nfsgraph --help", outputs=[table])
    notebook = nbformat.v4.new_notebook(cells=[cell])

    tool("prepare_site")["prepare"](notebook)

    shown, hidden = notebook.cells
    assert shown.source == "```sh\nfsgraph --help\n```"
    assert hidden.source.startswith("#| echo: false")
    assert hidden.outputs[0].data == {"text/markdown": "```{=html}\n<table/>\n```"}
