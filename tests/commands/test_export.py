"""An export answers as its model does, needs no torch, and holds no example."""

import json
import pickle
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from fsgraph import GraphClassifier, Predictor
from fsgraph.basics.errors import InputError
from fsgraph.data.toy_images import toy_images, write_images

DEMO = Path(__file__).parents[2] / "demo"
MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["mobile repair of tractors", "", "Crêpes & 寿司", "we bake bread " * 200, "law"]
HEAVY = ["torch", "transformers", "sentence_transformers", "sklearn", "pandas", "networkx"]

pytestmark = pytest.mark.filterwarnings("ignore:The encoder reads only")


@pytest.fixture(scope="module")
def examples():
    table = pd.read_csv(DEMO / "examples.csv")
    return table.assign(id=[f"customer-{number}" for number in table.index])


@pytest.fixture(scope="module")
def model(examples):
    classifier = GraphClassifier(DEMO / "taxonomy.csv", classes="leaves", encoder=MINI_LM)
    return classifier.fit(examples.text, examples.label, ids=examples.id)


@pytest.fixture(scope="module")
def export(model, tmp_path_factory):
    """It is shared, so a test must not change it."""
    folder = tmp_path_factory.mktemp("texts") / "export"
    model.export(folder)
    return folder


@pytest.fixture
def of_vectors(planted, tree):
    return GraphClassifier(tree).fit(planted.features[::2], planted.labels[::2])


def test_texts_get_the_models_answers(model, export):
    predictor = Predictor.load(export)
    branch = model.model_.classes.graph.edges[0][0]
    assert predictor.classes_.tolist() == model.classes_.tolist()
    for options in ({}, {"within": branch}, {"exclude": branch}):
        expected = model.predict_proba(TEXTS, **options)
        assert np.allclose(
            predictor.predict_proba(TEXTS, **options), expected, atol=2e-3, equal_nan=True
        )
    assert list(predictor.predict(TEXTS, reject=0.1)) == list(model.predict(TEXTS, reject=0.1))
    for method in ("predict_top", "predict_ancestor"):
        tables = [getattr(one, method)(TEXTS) for one in (predictor, model)]
        pd.testing.assert_frame_equal(*tables, atol=2e-3)


def test_it_holds_no_text_id_or_path(examples, export):
    contents = b"".join(path.read_bytes() for path in export.iterdir()).lower()
    secrets = [*examples.text, "customer-", str(DEMO), str(export), sys.prefix]
    assert [one for one in secrets if one.lower().encode() in contents] == []


def test_every_option_works_without_the_large_libraries(model, export, write, tmp_path):
    branch = model.model_.classes.graph.edges[0][0]
    table = write("new.csv", "id,text\nA,mobile repair of tractors\n")
    flags = ["--sure", "0.9", "--reject", "0.1", "--precision", "0.5", "--top", "2"]
    commands = [
        [str(table), *flags, "-o", str(tmp_path / "answers.csv")],
        ["fresh bread", "--within", branch, "--json"],
        ["-", "--exclude", branch],
    ]
    program = f"""
import sys
sys.modules.update(dict.fromkeys({HEAVY}))  # so that importing one fails
from fsgraph import Predictor
from fsgraph.cli import main
for command in {commands}:
    assert main(["predict", {str(export)!r}, *command]) == 0
print(Predictor.load({str(export)!r}).predict(["mobile repair of tractors"], reject=0.03)[0])
"""
    run = subprocess.run(
        [sys.executable, "-c", program], input="a dentist\n", capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    *_, streamed, from_python = run.stdout.splitlines()
    assert len(json.loads(streamed)["predictions"]) == 3
    assert from_python == model.predict(TEXTS[:1])[0]
    assert pd.read_csv(tmp_path / "answers.csv").label_1.tolist() == [from_python]


@pytest.mark.parametrize("is_exported", [True, False])
def test_four_threads_give_the_answers_of_one(model, export, examples, is_exported, tmp_path):
    model.save(tmp_path / "model")
    batches = [examples.text[start : start + 1 + start % 5].tolist() for start in range(40)]

    def load():
        return Predictor.load(export) if is_exported else GraphClassifier.load(tmp_path / "model")

    alone = list(map(load().predict_proba, batches))
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(load().predict_proba, batches))
    assert np.array_equal(np.vstack(together), np.vstack(alone))


def test_a_predictor_can_go_to_another_process(export):
    predictor = Predictor.load(export)
    copy = pickle.loads(pickle.dumps(predictor))
    assert np.array_equal(copy.predict_proba(TEXTS[:1]), predictor.predict_proba(TEXTS[:1]))


