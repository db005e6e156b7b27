"""The same examples give the same model, from any format and from a DataFrame."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import torch

from fsgraph import FeatureSet, GraphClassifier, embed
from fsgraph.basics.errors import InputError
from fsgraph.basics.runtime import in_float32

pytestmark = pytest.mark.usefixtures("embedded", "in_a_folder")

SHOP = pd.DataFrame(
    [
        ("007", "Tent", "sleeps two", 11),
        ("008", "=Tarp", None, 11),
        ("a9", "Stove, small", 'burns "gas"', 12),
        ("b1", None, "boils water", 12),
        ("b2", "Rope", "60 m,\ndry", 20),
        ("b3", "Harness", "größe L", 20),
    ],
    columns=["SKU", "Title", "Description", "Category"],
)
INPUTS = ["Title", "Description"]
FLAGS = ["--text-column", "title", "description", "--label-column", "category"]
TEXTS = ["Tent sleeps two", "=Tarp", 'Stove, small burns "gas"', "boils water"]


@pytest.fixture
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_each_format(table):
    """As people save them. Gives the sources' names."""
    with_a_gap = table.astype(object).reindex([0, 1, -1, *table.index[2:]])
    Path("t.CSV").write_text("Stock in May\n\n" + with_a_gap.to_csv(index=False, sep=";"))
    table.rename(columns=str.upper).to_csv("t.tsv.gz", sep="\t", index=False)
    as_typed = {"options": {"strings_to_formulas": False}}
    with pd.ExcelWriter("t.xlsx", engine_kwargs=as_typed) as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="Notes")
        with_a_gap.to_excel(book, sheet_name="In stock", startrow=2, startcol=1, index=False)
        book.sheets["In stock"].write(0, 0, "Stock in May")
    table.reindex(with_a_gap.index).to_parquet("t.parquet", index=False)
    in_lists = table.assign(Category=[[label] for label in table.Category])
    in_lists.to_json("t.jsonl", orient="records", lines=True)
    return ["t.CSV", "t.tsv.gz", "t.xlsx:in stock", "t.parquet", "t.jsonl"]


def test_the_same_examples_in_each_format_give_the_same_model(cli):
    models = set()
    for source in write_each_format(SHOP):
        cli("fit", source, *FLAGS, "--id-column", "sku", "-o", "m")
        models.add(Path("m").read_bytes())
    assert len(models) == 1
    model = GraphClassifier.load("m")
    assert model.classes_.tolist() == ["11", "12", "20"]
    assert model.model_.corpus.examples.ids.tolist() == SHOP.SKU.tolist()


def test_each_format_is_taken_wherever_a_source_is(cli, write):
    write("tree.txt", "camp > 11\ncamp > 12\nclimb > 20\nclimb > 21\n")
    SHOP[:4].assign(Title="old").to_csv("old.csv")
    for source in write_each_format(SHOP):
        assert "6 examples of 3 classes" in cli("embed", source, *FLAGS, "-o", "f.npz")
        assert cli("graph", "tree.txt", "--classes", source, *FLAGS[3:], "--json")["nodes"] == 5
        fitted = cli("fit", "old.csv", *FLAGS, "--classes", source, "-o", "m", "--json")
        assert fitted["classes"] == 3
        assert "held-out" in cli("score", "m", source)
        assert cli("update", "m", source, "-o", "n", "--json")["examples"] >= 9


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.txt", "owl\n\nlabel\nSoups, stews\n"),
        ("c.csv", 'Label\nowl\nlabel\n"Soups, stews"\n'),
        ("c.jsonl", '{"label":"owl"}\n{"label":["label"]}\n{"label":"Soups, stews"}\n'),
    ],
)
def test_a_list_of_classes_needs_no_texts(cli, write, name, content):
    cli("fit", "--classes", write(name, content), "-o", "m")
    assert GraphClassifier.load("m").classes_.tolist() == ["Soups, stews", "label", "owl"]


def test_a_table_of_classes_is_not_read_as_lines(cli, write):
    table = write("c.csv", "code,name\n1,owl\n2,gull\n")
    assert "--label-column" in cli("fit", "--classes", table, "-o", "m", fails=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "\n__label__owl hoots\n__label__gull follows boats\n"),
        ("t.train", "__label__owl hoots\nfollows boats __label__gull\n"),
        ("t.csv", "label,text\n['owl'],hoots\n['gull'],follows boats\n"),
    ],
)
def test_fasttexts_lines_and_written_lists_are_read(cli, write, embedded, name, content):
    cli("fit", write(name, content), "-o", "m")
    assert GraphClassifier.load("m").classes_.tolist() == ["gull", "owl"]
    assert embedded[:2] == ["hoots", "follows boats"]


