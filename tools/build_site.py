"""Render the site into _docs/ and check it. With notebooks as arguments, render only those.

Quarto takes over a second for a page with the whole sidebar, and half a second for one without.
So it renders bare pages, on every core. They are kept in _proc/ until their notebooks change,
and the navigation is put into them afterwards.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path

import yaml
from check_site import faults
from outline import Page, Section, neighbours_html, read_outline, sidebar_html
from prepare_site import write_prepared
from tqdm import tqdm

NBS = Path("nbs")
SITE = Path("_docs")
BARE_PAGES = Path("_proc/pages")
LIBRARIES = Path("_proc/site_libs")
PAGES_PER_START = 5  # Quarto takes about as long to start as to render so many
MOST_BATCHES = 8
SHORTEST_CONTENTS = 3  # a page with fewer headings needs no list of them
QUARTO_PROGRESS = re.compile(r"\[ *\d+/\d+\] ")


def bare_settings(settings: dict) -> str:
    """The site's settings for Quarto, with a sidebar that holds only the home page."""
    sidebar = settings["website"]["sidebar"] | {"contents": [{"text": "Home", "href": "/"}]}
    website = settings["website"] | {"sidebar": sidebar, "page-navigation": False}
    project = {"type": "website", "output-dir": "_docs"}
    return yaml.safe_dump(settings | {"project": project, "website": website})


def cache_folders(pages: list[Page], settings: str) -> dict[Page, Path]:
    """Where each bare page is kept: under a hash of everything that it is made from."""
    shared = settings.encode() + subprocess.check_output(["quarto", "--version"])
    for file in ("settings.ini", "tools/prepare_site.py"):
        shared += Path(file).read_bytes()

    folders = {}
    for page in pages:
        own = bytes(page.notebook) + (NBS / page.notebook).read_bytes()
        folders[page] = BARE_PAGES / hashlib.sha256(shared + own).hexdigest()[:20]
    return folders


def run_quarto(project: Path, progress: tqdm) -> None:
    log = []
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(["quarto", "render"], cwd=project, **options) as quarto:
        for line in quarto.stdout:
            if QUARTO_PROGRESS.search(line):
                progress.update()
            log.append(line)
    if quarto.returncode:
        raise SystemExit("Quarto failed:\n" + "".join(log[-30:]))


def keep(page: Page, rendered: Path, search_index: list[dict], folder: Path) -> None:
    """Move a bare page, its figures and its entries in the search index to their folder."""
    draft = Path(tempfile.mkdtemp(dir=rendered.parent))
    (rendered / page.url).rename(draft / "page.html")
    figures = rendered / page.notebook.with_name(f"{page.notebook.stem}_files")
    if figures.exists():
        figures.rename(draft / figures.name)
    entries = [entry for entry in search_index if entry["href"].partition("#")[0] == page.url]
    (draft / "search.json").write_text(json.dumps(entries))
    draft.rename(folder)


def render(pages: list[Page], folders: dict[Page, Path], settings: str) -> None:
    """Share the pages out among Quarto projects, and render those side by side."""
    count = min(os.cpu_count() or 1, MOST_BATCHES, 1 + len(pages) // PAGES_PER_START)
    BARE_PAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=BARE_PAGES.parent) as scratch:
        batches = {Path(scratch, f"batch{first}"): pages[first::count] for first in range(count)}
        for project, batch in batches.items():
            project.mkdir()
            (project / "_quarto.yml").write_text(settings)
            shutil.copy(NBS / "styles.css", project)
            for page in batch:
                write_prepared(NBS / page.notebook, project / page.notebook)

        progress = tqdm(desc="Rendering", total=len(pages), unit="page", mininterval=1)
        with progress, ThreadPoolExecutor(count) as pool:
            list(pool.map(run_quarto, batches, [progress] * count))
            progress.update(len(pages) - progress.n)  # Quarto does not count a lone page

        for project, batch in batches.items():
            rendered = project / "_docs"
            shutil.copytree(rendered / "site_libs", LIBRARIES, dirs_exist_ok=True)
            search_index = json.loads((rendered / "search.json").read_bytes())
            for page in batch:
                keep(page, rendered, search_index, folders[page])


