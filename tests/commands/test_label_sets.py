"""Sets of labels, from a user's table to the sheet and back."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fsgraph import GraphClassifier
from fsgraph.basics.tables import read_table
from fsgraph.basics.writers import from_text, write_table

WORDS = {"007": "refund money", "bill": "invoice tax", "late": "parcel slow", "=1": "vase broken"}
TAXONOMY = "id,parent,name\nb,,billing\nd,,delivery\n007,b,refund\nbill,b,invoice\n"
TAXONOMY += "late,d,delay\n=1,d,damage\n"


def tickets(count, seed):
    rng = np.random.default_rng(seed)
    sets = [sorted(rng.permutation(list(WORDS))[: row % 3].tolist()) for row in range(count)]
    texts = [" ".join(map(WORDS.get, 3 * labels)) or "thanks bye" for labels in sets]
    fillers = [" ".join("".join(rng.choice(list("abcdefgh"), 5)) for _ in "ab") for _ in sets]
    ids = [f"t{seed}-{row}" for row in range(count)]
    return pd.DataFrame({"id": ids, "text": np.char.add(texts, " ") + fillers, "label": sets})


TRAIN = tickets(60, seed=0)
NEW = tickets(6, seed=1)
EXPECTED = dict(zip(TRAIN.id, map(set, TRAIN.label)))


def joined(table, separator=";"):
    return table.assign(label=table.label.map(separator.join))


def held(path="model"):
    examples = GraphClassifier.load(path).model_.corpus.examples
    return dict(zip(examples.ids, map(set, examples.labels)))


@pytest.fixture(autouse=True)
def folder(embedded, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("tree.csv", TAXONOMY)
    joined(NEW).to_csv("test.csv", index=False)
    NEW[["id", "text"]].to_csv("new.csv", index=False)


def fit(cli, source, *flags, **options):
    return cli("fit", source, "--graph", "tree.csv", "-o", "model", *flags, **options)


@pytest.fixture
def model(cli):
    joined(TRAIN).to_csv("train.csv", index=False)
    fit(cli, "train.csv", "--label-separator", ";")


def fasttext(path):
    marks = TRAIN.label.map(lambda labels: "".join(f"__label__{one} " for one in labels))
    Path(path).write_text("\n".join((marks + TRAIN.text)[1:]))


FORMS = {
    "t.jsonl": (lambda path: TRAIN.to_json(path, orient="records", lines=True), None),
    "t.parquet": (TRAIN.to_parquet, None),
    "lists.csv": (lambda path: TRAIN.to_csv(path, index=False), None),
    "arrays.csv": (TRAIN.assign(label=TRAIN.label.map(np.array)).to_csv, None),
    "commas.csv": (joined(TRAIN, " , ").to_csv, ","),
    "bars.csv": (joined(TRAIN, "|").to_csv, "|"),
    "lines.xlsx": (lambda path: write_table(path, joined(TRAIN, "\n")), r"\n"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_sets(cli, name):
    write, separator = FORMS[name]
    write(name)
    printed = fit(cli, name, *(["--label-separator", separator] if separator else []))
    assert held() == EXPECTED
    assert "from 60 examples" in printed
    assert "20 examples are of no class" in printed


def test_fasttext_lines_and_feature_sets(cli):
    fasttext("t.txt")
    fit(cli, "t.txt")
    assert list(held().values()) == list(EXPECTED.values())[1:]

    TRAIN.to_parquet("t.parquet")
    joined(TRAIN).to_csv("t.csv", index=False)
    for source, flags in {"t.parquet": [], "t.csv": ["--label-separator", ";"]}.items():
        cli("embed", source, "-o", "features.npz")
        fit(cli, "features.npz", *flags)
        assert held() == EXPECTED

    TRAIN.drop(columns="text").assign(x=list(np.eye(60))).to_parquet("x.parquet")
    fit(cli, "x.parquet")
    assert held() == EXPECTED
    assert "sets of labels" in cli("evaluate", "x.parquet", fails=True)


def test_a_row_that_nobody_has_labelled_is_not_of_no_class(cli):
    labelled = {id_: labels for id_, labels in EXPECTED.items() if labels}
    joined(TRAIN).to_csv("t.csv", index=False)
    fit(cli, "t.csv", "--label-separator", ";", "--empty-is-unlabelled")
    assert held() == labelled

    with_nulls = TRAIN.assign(label=[labels or None for labels in TRAIN.label])
    with_nulls.to_json("t.jsonl", orient="records", lines=True)
    fit(cli, "t.jsonl", "--label-separator", ";")
    assert held() == labelled


def test_a_label_in_a_list_is_never_split(cli, write):
    rows = [{"text": "a", "label": ["Arts, Crafts"]}, {"text": "b", "label": ["Toys"]}]
    write("t.jsonl", "\n".join(map(json.dumps, rows)))
    cli("fit", "t.jsonl", "--label-separator", ",", "-o", "model")
    assert list(held().values()) == [{"Arts, Crafts"}, {"Toys"}]


def test_with_no_examples(cli):
    cli("fit", "--graph", "tree.csv", "--classes", "leaves", "--label-separator", "|", "-o", "m")
    (answer,) = cli("predict", "m", "refund invoice", "--top", 2, "--json")
    assert {guess["label"] for guess in answer["predictions"]} == {"007", "bill"}
    assert GraphClassifier.load("m").predict(["refund", " "]) == [["007"], None]


def test_answers(cli, model):
    answers = cli("predict", "model", "new.csv", "--explain", "--json")
    sets = [sorted(guess["label"] for guess in answer["predictions"]) for answer in answers]
    assert sets == list(NEW.label)
    assert [len(answer["explanation"]["labels"]) for answer in answers] == list(map(len, sets))
    top = cli("predict", "model", "new.csv", "--top", 2, "--within", "d", "--json")
    assert all({one["label"] for one in row["predictions"]} == {"late", "=1"} for row in top)

    lines = cli("predict", "model", "new.csv", "--precision", 0.8, "--sure", 0.5).splitlines()
    assert "none of these" in lines[0]
    assert lines[0].endswith("review")
    assert lines[2].count("%") == 2
    assert lines[2].endswith("accepted")


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet"])
def test_a_corrected_sheet(cli, model, extension):
    for _ in range(2):  # an untouched sheet may be replaced
        cli("predict", "model", "new.csv", "-o", f"sheet.{extension}")
    sheet = read_table(f"sheet.{extension}").reset_index(drop=True).map(from_text)
    sheet.loc[[0, 2], "correction"] = "ok"
    sheet.loc[1, "correction"] = "refund; delay"
    sheet.loc[3, "label set"] = "bill"
    sheet.loc[4, "label set"] = ""
    write_table(f"checked.{extension}", sheet)

    printed = cli("update", "model", f"checked.{extension}", "-o", "model")
    assert "3 corrected, 2 confirmed" in printed
    learned = [set(), {"007", "late"}, set(NEW.label[2]), {"bill"}, set()]
    assert held() == EXPECTED | dict(zip(NEW.id, learned))

    sheet.loc[5, "label 1"] = "damage"
    write_table("checked.csv", sheet)
    assert "whole set" in cli("update", "model", "checked.csv", "-o", "model", fails=True)


def test_suggested_rows_come_with_their_sets(cli, model):
    cli("suggest", "model", "new.csv", "-n", 6, "-o", "next.csv")
    cli("update", "model", "next.csv", "--label-column", "label_set", "-o", "model")
    assert held() == EXPECTED | {id_: set(one) for id_, one in zip(NEW.id, NEW.label) if one}


def test_an_audit_mends_one_label_and_keeps_the_others(cli, write):
    labels = list(TRAIN.label)
    labels[2] = labels[2][:1]
    labels[1] = [*labels[1], min(set(WORDS) - set(labels[1]))]
    TRAIN.assign(label=labels).to_parquet("t.parquet")
    fit(cli, "t.parquet")
    for _ in range(2):
        printed = cli("audit", "model", "-o", "audit.csv")
    assert "1 labels look missing" in printed
    cli("update", "model", "--relabel", "audit.csv", "-o", "model")
    assert held() == EXPECTED

    write("by-id.csv", "id,label\nt0-0,bill|late\nt0-1,[]\n")
    cli("update", "model", "--relabel", "by-id.csv", "-o", "model")
    assert held() == EXPECTED | {"t0-0": {"bill", "late"}, "t0-1": set()}
    assert "go together" in cli("audit", "model", "--pairs", "pairs.csv", fails=True)


def test_score_and_update_remember_the_separator(cli, model):
    wrong = joined(NEW).assign(label=["bill", *joined(NEW).label[1:]], text="<b> " + NEW.text)
    wrong.to_csv("wrong.csv", index=False)
    flags = ["--against", "model", "-o", "mistakes.csv", "--report", "page.html"]
    summary = cli("score", "model", "wrong.csv", *flags, "--json")
    assert summary["micro"]["recall"] == pytest.approx(100 * 6 / 7)
    assert summary["against"]["f1"]["value"] == 0
    assert read_table("mistakes.csv").missed.tolist() == ["bill (invoice)"]
    assert "<b>" not in Path("page.html").read_text()
    assert "hierarchical" in cli("score", "model", "wrong.csv", *flags)

    cli("update", "model", "test.csv", "-o", "model")
    assert held() == EXPECTED | dict(zip(NEW.id, map(set, NEW.label)))
