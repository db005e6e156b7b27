import os
import shutil
import subprocess
import sys
import zipfile

PACKAGING = ["settings.ini", "setup.py", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"]
EXTRAS = ["nbdev", "fastcore", "nltk", "IPython", "transformers", "timm"]


def test_the_wheel_runs_outside_the_checkout_and_without_the_extras(root, tmp_path):
    source = tmp_path / "source"
    site = tmp_path / "site"
    for name in ("fsgraph", "demo"):
        shutil.copytree(root / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in PACKAGING:
        shutil.copy(root / name, source)

    build = [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = wheel.namelist()
        wheel.extractall(site)
    assert "fsgraph/assets/WORDNET_LICENSE" in names
    assert not any(name.endswith(".npz") for name in names)

    script = f"""
import sys
sys.modules.update(dict.fromkeys({EXTRAS}))
import fsgraph.cli
assert fsgraph.__file__.startswith({str(site)!r})
sys.exit(fsgraph.cli.main(["evaluate", "source/demo/mini-imagenet.npz", "--graph", "wordnet"]))
"""
    environment = os.environ | {"PYTHONPATH": str(site)}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert b"paired gain" in output
