"""Fail if the rendered site has a fault that its HTML shows.

With --part, only some pages were rendered, so links are not followed.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

Pages = dict[Path, BeautifulSoup]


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


def faults_of_sidebar(pages: Pages, site: Path) -> Iterator[tuple[Path, str]]:
    home = site / "index.html"
    entries = pages[home].select("#quarto-sidebar .menu-text")
    for name, count in Counter(entry.text.casefold() for entry in entries).items():
        if count > 1:
            yield home, f"{count} sidebar entries are called {name!r}"

    links = values_of(pages[home], "href", "#quarto-sidebar a")
    listed = {target_of(link, home, site) for link in links}
    for path in pages.keys() - listed:
        yield path, "not in the sidebar"


def faults(site: Path, *, whole: bool = True) -> list[str]:
    site = site.resolve()
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.rglob("*.html")}
    if site / "index.html" not in pages:
        return [f"{site} has no index.html."]

    found = list(faults_of_sidebar(pages, site))
    if whole:
        found.extend(broken_links(pages, site))
    for path, page in pages.items():
        found.extend((path, fault) for fault in faults_of(page))
    return sorted(f"{path.relative_to(site).as_posix()}: {fault}" for path, fault in found)


if __name__ == "__main__":
    found = faults(Path(sys.argv[1]), whole="--part" not in sys.argv)
    sys.exit("\n".join(found) or 0)
