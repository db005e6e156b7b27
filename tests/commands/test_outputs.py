"""What the commands may replace, who may read what they write, and two of them at once."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

from fsgraph import FeatureSet, GraphClassifier
from fsgraph.basics.storage import save_tensors

EVALUATE = "evaluate features.npz --learner cosine --episodes 2"
# Each command, less the name of its output, and the source that it is made from.
WRITERS = {
    "fit table.csv -o": "table.csv",
    "update model table.csv -o": "table.csv",
    "embed table.csv -o": "table.csv",
    "predict model table.csv --explain --sure 0.9 --reject 0.1 -o": "model",
    "audit model -o": "model",
    "audit model --pairs": "model",
    "score model test.csv --report": "test.csv",
    f"{EVALUATE} --graph tree.csv --predictions": "features.npz",
    f"{EVALUATE} --latex": "features.npz",
    "graph tree.csv --plot": "tree.csv",
    "graph wordnet --classes names.txt --suggest-mapping": "names.txt",
}


def texts(words):
    rows = [f"{word}{n},c0{n},thing{n} {word}\n" for word in words for n in range(3)]
    return "id,label,text\n" + "".join(rows)


def mode_of(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def output_for(command):
    return Path("out.png" if command.endswith("--plot") else "out.npz")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def model(cli, files, write, embedded):
    write("table.csv", texts(["red", "green", "blue", "black"]))
    write("test.csv", texts(["pink", "grey"]))
    write("names.txt", "cranes\nherons\n")
    cli("fit", "table.csv", "--graph", "tree.csv", "-o", "model")


def test_an_output_replaces_only_its_own_kind(cli, model, write):
    earlier = {}
    for command in WRITERS:
        output = output_for(command)
        output.touch()
        cli(*command.split(), output)
        cli(*command.split(), output)
        earlier[command] = output.read_bytes()
        output.unlink()

    save_tensors("checkpoint", "checkpoint", {}, {})
    Image.new("RGB", (8, 8)).save("photo.png")
    Figure().savefig("figure.png")
    others = [Path(name).read_bytes() for name in ("checkpoint", "photo.png", "figure.png")]
    others += [b"label,text\ncat,purrs\n", b"<!doctype html><p>Mine", b"\\documentclass{article}"]
    others += [b"id,label_1,name_1,probability_1,label\n1,cat,,0.9,dog\n"]  # answers, reviewed
    others += [earlier[f"{EVALUATE} --latex"] + b"Our results are good.\n"]
    for command in WRITERS:
        alike = [other for other in WRITERS if other.startswith(("fit", "update"))]
        alike = alike if command in alike else [command]
        for content in others + [earlier[other] for other in WRITERS if other not in alike]:
            output = write(output_for(command), content)
            assert "is not replaced" in cli(*command.split(), output, fails=True)
            assert output.read_bytes() == content


@pytest.mark.parametrize("name", ["tree.svg", "tree.PDF"])
def test_a_plot_of_any_format_is_known_from_other_figures(cli, files, name):
    cli("graph", "tree.csv", "--plot", name)
    cli("graph", "tree.csv", "--plot", name)
    Figure().savefig(name)
    assert "is not a plot" in cli("graph", "tree.csv", "--plot", name, fails=True)


def test_saving_from_python_keeps_a_file_of_another_kind(model, planted):
    with pytest.raises(ValueError, match="is a feature set"):
        GraphClassifier.load("model").save("features.npz")
    with pytest.raises(ValueError, match="is a model"):
        planted.save("model")
    with pytest.raises(ValueError, match=r"table\.csv already exists and is not a feature set"):
        planted.save("table.csv")
    assert len(FeatureSet.load("features.npz")) == len(planted)


def test_a_model_that_is_cut_short_or_of_an_earlier_release_is_replaced(cli, model):
    Path("model").write_bytes(Path("model").read_bytes()[:-100])
    cli("fit", "table.csv", "-o", "model")
    shutil.copy(Path(__file__).parents[1] / "stored/v1/model.safetensors", "model")
    cli("fit", "table.csv", "-o", "model")


@pytest.mark.parametrize("name", ["metrics.csv", "curve.png", "best.safetensors"])
def test_a_run_keeps_what_its_folder_held(cli, files, write, name):
    own = write(f"run/{name}", "a user's own")
    train = ["train", "matching", "features.npz", "--scale", "smoke", "-o", "run"]
    assert "is not replaced" in cli(*train, fails=True)
    assert own.read_text() == "a user's own"


def test_an_experiment_replaces_only_a_record(cli, files, write, monkeypatch):
    monkeypatch.setattr("fsgraph.commands.reproduce.run", lambda args: None)
    record = write("results/prior.json", '{"mine": 1}')
    assert "is not replaced" in cli("reproduce", "prior", fails=True)
    shutil.copy(Path(__file__).parents[2] / "results/prior.json", record)
    cli("reproduce", "prior")


@pytest.mark.filterwarnings("ignore:WordNet has")
def test_a_mapping_is_replaced_until_it_is_corrected(cli, files, write):
    command = ["graph", "wordnet", "--classes", "names.txt", "--suggest-mapping", "map.csv"]
    for names in ("xyzzy\n", "cranes\n-ducks\nherons\nxyzzy\n", "cranes\n-ducks\nxyzzy\n"):
        write("names.txt", names)
        cli(*command)

    table = pd.read_csv("map.csv", keep_default_na=False)
    another_sense = table.replace(table.node[0], "n03126707")
    filled_in = table.assign(node=table.node.replace("", "n03126707"))
    for corrected in (another_sense, filled_in, table[:-1], table.assign(label="")):
        corrected.to_csv("map.csv", index=False)
        assert "corrections" in cli(*command, fails=True)
        assert Path("map.csv").read_text() == corrected.to_csv(index=False)


@pytest.mark.parametrize(("command", "source"), WRITERS.items())
def test_an_output_is_no_more_readable_than_its_source(cli, model, command, source):
    output = output_for(command)
    cli(*command.split(), output)
    assert mode_of(output) == 0o644

    os.chmod(source, 0o640)
    cli(*command.split(), output)
    assert mode_of(output) == 0o640

    os.chmod(source, 0o600)
    output.unlink()
    cli(*command.split(), output)
    assert mode_of(output) == 0o600


def test_a_private_folder_counts_unless_the_output_is_in_it(cli, model, write):
    write("private/table.csv", texts(["red", "green"])).parent.chmod(0o700)
    Path("link.csv").symlink_to("private/table.csv")
    for source, output, mode in [
        ("private/table.csv", "a", 0o600),
        ("link.csv", "b", 0o600),
        ("private/table.csv", "private/c", 0o644),
    ]:
        cli("fit", source, "-o", output)
        assert mode_of(output) == mode


def test_one_private_image_makes_a_private_feature_set(cli, files, encoder, toy_benchmark):
    shutil.copytree(toy_benchmark / "val", "photos")
    next(Path("photos").rglob("*.png")).chmod(0o600)
    cli("embed", "photos", "--encoder", encoder, "-o", "photos.npz")
    assert mode_of("photos.npz") == 0o600


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to any group")
def test_another_group_gets_nothing(cli, model, monkeypatch):
    os.chown("table.csv", -1, 4321)
    os.chmod("table.csv", 0o640)
    cli("fit", "table.csv", "-o", "new")
    assert mode_of("new") == 0o600

    os.chown("model", -1, 4321)
    os.chmod("model", 0o660)
    cli("update", "model", "table.csv", "-o", "model")
    assert (mode_of("model"), os.stat("model").st_gid) == (0o660, 4321)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    cli("fit", "test.csv", "-o", "model")
    assert mode_of("model") == 0o600


PAUSE_BEFORE_SAVING = """
import sys
from fsgraph import GraphClassifier
from fsgraph.cli import main

