"""Run every notebook, or those that are named, as `nbdev_test` does; and fail if there is none.

The guides and the reference are left to tests/project/test_examples.py, which runs them as shown.
"""

import gc
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from nbdev.config import get_config
from nbdev.test import test_nb

SKIPPED_FOLDERS = {"guides", "reference", ".ipynb_checkpoints"}
MOST_WORKERS = 4  # each holds torch and WordNet
SLOWEST_SHOWN = 5
NEW_OBJECTS_PER_COLLECTION = 100_000  # with Python's 700, a tenth of the time goes into collecting


def failures(notebooks: list[Path]) -> list[str]:
    notebooks = [path for path in notebooks if SKIPPED_FOLDERS.isdisjoint(path.parts)]
    if not notebooks:
        return ["There is no notebook to run."]

    workers = min(os.cpu_count() or 1, MOST_WORKERS, len(notebooks))
    collect_seldom = partial(gc.set_threshold, NEW_OBJECTS_PER_COLLECTION)
    # A notebook takes the place of `__main__`, so a worker could not find a function of this file.
    run = partial(test_nb, skip_flags=get_config().tst_flags.split(), basepath=Path.cwd())
    with ProcessPoolExecutor(workers, initializer=collect_seldom) as pool:
        outcomes = dict(zip(notebooks, pool.map(run, map(Path.resolve, notebooks))))

    seconds = {path: taken for path, (_, taken) in outcomes.items()}
    slowest = sorted(seconds, key=seconds.get, reverse=True)[:SLOWEST_SHOWN]
    print(f"Notebooks run: {len(notebooks)}. The slowest:")
    for path in slowest:
        print(f"{seconds[path]:5.0f} s  {path}")
    return [f"{path} failed." for path, (passed, _) in outcomes.items() if not passed]


if __name__ == "__main__":
    named = [Path(name) for name in sys.argv[1:]]
    sys.exit("\n".join(failures(named or sorted(Path("nbs").rglob("*.ipynb")))) or 0)
