"""Change the processed notebooks in a folder so that Quarto shows them as a reader needs them."""

import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode

SHELL_MAGIC = "%%bash\n"


def inline_html(cell: NotebookNode) -> None:
    """Turn HTML outputs, such as a DataFrame's, into raw Markdown blocks.

    Quarto takes any HTML output for a possible widget, and then loads two scripts from a CDN.
    """
    for output in cell.outputs:
        data = output.get("data", {})
        if "text/html" in data:
            output.data = {"text/markdown": f"```{{=html}}\n{data['text/html']}\n```"}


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
            cells.append(cell)
            continue
        inline_html(cell)
        if cell.source.startswith(SHELL_MAGIC):
            cells.extend(as_shell(cell))
        else:
            cells.append(cell)
    notebook.cells = cells


if __name__ == "__main__":
    for path in Path(sys.argv[1]).rglob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        prepare(notebook)
        nbformat.write(notebook, path)
