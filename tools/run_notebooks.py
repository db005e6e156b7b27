"""`nbdev_test`, which must have found every notebook. By itself it passes when it finds none.

The guides and the reference are left to tests/project/test_examples.py, which runs them as shown.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path

SKIPPED_FOLDERS = {"guides", "reference", ".ipynb_checkpoints"}

notebooks = [
    path for path in Path("nbs").rglob("*.ipynb") if SKIPPED_FOLDERS.isdisjoint(path.parts)
]
nbdev_test = Path(sys.executable).with_name("nbdev_test")
options = ["--n_workers", "2", "--timing", "--skip_folder_re", r"^(guides$|reference$|[_.])"]
run = subprocess.run([nbdev_test, *options], stdout=subprocess.PIPE, text=True)
print(run.stdout)
if run.returncode:
    sys.exit(run.returncode)

timed = Counter(line.partition(": ")[0] for line in run.stdout.splitlines())
missed = Counter(path.name for path in notebooks) - timed
if missed or not notebooks:
    sys.exit(f"nbdev_test did not run: {', '.join(missed) or 'any notebook'}")
