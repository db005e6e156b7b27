"""Corrections last, whatever table comes afterwards, and a row is known wherever it stands."""

import numpy as np
import pandas as pd
import pytest

from fsgraph import GraphClassifier

pytestmark = pytest.mark.filterwarnings("ignore:These rows were corrected", "ignore:These classes")
LETTERS = list("abcdefghijklmnopqrstuvwxyz")


def new_text(rng):
    return " ".join("".join(rng.choice(LETTERS, 5)) for _ in range(4))


def rows_of(classifier):
    examples = classifier.model_.corpus.examples
    return sorted(zip(examples.contents, examples.labels.tolist()))


class Desk:
    """A user who keeps a table, corrects the model, and has every earlier table still."""

    def __init__(self, seed, has_ids):
        self.rng = np.random.default_rng(seed)
        self.has_ids = has_ids
        self.made = 0
        self.table = self.new_rows(list("ABCDEF") * 4)
        self.tables = [self.table]
        self.classifier = GraphClassifier(encoder="bag/of-words", name_vectors={})
        self.classifier.fit(**self.arguments(self.table))

    def new_rows(self, labels):
        ids = [f"T{self.made + number}" for number in range(len(labels))]
        self.made += len(labels)
        return pd.DataFrame({"text": [new_text(self.rng) for _ in ids], "label": labels}, index=ids)

    def arguments(self, table):
        ids = table.index if self.has_ids else None
        return {"X": list(table.text), "y": list(table.label), "ids": ids}

    def hand_over(self, table):
        self.table = table
        self.tables.append(table)
        self.classifier.update(**self.arguments(table))

    def some(self, values):
        return self.rng.choice(sorted(set(values))).item()

    def id_in_model(self, row):
        examples = self.classifier.model_.corpus.examples
        return examples.ids[examples.contents == self.table.text[row]][0]

    def insert(self):
        place = self.rng.integers(len(self.table))
        new = self.new_rows([self.some(self.table.label)])
        self.hand_over(pd.concat([self.table[:place], new, self.table[place:]]))

    def edit(self):
        table = self.table.copy()
        table.loc[self.some(table.index[:-1]), "text"] = new_text(self.rng)
        self.hand_over(table)

    def relabel_in_the_table(self):
        table = self.table.copy()
        table.loc[self.some(table.index), "label"] = f"new{self.rng.integers(10**6)}"
        self.hand_over(table)

    def relabel(self):
        row = self.some(self.table.index)
        label = self.some(self.table.label)
        self.classifier.update(relabel={self.id_in_model(row): label})
        self.table = self.table.assign(label=self.table.label.mask(self.table.index == row, label))

    def remove_row(self):
        row = self.some(self.table.index)
        self.classifier.update(remove_ids=[self.id_in_model(row)])
        self.table = self.table.drop(row)

    def remove_class(self):
        label = self.some(self.table.label)
        self.classifier.update(remove=[label])
        self.table = self.table[self.table.label != label]

    def rename(self, new_label):
        self.classifier.update(rename=new_label)
        self.table = self.table.assign(label=[new_label.get(old, old) for old in self.table.label])

    def merge(self):
        old = self.some(self.table.label)
        self.rename({old: self.some(set(self.table.label) - {old})})

    def swap(self):
        first = self.some(self.table.label)
        second = self.some(set(self.table.label) - {first})
        self.rename({first: second, second: first})


EDITS = ["insert", "edit", "relabel", "relabel_in_the_table", "remove_row"] * 2
EDITS += ["remove_class", "merge", "swap"]


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_no_earlier_table_undoes_a_correction(embedded, tmp_path, seed, has_ids):
    desk = Desk(seed, has_ids)
    for edit in desk.rng.permutation(EDITS):
        getattr(desk, edit)()
        expected = sorted(zip(desk.table.text, desk.table.label))
        assert rows_of(desk.classifier) == expected, edit

        desk.classifier.save(tmp_path / "model")
        desk.classifier = GraphClassifier.load(tmp_path / "model")
        earlier = desk.tables[desk.rng.integers(len(desk.tables))]
        desk.classifier.update(**desk.arguments(earlier))
        assert rows_of(desk.classifier) == expected, edit

    for earlier in desk.tables:
        assert rows_of(desk.classifier.update(**desk.arguments(earlier))) == expected
    desk.classifier.save(tmp_path / "model")
    stored = (tmp_path / "model").read_bytes()
    gone = set(pd.concat(desk.tables).text) - set(desk.table.text)
    assert gone
    assert not any(text.encode() in stored for text in gone)


X = np.random.default_rng(0).normal(size=(12, 32))
LABELS = list("abc") * 4


def test_vectors_are_known_again_in_any_order_and_rounding():
    classifier = GraphClassifier().fit(X, LABELS).update(remove_ids=[0], relabel={1: "a"})
    with pytest.warns(UserWarning, match="corrected or removed earlier"):
        classifier.update(X[::-1].astype(np.float16), LABELS[::-1])
    assert classifier.counts_.tolist() == [4, 3, 4]
    assert classifier.changes_["corrections_kept"] == 2
    assert classifier.changes_["examples_already_held"] == 10


