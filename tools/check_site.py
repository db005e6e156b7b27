"""The faults of the rendered site that its HTML shows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

Pages = dict[Path, BeautifulSoup]
SIDEBAR = re.compile(r'<nav id="quarto-sidebar".*?</nav>', re.DOTALL)


def parse(path: Path, site: Path) -> BeautifulSoup:
    """A page. Each has the same long sidebar, so it is read on the home page only."""
    html = path.read_text(encoding="utf-8")
    if path != site / "index.html":
        html = SIDEBAR.sub('<nav id="quarto-sidebar"></nav>', html)
    return BeautifulSoup(html, "html.parser")


def is_remote(link: str) -> bool:
    url = urlsplit(link)
    return bool(url.scheme or url.netloc)


def values_of(page: BeautifulSoup, attribute: str, selector: str = "") -> list[str]:
    """The distinct values of an attribute, on the elements that have it and match `selector`."""
    elements = page.select(f"{selector}[{attribute}]")
    return sorted({str(element[attribute]) for element in elements})


def target_of(link: str, source: Path, site: Path) -> Path:
    """The file that a link on the page `source` leads to."""
    path = unquote(urlsplit(link).path)
    if not path:
        return source
    start = site if path.startswith("/") else source.parent
    target = (start / path.lstrip("/")).resolve()
    return target / "index.html" if target.is_dir() else target


def broken_links(pages: Pages, site: Path) -> Iterator[tuple[Path, str]]:
    anchors = {path: set(values_of(page, "id")) for path, page in pages.items()}
    for path, page in pages.items():
        for link in values_of(page, "href") + values_of(page, "src"):
            if is_remote(link):
                continue
            target = target_of(link, path, site)
            anchor = unquote(urlsplit(link).fragment)
            anchor_is_lost = anchor and target in anchors and anchor not in anchors[target]
            if anchor_is_lost or not target.exists():
                yield path, f"broken link {link}"


def faults_of(page: BeautifulSoup) -> Iterator[str]:
    """What is wrong with one page by itself."""
    loaded = values_of(page, "src", "script") + values_of(page, "href", "link[rel=stylesheet]")
    for link in filter(is_remote, loaded):
        yield f"loads {link}"

    for image in page.select("img"):
        if not image.get("alt"):
            yield f"no alt text for {str(image['src'])[:80]}"

    # Pandoc leaves an equation that it cannot convert as TeX, in a span of this class.
    for equation in page.select("span.math"):
        yield f"unrendered equation {equation.text[:80]}"

    for table in page.select("table"):
        headings = table.select("thead tr:only-child th")
        for name, count in Counter(heading.text.strip() for heading in headings).items():
            if name and count > 1:
                yield f"{count} columns of a table are called {name!r}"


def faults_of_sidebar(pages: Pages, site: Path) -> Iterator[tuple[Path, str]]:
    home = site / "index.html"
    entries = pages[home].select("#quarto-sidebar li > a")
    for name, count in Counter(entry.text.casefold() for entry in entries).items():
        if count > 1:
            yield home, f"{count} sidebar entries are called {name!r}"

    links = values_of(pages[home], "href", "#quarto-sidebar a")
    listed = {target_of(link, home, site) for link in links}
    for path in pages.keys() - listed:
        yield path, "not in the sidebar"


def faults(site: Path, *, only: Sequence[str] = ()) -> list[str]:
    """The faults of a whole site; or those that `only` some pages show by themselves."""
    site = site.resolve()
    paths = [site / url for url in only] or site.rglob("*.html")
    pages = {path: parse(path, site) for path in paths}

    found = [(path, fault) for path, page in pages.items() for fault in faults_of(page)]
    if not only:
        if site / "index.html" not in pages:
            return [f"{site} has no index.html."]
        found.extend(faults_of_sidebar(pages, site))
        found.extend(broken_links(pages, site))
    return sorted(f"{path.relative_to(site).as_posix()}: {fault}" for path, fault in found)