def test_several_labels_in_a_cell_need_their_separator(cli, write):
    table = write("t.csv", 'label,text\nowl,a\ngull,b\n"owl,gull",c\n')
    assert "--label-separator" in cli("fit", table, "-o", "m", fails=True)
    assert cli("fit", table, "--label-separator", ",", "-o", "m", "--json")["classes"] == 2


def test_a_table_with_no_labels_is_embedded_and_answered(cli, write):
    SHOP.to_csv("shop.csv", index=False)
    cli("fit", "shop.csv", *FLAGS, "-o", "m")
    write("new.csv", "text,note\nsmall tent,\n,\ngas stove,\n")
    assert "2 rows with no label" in cli("embed", "new.csv", "-o", "new.npz")

    direct = cli("predict", "m", "new.csv", "--json")
    stored = cli("predict", "m", "new.npz", "--json")
    assert [(one["id"], one["predictions"][0]["label"]) for one in stored] == [
        (one["id"], one["predictions"][0]["label"]) for one in (direct[0], direct[2])
    ]
    for command in (["fit", "-o", "n"], ["evaluate"], ["graph", "wordnet", "--classes"]):
        assert "has no labels" in cli(*command, "new.npz", fails=True)
    for command in (["fit", "-o", "n"], ["score", "m"], ["update", "-o", "n", "m"]):
        assert "has no labels" in cli(*command, "new.csv", fails=True)
    assert "No row has both a label and an input" in cli("score", "m", "new.npz", fails=True)


def test_a_feature_set_in_any_format_is_taken_by_every_command(cli, planted):
    data = planted[::2]
    X, y, split = data.features.numpy(), data.labels.tolist(), data.split.tolist()
    data.save("f.npz")
    pd.DataFrame({"embedding": list(X), "label": y, "split": split}).to_parquet("f.parquet")
    torch.save({"features": data.features, "labels": y, "split": split}, "f.pt")
    with h5py.File("f.h5", "w") as file:
        file.update({"features": X, "labels": y, "split": split})
    np.save("f.npy", X)
    pd.DataFrame({"label": y, "split": split}).to_csv("f_labels.csv")

    results = []
    for source in ("f.npz", "f.parquet", "f.pt", "f.h5", "f.npy"):
        evaluated = cli("evaluate", source, "--learner", "cosine", "--episodes", 5, "--json")
        fitted = cli("fit", source, "-o", "m", "--json")
        results.append([evaluated["baseline"], fitted, cli("predict", "m", source, "--json")])
    assert all(result == results[0] for result in results)

    planted[1::8].save("g.npz")
    cli("fit", "g.npz", "-o", "m")
    assert cli("score", "m", "f.h5", "--json") == cli("score", "m", "f.npz", "--json")
    assert cli("update", "m", "f.pt", "-o", "m", "--json")["examples"] == 1200
    assert "Wrote" in cli("train", "matching", "f.parquet", "--scale", "smoke", "-o", "run")
    assert "is a feature set already" in cli("embed", "f.h5", "-o", "g.npz", fails=True)


@pytest.fixture
def table():
    return SHOP.astype({"Category": str})


@pytest.fixture
def model(table):
    return GraphClassifier(encoder="words").fit(table[INPUTS], table.Category)


def test_a_dataframe_gives_the_model_that_its_file_gives(cli, table, model, embedded):
    table.to_csv("shop.csv", index=False)
    cli("fit", "shop.csv", *FLAGS, "--encoder", "words", "-o", "m")
    model.save("n")
    assert cli("predict", "n", "shop.csv", "--json") == cli("predict", "m", "shop.csv", "--json")

    expected = model.predict_proba(TEXTS)
    wider = table[["Description", "Category", "SKU", "Title"]].rename(columns=str.lower)[:4]
    for classifier in (model, GraphClassifier.load("m"), GraphClassifier.load("n")):
        assert np.array_equal(classifier.predict_proba(wider), expected)
        assert classifier.score(wider, wider.category) == 1


def test_more_rows_and_unlabelled_ones_are_read_from_the_same_columns(table, model, embedded):
    more = pd.DataFrame({"Description": [2.0, None], "Price": 9.5, "Title": ["Pegs", "Lamp"]})
    model.partial_fit(more, [["11"], ["30"]])
    assert {"Pegs 2", "Lamp"} <= set(embedded)
    model.update(more.assign(Title="Mat"), ["11", "30"])
    assert "Mat 2" in embedded
    model.fit(table[INPUTS], table.Category, unlabelled=more.assign(Title="Axe"))
    assert "Axe 2" in embedded


@pytest.mark.filterwarnings("ignore:1 rows have a missing label")
def test_blank_rows_of_a_dataframe_are_taken_as_those_of_a_file(table, model):
    with_a_gap = table.reindex([0, -1, 1, 2, 3, 4, 5])
    assert model.predict(with_a_gap)[:3].tolist() == ["11", None, "11"]
    assert model.predict(with_a_gap[INPUTS][1:2].astype(float)).tolist() == [None]
    again = GraphClassifier(encoder="words").fit(with_a_gap[INPUTS], with_a_gap.Category)
    assert np.array_equal(again.predict_proba(table), model.predict_proba(table))
    with pytest.raises(InputError, match="nothing in rows 1"):
        again.fit(with_a_gap[INPUTS], with_a_gap.Category.fillna("11"))


