"""Synonyms, descriptions, notes and words, with a bag of words for an encoder."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.classifier.signals.catalog import FAMILIES
from fsgraph.classifier.space import Queries
from fsgraph.graphs.taxonomy import Node, Taxonomy

pytestmark = pytest.mark.usefixtures("embedded")

LETTERS = np.array(list("abcdefghijklmnopqrstuvwxyz"))
WORDS = np.array(["".join(one) for one in np.random.default_rng(0).choice(LETTERS, (180, 7))])
TOPICS = WORDS[:120].reshape(12, 10)  # each class has ten words
CODES = [f"{1 + number // 4}0.{number % 4}1" for number in range(12)]


def sentences(count, seed):
    rng = np.random.default_rng(seed)
    codes = np.arange(count) % 12
    texts = [
        " ".join([*rng.choice(TOPICS[code], 2), *rng.choice(WORDS[120:], 2)]) for code in codes
    ]
    return texts, [CODES[code] for code in codes]


def taxonomy(**texts_of):
    """Each keyword is a field of a node, with the function that gives it for a class's number."""
    nodes = [Node(f"{branch}0", f"branch {LETTERS[branch]}") for branch in (1, 2, 3)]
    for number, code in enumerate(CODES):
        texts = {field: of(number) for field, of in texts_of.items()}
        nodes.append(Node(code, TOPICS[number, 0], (code[:2],), **texts))
    return LabelGraph(Taxonomy(tuple(nodes)))


def synonyms(number):
    return tuple(TOPICS[number % 12, 1:])


def gloss(number):
    return ". ".join(" ".join(one).capitalize() for one in TOPICS[number % 12, 1:].reshape(3, 3))


def fitted(graph, examples=0):
    return GraphClassifier(graph, classes="leaves", encoder="words").fit(*sentences(examples, 1))


def accuracy(classifier):
    return 100 * classifier.score(*sentences(240, 2))


SOURCES = {
    "synonyms": {"synonyms": synonyms},
    "description": {"gloss": gloss},
    "notes": {"notes": lambda number: (gloss(number),)},
    "referrals": {
        "exclusions": lambda n: [f"{one}, see {CODES[n - 1]}" for one in synonyms(n - 1)]
    },
}


@pytest.mark.parametrize("source", SOURCES)
def test_each_kind_of_text_teaches_with_no_example(source):
    classifier = fitted(taxonomy(**SOURCES[source]))
    assert accuracy(classifier) > max(80, accuracy(fitted(taxonomy())) + 40)
    assert classifier.counts_.sum() == 0
    assert classifier.estimated_accuracy_ is None
    assert "calibrated on" in " ".join(classifier.summary().split())


def test_texts_are_not_examples():
    uneven = taxonomy(synonyms=lambda number: synonyms(number)[: 9 if number < 3 else 1])
    with_texts, without = fitted(uneven, 60), fitted(taxonomy(), 60)
    assert with_texts.counts_.tolist() == without.counts_.tolist()
    assert with_texts.report_["held_out"] == without.report_["held_out"] == 60
    assert np.allclose(with_texts.model_.ensemble.frequencies, 1 / 12)


def test_texts_under_the_wrong_classes_are_left_out():
    moved = taxonomy(synonyms=lambda number: synonyms(number + 5), gloss=lambda n: gloss(n + 5))
    classifier = fitted(moved, 96)
    assert classifier.report_["texts"] == "ignored"
    assert accuracy(classifier) >= accuracy(fitted(taxonomy(), 96)) - 1


@pytest.mark.parametrize(
    "spoilt",
    [
        {"synonyms": lambda number: (*synonyms(number), *WORDS[120:])},
        {"synonyms": synonyms, "gloss": lambda _: " ".join(WORDS[120:]) + "."},
    ],
)
def test_what_every_class_says_changes_nothing(spoilt):
    texts, _ = sentences(24, 2)
    clean = fitted(taxonomy(synonyms=synonyms)).predict_proba(texts)
    assert np.allclose(fitted(taxonomy(**spoilt)).predict_proba(texts), clean, atol=1e-5)


def test_a_common_opening_changes_nothing():
    opening = "This class comprises " + " ".join(WORDS[120:128])
    texts, _ = sentences(24, 2)
    clean = fitted(taxonomy(gloss=gloss)).predict_proba(texts)
    wordy = fitted(taxonomy(gloss=lambda number: f"{opening} {gloss(number)}"))
    assert np.allclose(wordy.predict_proba(texts), clean, atol=1e-5)


@pytest.mark.parametrize("citation", ["", f" ({CODES[7]})", " (20)"])
def test_an_exclusion_speaks_against_its_holder(citation):
    thing = f"{TOPICS[0, 0]} {WORDS[170]} {WORDS[171]}"
    plain = taxonomy(synonyms=synonyms)
    noted = taxonomy(
        synonyms=synonyms, exclusions=lambda number: [thing + citation] * (number == 0)
    )
    before, after = (fitted(graph).predict_proba([thing])[0] for graph in (plain, noted))
    assert before.argmax() == 0
    assert after[0] / (1 - after[0]) < before[0] / (1 - before[0]) / 3
    if citation:
        assert after[4:8].sum() > 5 * before[4:8].sum()


