"""Change a notebook so that Quarto, which sees no other page, shows it as a reader needs it."""

import re
from pathlib import Path

import nbformat
from execnb.nbio import read_nb, write_nb
from nbdev.processors import FilterDefaults
from nbformat import NotebookNode
from outline import html_name

SHELL_MAGIC = "%%bash\n"
NOTEBOOK_LINK = re.compile(r"(\]\((?:[\w.-]+/)*)([\w.-]+\.ipynb)")
INTERVAL = re.compile("\u00a0±\u00a0[0-9.]*[0-9]")  # in a table, where styles.css may move it


def link_to_pages(markdown: str) -> str:
    """Turn each link to a notebook into a link to its page."""
    return NOTEBOOK_LINK.sub(lambda found: found[1] + html_name(found[2]), markdown)


def prepare_outputs(cell: NotebookNode) -> None:
    """Turn HTML outputs, such as a DataFrame's, into raw Markdown blocks, and adapt Markdown.

    Quarto takes any HTML output for a possible widget, and then loads two scripts from a CDN.
    """
    for output in cell.outputs:
        data = output.get("data", {})
        if "text/html" in data:
            output.data = {"text/markdown": f"```{{=html}}\n{data['text/html']}\n```"}
        elif "text/markdown" in data:
            markdown = link_to_pages(data["text/markdown"])
            data["text/markdown"] = INTERVAL.sub(r"[\g<0>]{.interval}", markdown)


def as_shell(cell: NotebookNode) -> list[NotebookNode]:
    """A `%%bash` cell as a block that can be pasted into a shell, and then its output."""
    commands = cell.source.removeprefix(SHELL_MAGIC)
    block = nbformat.v4.new_markdown_cell(f"```sh\n{commands}\n```")
    cell.source = f"#| echo: false\n{cell.source}"
    return [block, cell]


def prepare(notebook: NotebookNode) -> None:
    cells = []
    for cell in notebook.cells:
        if cell.cell_type != "code":
            cell.source = link_to_pages(cell.source)
            cells.append(cell)
            continue
        prepare_outputs(cell)
        if cell.source.startswith(SHELL_MAGIC):
            cells.extend(as_shell(cell))
        else:
            cells.append(cell)
    notebook.cells = cells


def write_prepared(source: Path, target: Path) -> None:
    """Apply nbdev's directives, which hide cells and set the title, and then `prepare`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    processed = read_nb(source)
    FilterDefaults()(processed)
    write_nb(processed, target)

    notebook = nbformat.read(target, as_version=4)
    prepare(notebook)
    nbformat.write(notebook, target)
