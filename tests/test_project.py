import ast
import importlib.util
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = {
    "basics": 0,
    "graphs": 1,
    "data": 1,
    "learners": 2,
    "encoders": 2,
    "analysis": 3,
    "training": 3,
}


def tool(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / f"tools/{name}.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_imports_point_down():
    for layer, level in LAYERS.items():
        for path in (ROOT / "fsgraph" / layer).glob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text()))
            used = {
                n.module.split(".")[0]
                for n in nodes
                if isinstance(n, ast.ImportFrom) and n.level == 2
            }
            assert all(LAYERS.get(other, 9) <= level for other in used), path


def test_an_edited_module_and_an_orphan_are_caught(tmp_path):
    for name in ("nbs/09_basics", "fsgraph/basics"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("settings.ini", "fsgraph/__init__.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "nbs/09_basics/04_tables.ipynb").unlink()
    with (tmp_path / "fsgraph/basics/errors.py").open("a") as file:
        file.write("edited = True\n")
    found = " ".join(tool("check_export").disagreements(tmp_path))
    assert (
        "errors.py differs" in found
        and "tables.py has no notebook" in found
        and "storage.py" not in found
    )


def test_broken_links_are_caught(write, tmp_path):
    write(
        "index.html", '<a href="a/b.html#here"></a><a href="a/b.html#gone"></a><img src="lost.png">'
    )
    write(
        "a/b.html", '<p id="here"><a href="../index.html"></a><a href="https://example.org/x"></a>'
    )
    assert tool("check_links").broken_links(tmp_path) == [
        "index.html: a/b.html#gone",
        "index.html: lost.png",
    ]


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    for name in ("fsgraph", "demo"):
        shutil.copytree(ROOT / name, tmp_path / "source" / name)
    for name in (
        "settings.ini",
        "setup.py",
        "pyproject.toml",
        "MANIFEST.in",
        "README.md",
        "LICENSE",
    ):
        shutil.copy(ROOT / name, tmp_path / "source")
    build = [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, tmp_path / "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "fsgraph/assets/WORDNET_LICENSE" in wheel.namelist() and not any(
            ".npz" in n for n in wheel.namelist()
        )
        wheel.extractall(tmp_path / "site")
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["nbdev", "fastcore", "nltk", "IPython", "transformers", "timm"]))
import fsgraph.cli
assert fsgraph.__file__.startswith({str(tmp_path)!r})
sys.exit(fsgraph.cli.main(["evaluate", "source/demo/mini-imagenet.npz", "--graph", "wordnet"]))
"""
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    assert b"paired gain" in subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=env
    )
