"""What can be told of the site from its notebooks, without rendering them."""

import json
import re
from collections import Counter
from pathlib import Path

import yaml

NBS = Path(__file__).parents[2] / "nbs"
PAGES = sorted(path for path in NBS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)


def cells_of(page):
    return json.loads(page.read_bytes())["cells"]


def prose_of(page):
    """A page's Markdown, written or computed."""
    parts = []
    for cell in cells_of(page):
        if cell["cell_type"] == "markdown":
            parts.append("".join(cell["source"]))
        for output in cell.get("outputs", []):
            parts.append("".join(output.get("data", {}).get("text/markdown", [])))
    return "\n".join(parts)


def anchors_of(page):
    """The ids that Pandoc gives to the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {"-".join(re.sub(r"[^\w\s.-]", "", heading).lower().split()) for heading in headings}


def broken_links(page):
    broken = []
    for link in re.findall(
        r"\]\((?!https?:)([\w./#-]*(?:\.ipynb|\.png|#)[\w.#-]*)\)", prose_of(page)
    ):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    return broken


def test_links_lead_somewhere():
    assert PAGES
    assert {page.name: broken_links(page) for page in PAGES if broken_links(page)} == {}


def test_a_broken_link_is_found(write):
    text = "## Table 1: gains\n[a](#table-1-gains) [b](page.ipynb#gone) [c](../lost.ipynb)"
    page = write("page.ipynb", json.dumps({"cells": [{"cell_type": "markdown", "source": [text]}]}))
    assert broken_links(page) == ["page.ipynb#gone", "../lost.ipynb"]


def test_no_two_pages_share_a_title():
    titles = Counter(prose_of(page).splitlines()[0].casefold() for page in PAGES)
    assert [title for title, count in titles.items() if count > 1] == []


def test_every_figure_has_alt_text():
    figures = 0
    for page in PAGES:
        for cell in cells_of(page):
            if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
                figures += 1
                assert any(line.startswith("#| fig-alt:") for line in cell["source"]), page
    assert figures > 0


def test_the_sidebar_lists_every_page_once_and_each_has_its_own_address(tool):
    settings = yaml.safe_load((NBS.parent / "_quarto.yml").read_bytes())
    outline = tool("outline")["read_outline"](NBS, settings["website"]["sidebar"]["contents"])
    listed = [page for page, _ in outline.walk()]
    assert sorted(NBS / page.notebook for page in listed) == PAGES
    assert len({page.url for page in listed}) == len(PAGES)
