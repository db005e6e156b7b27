"""Random sequences of updates, beside plain bookkeeping of what they should leave."""

import numpy as np
import pandas as pd
import pytest

from fsgraph import GraphClassifier, LabelGraph

DIM = 12


class Books:
    """What a user would keep. Each edit gives the arguments of `update` that go with it."""

    def __init__(self, seed, has_names):
        self.rng = np.random.default_rng(seed)
        self.parent_of = {f"c{leaf}": f"f{leaf % 3}" for leaf in range(9)}
        self.classes = set(self.parent_of)
        self.places = {}
        self.has_names = has_names
        self.rows_made = 0
        self.rows = self.new_rows(60)

    def place(self, node):
        return self.places.setdefault(node, self.rng.normal(size=DIM))

    def graph(self):
        edges = [(parent, child) for child, parent in self.parent_of.items()]
        return LabelGraph.from_edges(edges + [("root", parent) for parent, _ in edges])

    def names(self):
        return {node: self.place(node) for node in self.graph().nodes} if self.has_names else None

    def some_classes(self, count):
        return self.rng.choice(sorted(self.classes), count, replace=False).tolist()

    def new_rows(self, count):
        labels = self.rng.choice(sorted(self.classes), count)
        x = [self.place(label) + self.rng.normal(size=DIM) for label in labels]
        ids = [f"row {self.rows_made + number}" for number in range(count)]
        self.rows_made += count
        return pd.DataFrame({"label": labels, "x": x}, index=ids)

    def add(self):
        new = self.new_rows(10)
        self.rows = pd.concat([self.rows, new])
        return {"X": np.stack(new.x), "y": new.label, "ids": new.index}

    def remove_examples(self):
        ids = self.rng.choice(self.rows.index, 5, replace=False)
        self.rows = self.rows.drop(ids)
        return {"remove_ids": ids}

    def relabel(self):
        id_ = self.rng.choice(self.rows.index)
        (self.rows.loc[id_, "label"],) = self.some_classes(1)
        return {"relabel": {id_: self.rows.label[id_]}}

    def remove_class(self):
        (label,) = self.some_classes(1)
        self.classes.remove(label)
        self.rows = self.rows[self.rows.label != label].copy()
        return {"remove": [label]}

    def merge(self):
        absorbed, kept = self.some_classes(2)
        self.classes.remove(absorbed)
        self.rows["label"] = self.rows.label.replace(absorbed, kept)
        return {"merge": {kept: [absorbed]}}

    def rename(self):
        (old,) = self.some_classes(1)
        new = f"{old} again"
        self.parent_of[new] = self.parent_of.pop(old)
        self.classes ^= {old, new}
        self.rows["label"] = self.rows.label.replace(old, new)
        return {"rename": {old: new}, "graph": self.graph(), "name_vectors": self.names()}

    def change_taxonomy(self):
        (moved,) = self.some_classes(1)
        added = f"new {len(self.parent_of)}"
        self.parent_of[moved] = self.parent_of[added] = f"f{self.rng.integers(5)}"
        self.classes.add(added)
        return {"graph": self.graph(), "classes": [added], "name_vectors": self.names()}

    def fitted(self, classes, class_prior):
        classifier = GraphClassifier(
            self.graph(), classes=classes, name_vectors=self.names(), class_prior=class_prior
        )
        return classifier.fit(np.stack(self.rows.x), self.rows.label, ids=self.rows.index)


EDITS = ["add", "remove_examples", "relabel", "remove_class", "merge", "rename", "change_taxonomy"]


@pytest.mark.parametrize("seed", range(4))
def test_after_any_updates_it_is_a_fresh_fit(seed, tmp_path):
    books = Books(seed, has_names=seed < 2)
    class_prior = "observed" if seed % 3 == 0 else "equal"
    classifier = books.fitted("leaves" if seed % 2 else sorted(books.classes), class_prior)
    for edit in books.rng.permutation(EDITS):
        classifier.update(**getattr(books, edit)())
        assert set(classifier.classes_) == books.classes, edit
        if books.rng.random() < 0.5:
            classifier.save(tmp_path / "model")
            classifier = GraphClassifier.load(tmp_path / "model")

    fresh = books.fitted(sorted(books.classes), class_prior)
    x = np.stack(books.new_rows(30).x)
    assert np.allclose(classifier.predict_proba(x), fresh.predict_proba(x), atol=1e-5)
    assert classifier.predict(x, reject=0.2).tolist() == fresh.predict(x, reject=0.2).tolist()
    assert classifier.estimated_accuracy_.mean == pytest.approx(fresh.estimated_accuracy_.mean)
    assert classifier.audit().example.tolist() == fresh.audit().example.tolist()
