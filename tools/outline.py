"""The order of the site's pages, from the sidebar in _quarto.yml, and the HTML that shows it.

A section whose contents are `auto` gets every notebook that no other section lists, by folder.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path

NUMBER = re.compile(r"^\d+[a-zA-Z0-9]*_")  # orders a notebook or a folder; nbdev leaves it out


def html_name(notebook_name: str) -> str:
    """The name that nbdev gives to a notebook's page."""
    return NUMBER.sub("", notebook_name.lower()).removesuffix(".ipynb") + ".html"


@dataclass(frozen=True)
class Page:
    notebook: Path  # from nbs/
    title: str

    @cached_property
    def url(self) -> str:
        return self.notebook.with_name(html_name(self.notebook.name)).as_posix()

    @cached_property
    def root(self) -> str:
        """The way from this page up to the top of the site."""
        return "../" * len(self.notebook.parent.parts)


@dataclass(frozen=True)
class Section:
    title: str
    contents: list["Page | Section"]

    def walk(self, above: tuple[str, ...] = ()) -> Iterator[tuple[Page, tuple[str, ...]]]:
        """Each page in reading order, with the titles of the sections that it stands in."""
        for entry in self.contents:
            if isinstance(entry, Page):
                yield entry, above
            else:
                yield from entry.walk((*above, entry.title))


def read_page(nbs: Path, notebook: Path) -> Page:
    first_cell = json.loads((nbs / notebook).read_bytes())["cells"][0]
    heading = "".join(first_cell["source"]).splitlines()[0]
    return Page(notebook, heading.removeprefix("# ").replace("`", ""))


def matches(nbs: Path, pattern: str) -> list[Path]:
    found = [path.relative_to(nbs) for path in nbs.glob(pattern)]
    found = [path for path in found if ".ipynb_checkpoints" not in path.parts]
    if not found:
        raise SystemExit(f"The sidebar in _quarto.yml lists {pattern}, which is not in {nbs}.")
    return sorted(found)


def by_folder(pages: list[Page], depth: int = 0) -> list[Page | Section]:
    """The pages of a folder, and then a section for each folder in it."""
    contents: list[Page | Section] = []
    folders: dict[str, list[Page]] = {}
    for page in pages:
        below = page.notebook.parent.parts[depth:]
        if below:
            folders.setdefault(below[0], []).append(page)
        else:
            contents.append(page)
    for name, inside in folders.items():
        contents.append(Section(NUMBER.sub("", name) + "/", by_folder(inside, depth + 1)))
    return contents


def read_outline(nbs: Path, sidebar: list) -> Section:
    """The sidebar's entries as pages. Of two entries that match one notebook, the first has it."""
    listed: set[Path] = set()
    appendix: list[Page | Section] = []

    def take(pattern: str) -> list[Page]:
        new = [path for path in matches(nbs, pattern) if path not in listed]
        listed.update(new)
        return [read_page(nbs, path) for path in new]

    def expand(entry: str | list | dict) -> list[Page | Section]:
        if isinstance(entry, str):
            return take(entry)
        if isinstance(entry, list):
            return [found for part in entry for found in expand(part)]
        if "href" in entry:
            return [Page(page.notebook, entry["text"]) for page in take(entry["href"])]
        if entry["contents"] == "auto":
            return [Section(entry["section"], appendix)]
        return [Section(entry["section"], expand(entry["contents"]))]

    outline = Section("", expand(sidebar))
    appendix.extend(by_folder(take("**/*.ipynb")))
    return outline


def link(target: Page, source: Page, attributes: str = "") -> str:
    address = escape(source.root + target.url)
    return f'<a href="{address}"{attributes}>{escape(target.title)}</a>'


def sidebar_html(section: Section, page: Page) -> str:
    """A section as a nested list, in which only the sections that hold `page` are open."""
    items = []
    for entry in section.contents:
        if isinstance(entry, Page):
            items.append(link(entry, page, ' aria-current="page"' if entry == page else ""))
            continue
        inside = sidebar_html(entry, page)
        state = " open" if "aria-current" in inside else ""
        summary = f"<summary>{escape(entry.title)}</summary>"
        items.append(f"<details{state}>{summary}{inside}</details>")
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def neighbours_html(pages: list[Page], page: Page) -> str:
    """The links to the page before and the page after."""
    place = pages.index(page)
    links = []
    if place > 0:
        links.append(link(pages[place - 1], page, ' rel="prev"'))
    if place + 1 < len(pages):
        links.append(link(pages[place + 1], page, ' rel="next"'))
    return f'<nav class="neighbours" aria-label="Previous and next">{"".join(links)}</nav>'
