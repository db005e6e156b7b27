import tracemalloc

import numpy as np
import pytest

from fsgraph import GraphClassifier, LabelGraph

PETS = [("pet", "dog"), ("pet", "cat"), ("dog", "pug"), ("dog", "beagle")]
X = np.tile(np.eye(3), (3, 1)) + 0.1 * np.random.default_rng(0).normal(size=(9, 3))
LABELS = ["pug", "beagle", "cat"] * 3


@pytest.fixture
def pets():
    return GraphClassifier(LabelGraph.from_edges(PETS)).fit(X, LABELS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"remove": ["owl"]}, "no class 'owl' to remove"),
        ({"rename": {"owl": "cat"}}, "no class 'owl' to rename"),
        ({"remove_ids": [99]}, "no example with the id '99'"),
        ({"remove": "cat", "rename": {"cat": "puss"}}, "one or the other"),
        ({"rename": {"pug": "a"}, "merge": {"b": ["pug"]}}, "two new labels"),
        ({"rename": {"pug": None}}, "one new label"),
        ({"rename": ["pug", "dog"]}, "must be a dictionary"),
        ({"X": X[:1], "y": ["cat"], "remove": "cat"}, "removes or renames"),
        ({"X": X[:1], "y": ["owl"]}, "not in the graph"),
        ({"X": X[:1, :2], "y": ["cat"]}, "2 features"),
        ({"graph": LabelGraph.from_edges(PETS[:3])}, "lacks the classes 'beagle'"),
        ({"remove": ["pug", "beagle", "cat"]}, "class"),
    ],
)
def test_a_refused_update_changes_nothing(pets, arguments, cause):
    before = pets.predict_proba(X)
    parameters = pets.get_params()
    with pytest.raises(ValueError, match=cause):
        pets.update(**arguments)
    assert np.array_equal(pets.predict_proba(X), before)
    assert pets.get_params() == parameters


def test_a_class_that_the_new_taxonomy_lacks_can_be_kept(pets):
    with pytest.warns(UserWarning, match="lacks the classes 'beagle'"):
        pets.update(graph=LabelGraph.from_edges(PETS[:3]), keep_unknown=True)
    assert pets.predict(X).tolist() == LABELS


def test_a_class_that_loses_its_last_example_is_named(pets):
    with pytest.warns(UserWarning, match="now gone: 'cat'"):
        pets.update(remove_ids=[2, 5, 8])
    assert pets.changes_["classes_removed"] == ["cat"]


def test_two_classes_can_swap_their_labels(pets):
    pets.update(rename={"pug": "cat", "cat": "pug"})
    assert pets.predict(X[:3]).tolist() == ["cat", "beagle", "pug"]


def test_a_later_partial_fit_does_not_undo_an_update():
    pets = GraphClassifier(LabelGraph.from_edges(PETS), classes="leaves").fit(X, LABELS)
    pets.update(remove="pug", rename={"cat": "puss"}).partial_fit(X[2:3] + 0.1, ["puss"])
    assert dict(zip(pets.classes_, pets.counts_)) == {"beagle": 3, "puss": 4}


def test_numbers_stay_numbers():
    classifier = GraphClassifier().fit(X, [1, 2, 3] * 3).update(rename={"1": "10"}, remove="2")
    assert classifier.classes_.tolist() == [3, 10]
    with pytest.raises(ValueError, match="labels are numbers"):
        classifier.update(rename={3: "three"})


def test_nothing_is_embedded_twice(embedded, tmp_path):
    texts = ["it snores", "it howls", "it purrs"]
    classifier = GraphClassifier(LabelGraph.from_edges(PETS), encoder="bag/of-words")
    classifier.fit(texts, LABELS[:3], ids=["a", "b", "c"]).save(tmp_path / "model")
    embedded.clear()

    classifier = GraphClassifier.load(tmp_path / "model").update(
        [*texts, "it hoots"],
        ["pug", "pug", "cat", "owl"],
        ids=["a", "b", "c", "d"],
        classes=["beagle"],
        graph=LabelGraph.from_edges([*PETS, ("pet", "owl")]),
    )
    assert sorted(embedded) == ["it hoots", "owl"]
    assert dict(zip(classifier.classes_, classifier.counts_)) == {
        "beagle": 0,
        "cat": 1,
        "owl": 1,
        "pug": 2,
    }
    assert classifier.changes_["examples_relabelled"] == 1
    assert classifier.changes_["examples_already_held"] == 2


def test_an_update_holds_one_new_matrix_while_it_fits(monkeypatch):
    x = np.random.default_rng(0).standard_normal((1500, 512), np.float32)
    y = np.arange(len(x)) % 3
    classifier = GraphClassifier(name_vectors=dict(enumerate(x[:3]))).fit(x[3:], y[3:])

    def stop(*_):
        raise StopIteration(tracemalloc.get_traced_memory()[0])

    monkeypatch.setattr("fsgraph.classifier.maintenance.update.refit", stop)
    tracemalloc.start()
    try:
        with pytest.raises(StopIteration) as stopped:
            classifier.update(x[:3], y[:3], remove_ids=[0])
    finally:
        tracemalloc.stop()
    assert stopped.value.value < 1.5 * x.nbytes