save = GraphClassifier.save

def save_when_told(self, path):
    print("ready to save", file=sys.stderr, flush=True)
    sys.stdin.read()
    save(self, path)

GraphClassifier.save = save_when_told
sys.exit(main(sys.argv[1:]))
"""


@contextmanager
def under_way(command):
    """A run that has come to its saving, or to a wait. It goes on when its input is closed."""
    words = [sys.executable, "-c", PAUSE_BEFORE_SAVING, *command.split()]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, text=True, **pipes) as run:
        assert any(line.startswith(("ready", "Waiting")) for line in run.stderr)
        try:
            yield run
        except BaseException:
            run.kill()
            raise


@pytest.fixture
def three_parts(cli, files, planted):
    """A model of a.npz, with 24 rows; b.npz has 48 others, and c.npz 96."""
    parts = {"a": planted[0:480:20], "b": planted[1:480:10], "c": planted[2:480:5]}
    for name, part in parts.items():
        ids = [f"{name}{row}" for row in range(len(part))]
        FeatureSet(part.features, part.labels, ids=ids).save(f"{name}.npz")
    cli("fit", "a.npz", "-o", "model")


@pytest.mark.parametrize(
    ("command", "rows"),
    [("update model b.npz -o model", 24 + 48 + 96), ("fit b.npz -o model", 48 + 96)],
)
def test_an_update_waits_for_another_writer_and_keeps_its_rows(three_parts, command, rows):
    Path("elsewhere").mkdir()
    Path("elsewhere/link").symlink_to("../model")
    before = sorted(Path().rglob("*"))
    with under_way(command) as first, under_way("update model c.npz -o elsewhere/link") as second:
        for run in (first, second):
            run.stdin.close()
            assert run.wait() == 0
    assert GraphClassifier.load("model").counts_.sum() == rows
    assert sorted(Path().rglob("*")) == before


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_stopped_update_leaves_nothing_in_the_way(cli, three_parts, stop):
    before = sorted(os.listdir())
    with under_way("update model b.npz -o model") as run:
        run.send_signal(stop)
        assert run.wait() == -stop
    assert stop == signal.SIGKILL or sorted(os.listdir()) == before
    assert cli("update", "model", "c.npz", "-o", "model", "--json")["examples"] == 24 + 96
    assert sorted(os.listdir()) == before