def test_int8_is_smaller_and_counts_the_answers_that_change(model, export, examples, tmp_path):
    said = model.export(tmp_path / "small", int8=True)
    sizes = [(folder / "encoder.onnx").stat().st_size for folder in (tmp_path / "small", export)]
    assert sizes[0] < 0.3 * sizes[1]

    small = Predictor.load(tmp_path / "small")
    changed = np.sum(small.predict(examples.text) != model.predict(examples.text))
    assert f"{changed} of {len(examples)} examples change their answer" in said
    alone = small.predict_proba(examples.text[:1])
    assert np.allclose(alone, small.predict_proba(examples.text)[:1], atol=1e-5)


def test_pictures_from_the_shell(encoder, cli, tmp_path):
    photos = tmp_path / "private photos"
    write_images(toy_images(), photos)
    cli("fit", photos, "--encoder", encoder, "-o", tmp_path / "model")
    assert "Wrote" in cli("export", tmp_path / "model", "-o", tmp_path / "export")

    some = min(photos.iterdir())
    ours, theirs = (cli("predict", tmp_path / one, some, "--json") for one in ("export", "model"))
    assert [one["id"] for one in ours] == [one["id"] for one in theirs]
    best = [[one["predictions"][0]["probability"] for one in rows] for rows in (ours, theirs)]
    assert np.allclose(*best, atol=0.02)

    with Image.open(ours[0]["id"]) as picture:
        (label,) = Predictor.load(tmp_path / "export").predict([picture])
    assert label == theirs[0]["predictions"][0]["label"]
    for path in (tmp_path / "export").iterdir():
        assert b"private photos" not in path.read_bytes()
        assert str(encoder.parent).encode() not in path.read_bytes()


def test_vectors_get_the_very_same_answers(of_vectors, planted, tmp_path):
    of_vectors.export(tmp_path / "export")
    predictor = Predictor.load(tmp_path / "export")
    x = planted.features[1::2].numpy()
    assert np.array_equal(predictor.predict_proba(x), of_vectors.predict_proba(x))
    assert np.array_equal(predictor.score_samples(x), of_vectors.score_samples(x))
    accepted = predictor.predict(x, precision=0.7)
    assert accepted.tolist() == of_vectors.predict(x, precision=0.7).tolist()
    assert 0 < pd.notna(accepted).sum() < len(x)


def test_sets_and_whole_numbers_keep_their_form(planted, tmp_path):
    x = planted.features[::4].numpy()
    codes = np.arange(len(x)) // 10
    for y in (codes, [[code, 100 + code // 8] for code in codes.tolist()]):
        classifier = GraphClassifier().fit(x, y)
        classifier.export(tmp_path / "export")
        assert list(Predictor.load(tmp_path / "export").predict(x)) == list(classifier.predict(x))


def test_an_export_replaces_only_an_export(of_vectors, export, write, tmp_path):
    notes = write("mine/notes.txt", "keep")
    with pytest.raises(InputError, match="already holds other files"):
        of_vectors.export(notes.parent)
    assert list(notes.parent.iterdir()) == [notes]

    shutil.copytree(export, tmp_path / "old")
    write("old/Dockerfile", "keep")
    of_vectors.export(tmp_path / "old")
    names = {path.name for path in (tmp_path / "old").iterdir()}
    assert names == {"predictor.safetensors", "Dockerfile"}


def test_an_export_is_no_more_readable_than_its_model(of_vectors, cli, tmp_path):
    of_vectors.save(tmp_path / "model")
    (tmp_path / "model").chmod(0o600)
    cli("export", tmp_path / "model", "-o", tmp_path / "export")
    assert stat.S_IMODE((tmp_path / "export/predictor.safetensors").stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["predictor.safetensors", "encoder.onnx", "tokenizer.json"])
def test_a_file_that_was_cut_short_is_named(export, name, cli, tmp_path):
    copy = shutil.copytree(export, tmp_path / "copy")
    (copy / name).write_bytes((copy / name).read_bytes()[:-1])
    message = cli("predict", copy, "bread", fails=True)
    assert name in message
    assert "damaged" in message


def test_what_an_export_cannot_do_is_refused(of_vectors, export, cli, tmp_path):
    assert "needs the examples" in cli("predict", export, "bread", "--explain", fails=True)
    assert "no export at" in cli("predict", tmp_path, "bread", fails=True)
    for command in (["audit", export], ["export", export, "-o", tmp_path / "again"]):
        assert "is an export" in cli(*command, fails=True)
    with pytest.raises(InputError, match="int8 is for an encoder"):
        of_vectors.export(tmp_path / "small", int8=True)


def test_a_later_tokenizers_is_named_with_the_remedy(export, monkeypatch):
    monkeypatch.setattr("tokenizers.__version__", "1.0.1")
    with pytest.raises(InputError, match='"tokenizers<1"'):
        Predictor.load(export)


def test_half_a_character_is_refused_by_both(model, export):
    for one in (model, Predictor.load(export)):
        with pytest.raises(InputError, match="half of a character"):
            one.predict(["bread", "caf\udce9"])
