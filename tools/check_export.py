"""Fail if the package is not exactly what the notebooks export, or if a notebook has not been run."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def modules(root: Path) -> dict[Path, bytes]:
    return {path.relative_to(root): path.read_bytes() for path in (root / "fsgraph").rglob("*.py")}


def disagreements(root: Path) -> list[str]:
    """Export into an empty package, so that a module whose notebook is gone shows up too."""
    with tempfile.TemporaryDirectory() as name:
        fresh = Path(name)
        shutil.copytree(root / "nbs", fresh / "nbs", ignore=shutil.ignore_patterns(".*"))
        (fresh / "fsgraph").mkdir()
        for file in ("settings.ini", "fsgraph/__init__.py"):
            shutil.copy(root / file, fresh / file)
        subprocess.run([Path(sys.executable).with_name("nbdev_export")], cwd=fresh, check=True)
        ours, exported = modules(root), modules(fresh)
    differing = sorted(
        path for path in ours.keys() | exported.keys() if ours.get(path) != exported.get(path)
    )
    return [
        f"{path} differs from its notebook. Run make export."
        if path in exported
        else f"{path} has no notebook."
        for path in differing
    ]


def unrun(root: Path) -> list[str]:
    """The site shows saved outputs, so none may be an error, and a notebook that plots must hold a picture."""
    problems = []
    for path in (root / "nbs").glob("**/[!.]*.ipynb"):
        if ".ipynb_checkpoints" in path.parts:
            continue
        cells = [
            cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"
        ]
        outputs = [output for cell in cells for output in cell["outputs"]]
        plots = any("plt." in line for cell in cells for line in cell["source"])
        if any(output["output_type"] == "error" for output in outputs):
            problems.append(f"{path} has an error among its saved outputs.")
        elif plots and not any("image/png" in output.get("data", {}) for output in outputs):
            problems.append(f"{path} has no saved figure. Run make notebooks NB={path}")
    return problems


if __name__ == "__main__":
    sys.exit(os.linesep.join(disagreements(Path()) + unrun(Path())) or 0)