def test_restore_lets_a_table_overrule_the_corrections():
    classifier = GraphClassifier().fit(X, LABELS).update(remove_ids=[0], merge={"b": "c"})
    assert classifier.update(X, LABELS, restore=True).counts_.tolist() == [4, 4, 4]


def test_a_new_row_of_a_merged_class_joins_the_merger():
    classifier = GraphClassifier().fit(X, LABELS).update(merge={"b": "c"}).update(X[:1] + 1, ["b"])
    assert dict(zip(classifier.classes_, classifier.counts_)) == {"a": 4, "c": 9}
    assert classifier.score(X, LABELS) == classifier.score(X, list("acc") * 4)


def test_the_table_again_keeps_the_weights_and_adds_nothing_to_the_pool():
    labels = [*LABELS[:-1], None]
    classifier = GraphClassifier().fit(X, labels, sample_weight=np.linspace(0.5, 1, 12))
    before = classifier.model_.corpus
    after = classifier.update(X, labels).model_.corpus
    assert np.array_equal(after.examples.weights, before.examples.weights)
    assert len(after.of_kind("unlabelled")) == 1


def test_an_id_names_one_row():
    with pytest.raises(ValueError, match="name several: 'T1'"):
        GraphClassifier().fit(X, LABELS, ids=["T1"] * 6 + list("uvwxyz"))
    classifier = GraphClassifier().fit(X, LABELS, ids=range(12))
    with pytest.raises(ValueError, match="ids 3 already"):
        classifier.partial_fit(X[:1] + 1, ["a"], ids=[3])


@pytest.mark.parametrize("labels", ["aacc", "abca"])
def test_a_second_batch_whose_ids_start_again_replaces_nothing(labels):
    classifier = GraphClassifier().fit(X, LABELS, ids=range(12))
    with pytest.raises(ValueError, match="quite another input"):
        classifier.update(X[:4] + 1, list(labels), ids=range(4))


TEXTS = [f"{new_text(np.random.default_rng(seed))} from ann lee" for seed in range(12)]


def of_texts(**ids):
    return GraphClassifier(encoder="bag/of-words", name_vectors={}).fit(TEXTS, LABELS, **ids)


def test_a_small_batch_replaces_nothing(embedded):
    classifier = of_texts().update(["quite new", TEXTS[1], "new too"], ["a", "b", "c"])
    assert classifier.counts_.sum() == 14


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        ([*TEXTS[:-1], "[REDACTED]"], LABELS),
        ([*TEXTS[:-1], "a new row", TEXTS[-1].replace("ann lee", "a client")], [*LABELS, "c"]),
        ([TEXTS[-1].replace("ann", "A."), *TEXTS[-2::-1]], LABELS[::-1]),
    ],
    ids=["the last row", "behind a new row", "sorted"],
)
def test_an_edited_text_leaves_the_model_though_it_has_no_id(embedded, texts, labels):
    assert rows_of(of_texts().update(texts, labels)) == sorted(zip(texts, labels))


def test_every_text_can_be_redacted_at_once(embedded):
    redacted = [text.replace("ann lee", "someone") for text in TEXTS]
    classifier = of_texts(ids=range(12)).update(redacted, LABELS, ids=range(12))
    assert rows_of(classifier) == sorted(zip(redacted, LABELS))


@pytest.mark.parametrize("ids", [{"ids": range(12)}, {}])
def test_a_trifling_change_to_the_old_table_undoes_nothing(embedded, ids):
    classifier = of_texts(**ids).update(remove_ids=[0], relabel={1: "a"}, merge={"c": "b"})
    classifier.update([f"{text}." for text in TEXTS], [label.upper() for label in LABELS], **ids)
    distinct = classifier.model_.points.examples.counts
    assert dict(zip(classifier.classes_, distinct)) == {"a": 4, "b": 7}


def test_an_id_can_be_freed_for_another_row(embedded):
    classifier = of_texts(ids=range(12)).update(["quite new"], ["c"], ids=[0], remove_ids=[0])
    assert classifier.counts_.tolist() == [3, 4, 5]


def test_an_update_with_hard_rows_is_not_reported_as_a_fall():
    rng = np.random.default_rng(0)
    y = np.arange(3000) % 20
    x = 0.6 * rng.normal(size=(20, 32))[y] + rng.normal(size=(3000, 32))
    classifier = GraphClassifier().fit(x[:160], y[:160])
    estimate = classifier.estimated_accuracy_
    accuracy = classifier.score(x[1000:], y[1000:])

    hard = np.flatnonzero(classifier.predict(x[:1000]) != y[:1000])
    classifier.update(x[hard], y[hard])
    compared = classifier.changes_["accuracy"]
    assert classifier.score(x[1000:], y[1000:]) > accuracy
    assert classifier.estimated_accuracy_.mean < estimate.mean
    assert compared["gain"]["mean"] > compared["gain"]["ci95"]

    assert classifier.update(x[hard], y[hard]).changes_["accuracy"]["gain"]["mean"] == 0