def test_the_nodes_below_a_class_speak_for_it():
    classifier = GraphClassifier(
        taxonomy(synonyms=synonyms), classes=["10", "20", "30"], encoder="w"
    )
    texts, labels = sentences(120, 2)
    assert classifier.fit([], []).score(texts, [label[:2] for label in labels]) > 0.85


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (["soil erosion", "school meals", "bus lanes"], "{} Then came Soil-Erosion, at last."),
        (["эрозия почвы", "школьные обеды", "автобусы"], "{} Потом об эрозии почвы."),
        (["土壌侵食", "学校給食", "バス路線"], "{} 最後に土壌侵食について話した。"),
    ],
)
def test_a_name_is_found_at_the_end_of_a_long_text_in_any_script(names, text):
    classifier = GraphClassifier(classes=names, encoder="words").fit([], [])
    report = [text.format(" ".join(WORDS[:3].tolist() * 300))]
    as_text = np.log(classifier.predict_proba(report)[0])
    as_vector = np.log(classifier.predict_proba(classifier.model_.encoder.embed(report))[0])
    gains = dict(zip(classifier.classes_, as_text - as_vector))
    assert gains[names[0]] > max(gains[names[1]], gains[names[2]]) + np.log(1.5)


def test_pieces_of_words_tell_apart_what_the_encoder_cannot():
    rng = np.random.default_rng(0)
    labels = np.arange(120) % 4
    texts = [WORDS[label] + "".join(rng.choice(LETTERS, 5)) for label in labels]
    classifier = GraphClassifier(encoder="words").fit(texts[:80], labels[:80])
    assert classifier.score(texts[80:], labels[80:]) == 1
    assert classifier.score(classifier.model_.encoder.embed(texts[80:]), labels[80:]) < 0.6
    assert classifier.report_["words_gain"]["mean"] > 40
    assert classifier.score_report(texts[80:], labels[80:]).mistakes.empty


@pytest.fixture
def with_everything():
    graph = taxonomy(
        synonyms=synonyms, gloss=gloss, exclusions=lambda number: [WORDS[120 + number]]
    )
    texts, labels = sentences(240, 1)
    texts = [f"{text} {WORDS[170 + int(label[0])]}" for text, label in zip(texts, labels)]
    coarse = [*[label[:2] for label in labels[:-10]], *[None] * 10]
    label_text = {code: np.eye(3)[number // 4] for number, code in enumerate(CODES)}
    classifier = GraphClassifier(graph, classes="leaves", encoder="words", label_text=label_text)
    return classifier.fit(texts, [*labels[:36], *[None] * 204], coarse=coarse)


@pytest.mark.parametrize("name", [family.name for family in FAMILIES])
def test_a_family_gives_the_signals_that_it_declares(with_everything, name):
    points = with_everything.model_.points
    (family,) = [one.tuned(points) for one in FAMILIES if one.name == name]
    texts = [*sentences(5, 2)[0], "?", "x"]
    queries = Queries(with_everything.model_.encoder.embed(texts), points, slice(7), texts)
    values = family.fit(points)(queries)

    assert set(values) == {signal.name for signal in family.signals(points)} != set()
    for value in values.values():
        assert value.shape in [(7, 12), (12,)]
        assert value.dtype == points.z.dtype
        assert np.isfinite(value).all()


def test_a_stored_model_answers_and_explains_as_before(with_everything, embedded, tmp_path):
    with_everything.save(tmp_path / "model")
    texts, _ = sentences(12, 2)
    vectors = with_everything.model_.encoder.embed(texts)
    steps = ["chance", "names", "examples", "texts", "coarse", "words", "graph"]
    for copy in (
        GraphClassifier.load(tmp_path / "model"),
        pickle.loads(pickle.dumps(with_everything)),
    ):
        for inputs in (texts, vectors):
            probabilities = with_everything.predict_proba(inputs)
            why = copy.explain(inputs)
            assert np.allclose(copy.predict_proba(inputs), probabilities, atol=1e-5)
            assert np.allclose(why[steps].sum(axis=1), probabilities.max(1), atol=1e-5)
            assert why.texts.any() and why.coarse.any()
            assert why.words.any() == (inputs is texts)


def test_an_update_embeds_only_the_texts_that_are_new(with_everything, embedded):
    nodes = with_everything.graph.taxonomy.nodes
    changed = replace(nodes[3], synonyms=("novelty", *nodes[3].synonyms[1:]))
    embedded.clear()
    with_everything.update(graph=LabelGraph(Taxonomy((*nodes[:3], changed, *nodes[4:]))))
    assert embedded == ["novelty"]
    assert with_everything.predict(["novelty"]) == [CODES[0]]
    assert nodes[3].synonyms[0] not in with_everything.model_.corpus.contents


def test_a_few_examples_that_come_as_vectors_do_not_end_the_use_of_words(with_everything):
    texts, labels = sentences(6, 3)
    with_everything.update(with_everything.model_.encoder.embed(texts), labels)
    assert with_everything.report_["words"] == "used"
    assert len(with_everything.audit()) < 10


@pytest.mark.parametrize("count", [1, 5])
def test_the_first_examples_do_not_make_their_class_win_everything(catalogue, count):
    names = catalogue.name_vectors
    classifier = GraphClassifier(catalogue.graph, classes="leaves", name_vectors=names)
    commonest = pd.Series(catalogue.train.labels).mode()[0]
    rows = catalogue.train[catalogue.train.labels == commonest][:count]
    frequencies = classifier.fit(rows.features, rows.labels).model_.ensemble.frequencies
    assert frequencies.max() < (1.1 if count == 1 else 5) * frequencies.min()
