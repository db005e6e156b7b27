"""Fail if the package is not exactly what the notebooks export, or a notebook has not been run."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def modules(root: Path) -> dict[Path, bytes]:
    paths = (root / "fsgraph").rglob("*.py")
    return {path.relative_to(root): path.read_bytes() for path in paths}


def exported_modules(root: Path) -> dict[Path, bytes]:
    """Export into an empty package, so that a module whose notebook is gone shows up too."""
    with tempfile.TemporaryDirectory() as name:
        fresh = Path(name)
        shutil.copytree(root / "nbs", fresh / "nbs", ignore=shutil.ignore_patterns(".*"))
        (fresh / "fsgraph").mkdir()
        for file in ("settings.ini", "fsgraph/__init__.py"):
            shutil.copy(root / file, fresh / file)
        subprocess.run([Path(sys.executable).with_name("nbdev_export")], cwd=fresh, check=True)
        return modules(fresh)


def disagreements(root: Path) -> list[str]:
    committed = modules(root)
    exported = exported_modules(root)
    problems = []
    for path in sorted(committed.keys() | exported.keys()):
        if path not in exported:
            problems.append(f"{path} has no notebook.")
        elif committed.get(path) != exported[path]:
            problems.append(f"{path} differs from its notebook. Run make export.")
    return problems


def unrun(root: Path) -> list[str]:
    """The site shows saved outputs, so none may be an error, and no figure may be missing."""
    problems = []
    for path in sorted((root / "nbs").rglob("*.ipynb")):
        if ".ipynb_checkpoints" in path.parts:
            continue
        for cell in json.loads(path.read_bytes())["cells"]:
            outputs = cell.get("outputs", [])
            draws = any(line.startswith("#| fig-alt") for line in cell["source"])
            has_picture = any("image/png" in output.get("data", {}) for output in outputs)
            if any(output["output_type"] == "error" for output in outputs):
                problems.append(f"{path} has an error among its saved outputs.")
            elif draws and not has_picture:
                problems.append(f"{path} lacks a saved figure. Run make notebooks NB={path}")
    return problems


if __name__ == "__main__":
    sys.exit("\n".join(disagreements(Path()) + unrun(Path())) or 0)
