"""`nbdev_test`, which must have found every notebook. By itself it passes when it finds none."""

import subprocess
import sys
from pathlib import Path

notebooks = [
    path for path in Path("nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts
]
command = [Path(sys.executable).with_name("nbdev_test"), "--n_workers", "2", "--timing"]
run = subprocess.run(command, stdout=subprocess.PIPE, text=True)
print(run.stdout)
missed = [str(path) for path in notebooks if f"{path.name}: " not in run.stdout]
if run.returncode or missed or not notebooks:
    sys.exit(run.returncode or f"nbdev_test did not run: {', '.join(missed) or 'any notebook'}")