def replace_between(html: str, start: str, end: str, new: str) -> str:
    """Put `new` in place of what stands between the first `start` and the next `end`."""
    before, found_start, rest = html.partition(start)
    _, found_end, after = rest.partition(end)
    if not (found_start and found_end):
        raise SystemExit(f"This Quarto's pages have no {start}. The site is built with 1.9.")
    return before + start + new + end + after


def contents_html(html: str) -> str:
    """The margin's list of headings again, for the screens that have no margin."""
    margin = re.search(r'<nav id="TOC".*?</nav>', html, re.DOTALL)
    links = re.findall(r'<a href="(#[^"]*)"[^>]*>(.*?)</a>', margin[0]) if margin else []
    if len(links) < SHORTEST_CONTENTS:
        return ""
    items = "".join(f'<li><a href="{anchor}">{heading}</a></li>' for anchor, heading in links)
    return (
        f'<details class="contents" open><summary>On this page</summary><ul>{items}</ul></details>'
    )


def with_navigation(html: str, page: Page, crumbs: list[str], sidebar: str, footer: str) -> str:
    trail = "".join(f'<li class="breadcrumb-item">{escape(crumb)}</li>' for crumb in crumbs)
    html = replace_between(html, '<ol class="breadcrumb">', "</ol>", trail)
    html = replace_between(
        html, '<div class="sidebar-menu-container">', "</nav>", sidebar + "</div>"
    )

    top, main, body = html.partition("<main ")
    body = body.replace("</header>", "</header>" + contents_html(top), 1)
    script = f'<script src="{page.root}site.js"></script>'
    return top + main + body.replace("</main>", f"{footer}</main>{script}", 1)


def assemble(outline: Section, folders: dict[Page, Path]) -> None:
    """Write the site from the bare pages that there are."""
    shutil.rmtree(SITE, ignore_errors=True)
    sources = shutil.ignore_patterns("*.ipynb", "*.py", "*.yml", ".*", "__pycache__")
    shutil.copytree(NBS, SITE, ignore=sources)
    shutil.copytree(LIBRARIES, SITE / "site_libs")

    pages = [page for page, _ in outline.walk()]
    search_index = []
    for page, sections in outline.walk():
        folder = folders[page]
        if not folder.exists():
            continue
        crumbs = list(sections) or [page.title]
        bare = (folder / "page.html").read_text(encoding="utf-8")
        sidebar = sidebar_html(outline, page)
        html = with_navigation(bare, page, crumbs, sidebar, neighbours_html(pages, page))
        (SITE / page.url).write_text(html, encoding="utf-8")
        for figures in folder.glob("*_files"):
            shutil.copytree(figures, SITE / page.notebook.with_name(figures.name))
        for entry in json.loads((folder / "search.json").read_bytes()):
            search_index.append(entry | {"crumbs": crumbs})
    (SITE / "search.json").write_text(json.dumps(search_index))


def pages_named(names: list[str], pages: list[Page]) -> list[Page]:
    """The pages of notebooks and folders, named from the top of the clone or from nbs/."""
    chosen = []
    for name in names:
        path = Path(name.removeprefix("nbs/"))
        found = [page for page in pages if page.notebook.is_relative_to(path)]
        if not found:
            raise SystemExit(f"There is no notebook at {NBS / path}.")
        chosen += found
    return list(dict.fromkeys(chosen))


def build(names: list[str]) -> list[str]:
    """Build the site, and give its faults."""
    settings = yaml.safe_load(Path("_quarto.yml").read_bytes())
    outline = read_outline(NBS, settings["website"]["sidebar"]["contents"])
    pages = [page for page, _ in outline.walk()]
    wanted = pages_named(names, pages) or pages
    bare = bare_settings(settings)
    folders = cache_folders(pages, bare)

    changed = [page for page in wanted if not folders[page].exists()]
    print(f"{len(changed)} of {len(wanted)} pages need rendering.", flush=True)
    if changed:
        render(changed, folders, bare)
    assemble(outline, folders)

    if names:
        print("\n".join(str(SITE / page.url) for page in wanted))
        return faults(SITE, only=[page.url for page in wanted])
    for folder in set(BARE_PAGES.iterdir()) - set(folders.values()):
        shutil.rmtree(folder)
    print(f"Checking {SITE}.", flush=True)
    return faults(SITE)


if __name__ == "__main__":
    sys.exit("\n".join(build(sys.argv[1:])) or 0)
