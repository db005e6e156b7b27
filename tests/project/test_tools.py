"""The tools that build and check the project. A check must be able to fail."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

SIDEBAR = """<nav id="quarto-sidebar">
<li><a href="index.html">Home</a></li>
<li><a href="a/b.html">Walks</a></li>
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
            '<nav id="quarto-sidebar"><li><a>walks</a></li></nav>',
            ["2 sidebar entries are called 'walks'"],
        ),
        (
            "<table><thead><tr><th></th><th></th><th>gain</th><th>gain </th></tr></thead></table>",
            ["2 columns of a table are called 'gain'"],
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


def notebook_text(source, cell_type="markdown"):
    new_cell = getattr(nbformat.v4, f"new_{cell_type}_cell")
    return nbformat.writes(nbformat.v4.new_notebook(cells=[new_cell(source)]))


def test_a_link_to_a_notebook_leads_to_its_page(tool):
    text = (
        "[a](../01_graphs/04_walks.ipynb#the-rule), [b](Result.ipynb), [c](https://x.org/y.ipynb)"
    )
    expected = "[a](../01_graphs/walks.html#the-rule), [b](result.html), [c](https://x.org/y.ipynb)"
    assert tool("prepare_site")["link_to_pages"](text) == expected


@pytest.fixture
def outline(tool, write, tmp_path):
    for name in ("index", "01_a/01_x", "01_a/02_y", "01_a/03_z", "01_a/new/01_w"):
        write(f"{name}.ipynb", notebook_text(f"# {name[-1].upper()} & co"))
    sidebar = [
        {"text": "Home", "href": "index.ipynb"},
        {"section": "Appendix", "contents": "auto"},
        {"section": "Part", "contents": ["01_a/03_z.ipynb", "01_a/01_x.ipynb"]},
    ]
    return tool("outline")["read_outline"](tmp_path, sidebar)


def test_the_appendix_takes_what_is_not_listed_by_folder(outline):
    assert [(page.url, sections) for page, sections in outline.walk()] == [
        ("index.html", ()),
        ("01_a/y.html", ("Appendix", "a/")),
        ("01_a/new/w.html", ("Appendix", "a/", "new/")),
        ("01_a/z.html", ("Part",)),
        ("01_a/x.html", ("Part",)),
    ]


def test_a_listed_notebook_that_is_gone_is_named(tool, tmp_path):
    with pytest.raises(SystemExit, match=r"lists lost\.ipynb"):
        tool("outline")["read_outline"](tmp_path, ["lost.ipynb"])


def test_a_page_opens_its_own_section_and_links_to_its_neighbours(tool):
    names = tool("outline")
    first, second, third = [names["Page"](Path(f"a/0_{name}.ipynb"), name) for name in "xy&"]
    parts = [names["Section"]("One", [first]), names["Section"]("Two", [second, third])]

    sidebar = names["sidebar_html"](names["Section"]("", parts), second)
    neighbours = names["neighbours_html"]([first, second, third], second)

    assert "<details><summary>One" in sidebar
    assert '<details open><summary>Two</summary><ul><li><a href="../a/y.html" aria-' in sidebar
    assert '<a href="../a/x.html" rel="prev">x</a>' in neighbours
    assert 'rel="next">&amp;</a>' in neighbours


@pytest.mark.parametrize(
    ("folder", "complaint"), [("", "bad.ipynb failed"), ("guides/", "no notebook to run")]
)
def test_a_failing_notebook_and_an_empty_run_are_caught(root, write, folder, complaint):
    good = [write(f"{folder}{name}.ipynb", notebook_text("x = 1", "code")) for name in "abcd"]
    bad = write(f"{folder}bad.ipynb", notebook_text("assert 1 == 2", "code"))
    command = [sys.executable, "tools/run_notebooks.py", *good, bad]  # more than there are workers
    run = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert run.returncode == 1
    assert complaint in run.stderr
    assert "a.ipynb failed" not in run.stderr


@pytest.mark.parametrize(
    ("module", "tests"),
    [
        ("a.walks", ["tests/a/test_walks.py", "tests/b/test_other.py"]),
        ("a.walk", ["tests/a"]),
        ("a.signals.new", ["tests/a"]),
    ],
)
def test_a_notebooks_tests_are_found(tool, write, tmp_path, monkeypatch, module, tests):
    write("tests/a/test_walks.py", "")
    write("tests/b/test_other.py", "from fsgraph.a.walks import Walker")
    write("nbs/page.ipynb", notebook_text(f"#| default_exp {module}", "code"))
    monkeypatch.chdir(tmp_path)
    assert tool("check_changed")["tests_of"](Path("nbs/page.ipynb")) == tests