def test_a_dataframe_that_lacks_a_column_is_refused(table, model):
    for lacking in (table[["Title"]], table[["Title", "SKU"]]):
        with pytest.raises(InputError, match="needs the columns Title, Description"):
            model.predict(lacking)
    with pytest.raises(InputError, match="has no encoder"):
        GraphClassifier().fit(table[INPUTS], table.Category)


def test_the_labels_do_not_become_part_of_the_text(table, embedded):
    model = GraphClassifier(encoder="words", name_vectors={})
    whole = table.rename(columns={"Category": "label"})
    with pytest.raises(InputError, match="Pass only the columns to read"):
        model.fit(whole, whole.label)
    model.fit(whole.assign(text=list("abcdef")), whole.label)
    assert embedded == list("abcdef")
    with pytest.warns(UserWarning, match="'Category' of X holds the labels"):
        model.fit(table, table.Category)


def test_a_dataframe_of_numbers_stays_features(table, model):
    vectors = pd.DataFrame(model.model_.encoder.embed(TEXTS))
    assert np.array_equal(model.predict_proba(vectors), model.predict_proba(vectors.to_numpy()))


def test_a_dataframe_is_embedded_as_its_file_is(cli):
    SHOP.to_csv("shop.csv", index=False)
    cli("embed", "shop.csv", *FLAGS, "--id-column", "sku", "-o", "f.npz")
    stored = FeatureSet.load("f.npz")
    for source in (SHOP, SHOP.set_index("SKU"), "shop.csv"):
        data = embed(source, text_column=INPUTS, label_column="Category", id_column="SKU")
        assert torch.equal(data.features, stored.features)
        assert data.labels.tolist() == stored.labels.tolist()
        assert data.ids.tolist() == stored.ids.tolist()

    assert torch.equal(embed(SHOP[INPUTS]).features, stored.features)
    with pytest.raises(InputError, match="text_column"):
        embed(SHOP, label_column="Category")


def test_a_dataframe_of_images_gives_its_paths(encoder, toy_benchmark):
    files = sorted(toy_benchmark.glob("test/*/*"))[::40]
    photos = pd.DataFrame({"kind": [file.parent.name for file in files], "photo": files})
    with in_float32(True):  # as an answer is, on any processor
        data = embed(photos[["photo"]], encoder)
    model = GraphClassifier(encoder=encoder).fit(photos[["photo"]], photos.kind)
    assert np.array_equal(model.predict_proba(photos), model.predict_proba(data.features))


def test_fasttexts_labels_are_no_part_of_what_is_classified(cli, write, model, embedded):
    model.save("m")
    cli("predict", "m", write("t.txt", "__label__11 a small tent\n"))
    assert embedded[-1] == "a small tent"


@pytest.mark.parametrize("heading", ["Name", "class", "label"])
def test_the_heading_of_a_list_of_classes_is_no_class(cli, heading):
    SHOP.to_csv("t.csv", index=False)
    classes = pd.DataFrame({heading: ["11", "12", "20", "tents"]})
    classes.to_excel("classes.xlsx", index=False)
    cli("fit", "t.csv", *FLAGS, "--classes", "classes.xlsx", "-o", "m")
    model = GraphClassifier.load("m")
    assert model.classes_.tolist() == classes[heading].tolist()
    in_python = GraphClassifier(classes=classes, encoder=model.model_.encoder)
    in_python.fit(TEXTS, ["11", "11", "12", "12"])
    assert in_python.classes_.tolist() == classes[heading].tolist()
    assert in_python.predict_proba(["tent"], exclude="TENTS")[0, -1] == 0


def test_a_whole_frame_gives_its_ids_and_must_not_hold_its_test_rows(cli):
    SHOP.to_csv("t.csv", index=False)
    cli("fit", "t.csv", *FLAGS, "-o", "m")
    model = GraphClassifier.load("m")
    frame = pd.DataFrame({"id": list("abcd"), "text": TEXTS, "label": list("xxyy")})
    assert model.fit(frame, frame.label).model_.corpus.examples.ids.tolist() == list("abcd")
    with pytest.raises(InputError, match="some for testing"):
        model.fit(frame.assign(split=["train", "test"] * 2), frame.label)


def test_a_frame_is_a_mapping(write):
    tree = write("tree.txt", "camp > tent\ncamp > stove\n")
    mapping = pd.DataFrame({"Node": ["tent", "stove"], "Label": ["a", "b"]})
    model = GraphClassifier(tree, mapping=mapping).fit(np.eye(2), ["a", "b"])
    assert model.model_.classes.names == ["tent", "stove"]
