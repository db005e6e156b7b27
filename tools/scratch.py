"""Move to a temporary folder that stands in for the root of a clone.

A page whose examples write files runs this first, in a hidden cell, so that it leaves none in nbs/.
"""


def _enter_scratch_folder() -> None:
    # `%run` hands this file's names to the page, where they could hide an import that it lacks.
    import atexit
    import os
    import shutil
    import tempfile
    import warnings
    from pathlib import Path

    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    shutil.copytree(Path(__file__).resolve().parents[1] / "demo", Path(folder, "demo"))
    os.chdir(folder)
    warnings.filterwarnings("ignore", "IProgress not found")  # tqdm looks for notebook widgets


_enter_scratch_folder()
