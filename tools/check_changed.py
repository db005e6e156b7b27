"""Run the named notebooks, or else those that differ from the last commit, and their tests.

This is the quick loop. It does not follow a change into the modules that import it.
"""

import re
import subprocess
import sys
from pathlib import Path

SHOWN_FOLDERS = {"guides", "reference"}  # their pages are run by a test, not by themselves
QUICK_TESTS = ["tests/project/test_layers.py", "tests/project/test_pages.py"]
GUIDE_TEST = "tests/project/test_examples.py::test_a_guide_runs_in_a_fresh_interpreter"
EXAMPLE_TEST = "tests/project/test_examples.py::test_a_reference_example_runs_with_no_other_names"


def changed_files() -> list[Path]:
    edited = ["git", "diff", "--name-only", "--diff-filter=d", "HEAD"]
    new = ["git", "ls-files", "--others", "--exclude-standard"]
    listing = subprocess.check_output(edited, text=True) + subprocess.check_output(new, text=True)
    return [Path(line) for line in listing.splitlines()]


def tests_of_module(module: str) -> list[str]:
    """The test files that are named after a module or import it; or else its nearest folder."""
    *folders, name = module.split(".")
    mention = re.compile(rf"\bfsgraph\.{re.escape(module)}\b")
    namesake = Path("tests", *folders, f"test_{name}.py")
    files = sorted(Path("tests").rglob("test_*.py"))
    found = [path for path in files if path == namesake or mention.search(path.read_text("utf-8"))]
    nearest_folder = next(folder for folder in namesake.parents if folder.is_dir())
    return [path.as_posix() for path in found or [nearest_folder]]


def tests_of(path: Path) -> list[str]:
    """What pytest should run when this file changes."""
    if path.match("test_*.py"):
        return [path.as_posix()]
    if path.match("nbs/guides/*.ipynb"):
        return [f"{GUIDE_TEST}[{path.stem}]"]
    if path.match("nbs/reference/*/*.ipynb"):
        example = f"{EXAMPLE_TEST}[{path.parent.name}/{path.stem}]"
        return ["tests/project/test_reference.py", example]
    if path.match("nbs/results/*") or path.match("nbs/speed.ipynb"):
        return ["tests/experiments/test_pages.py"]
    if path.suffix != ".ipynb":
        return []
    exported = re.search(r"#\| default_exp ([\w.]+)", path.read_text("utf-8"))
    return tests_of_module(exported[1]) if exported else []


def check(paths: list[Path]) -> int:
    notebooks = [path for path in paths if path.suffix == ".ipynb"]
    notebooks = [path for path in notebooks if SHOWN_FOLDERS.isdisjoint(path.parts)]
    if notebooks and subprocess.call([sys.executable, "tools/run_notebooks.py", *notebooks]):
        return 1

    tests = sorted({*QUICK_TESTS, *(test for path in paths for test in tests_of(path))})
    print("Testing", *tests, sep="\n  ", flush=True)
    return subprocess.call([sys.executable, "-m", "pytest", "--quiet", *tests])


if __name__ == "__main__":
    named = [Path(name) for name in sys.argv[1:]]
    for path in named:
        if not path.is_file():
            sys.exit(f"There is no file {path}. Name a notebook as nbs/FOLDER/NAME.ipynb.")
    sys.exit(check(named or changed_files()))
