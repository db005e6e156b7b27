import subprocess
from configparser import ConfigParser
from importlib import metadata
from pathlib import Path

import fsgraph
from fsgraph.experiments.running.record import commit_of, versions


def test_the_version_is_that_of_the_source_even_where_it_is_not_installed(monkeypatch):
    installed = metadata.distribution

    def all_but_ours(name):
        if name == "fsgraph":
            raise metadata.PackageNotFoundError(name)
        return installed(name)

    monkeypatch.setattr(metadata, "distribution", all_but_ours)
    settings = ConfigParser()
    settings.read(Path(__file__).parents[3] / "settings.ini", encoding="utf-8")
    assert versions()["fsgraph"] == fsgraph.__version__ == settings["DEFAULT"]["version"]


def commit_all(root):
    git = ["git", "-C", root, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "A"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def test_a_clone_gives_its_commit_and_says_if_it_was_edited(tmp_path, write):
    write("settings.ini", "")
    write("fsgraph/__init__.py", "")
    commit = commit_all(tmp_path)
    write("results/new.json", "{}")
    assert commit_of(tmp_path) == commit
    write("fsgraph/__init__.py", "edited = True")
    assert commit_of(tmp_path) == f"{commit}-dirty"


def test_a_copy_inside_another_repository_has_no_commit(tmp_path, write):
    for name in ("fsgraph/__init__.py", "vendor/fsgraph/__init__.py", "vendor/settings.ini"):
        write(name, "")
    commit_all(tmp_path)
    assert commit_of(tmp_path) is None
    assert commit_of(tmp_path / "vendor") is None
