"""One class is one class, however it is written, and a label is never taken for another."""

import numpy as np
import pytest

from fsgraph import GraphClassifier, LabelGraph

pytestmark = pytest.mark.filterwarnings("ignore:Labels of one class")
X = np.tile(np.eye(3), (2, 1)) + 0.05 * np.random.default_rng(0).normal(size=(6, 3))
CODES = ["515112", "515120", "111"]


def named(edges, names):
    digraph = LabelGraph.from_edges(edges).to_networkx()
    for node, name in names.items():
        digraph.nodes[node]["name"] = name
    return LabelGraph.from_networkx(digraph)


@pytest.fixture(scope="module")
def graph():
    names = dict(zip([*CODES, "112"], ["Radio Stations", "Television", "Crops", "Animals"]))
    return named([("all", code) for code in names], names)


def counts(classifier):
    return dict(zip(classifier.classes_.tolist(), classifier.counts_.tolist()))


def test_a_code_and_a_name_are_one_class_everywhere(graph):
    classifier = GraphClassifier(graph, classes="leaves").fit(
        X, [*CODES, "radio stations", *CODES[1:]]
    )
    assert counts(classifier) == {"111": 2, "112": 0, "515112": 2, "515120": 2}
    assert classifier.score(X[:3], ["Radio Stations", "Television", "Crops"]) == 1

    classifier.partial_fit(X[:1] + 0.1, ["Radio Stations"])
    classifier.update(X[:1] + 0.2, ["Animals"], relabel={1: "crops"}, remove="Television")
    assert counts(classifier) == {"111": 3, "112": 1, "515112": 3}


def test_a_name_joins_a_class_that_is_an_integer(graph):
    classifier = GraphClassifier(graph).fit(X, [int(code) for code in CODES] * 2)
    classifier.update(X[:1] + 0.1, ["Crops"])
    assert counts(classifier) == {111: 3, 515112: 2, 515120: 2}


def test_a_listed_class_is_not_a_rival_of_its_examples(graph):
    classifier = GraphClassifier(graph, classes=["Crops", "112"]).fit(X, CODES * 2)
    assert counts(classifier) == {"111": 2, "112": 0, "515112": 2, "515120": 2}
    assert len(classifier.partial_fit(X[:1] + 0.1, ["111"]).classes_) == 4


def test_a_renaming_merges_into_a_class_of_that_node_or_else_renames(graph):
    classifier = GraphClassifier(graph).fit(X, CODES * 2)
    classifier.update(rename={"515120": "Radio Stations", "111": "Crops"})
    assert counts(classifier) == {"515112": 4, "Crops": 2}


def test_with_no_graph_case_spaces_and_unicode_form_do_not_count():
    labels = ["café", "Dog", "late parcel", "cafe\u0301", "dog ", "Late  parcel"]
    assert GraphClassifier().fit(X, labels).counts_.tolist() == [2, 2, 2]


def test_a_graph_that_was_selected_for_two_spellings_makes_one_class():
    labels = ["pug", "cat", "cat", "Pug", "cat", "cat"]
    selected = LabelGraph.from_edges([("pet", "pug"), ("pet", "cat")]).select(labels)
    assert sorted(GraphClassifier(selected).fit(X, labels).counts_) == [2, 4]


def test_labels_that_the_graph_or_the_mapping_keeps_apart_stay_apart():
    graph = LabelGraph.from_edges([("all", "Turkey"), ("all", "turkey"), ("all", "dog")])
    labels = ["Turkey", "turkey", "pug", "beagle", "pug", "beagle"]
    classifier = GraphClassifier(graph, mapping={"pug": "dog", "beagle": "dog"}).fit(X, labels)
    assert len(classifier.update(remove_ids=[2]).classes_) == 4


ZEROS = LabelGraph.from_edges(
    [
        ("01", "011"),
        ("01", "012"),
        ("1", "11"),
        ("1", "12"),
        ("11", "111"),
        ("1", "1.10"),
        ("1", "1.1"),
    ]
)


@pytest.mark.parametrize("labels", [["11", "12", "111"], [11, 12, 111], ["1.1", "12", "11"]])
def test_codes_that_lost_their_zeros_are_refused(labels):
    with pytest.raises(ValueError, match="for 01"):
        GraphClassifier(ZEROS, classes="leaves", keep_unknown=True).fit(X, labels * 2)


def test_later_codes_that_lost_their_zeros_are_refused_too():
    classifier = GraphClassifier(ZEROS).fit(X, ["011", "012", "111"] * 2)
    for use in (classifier.update, classifier.partial_fit, classifier.score):
        with pytest.raises(ValueError, match="11 for 011"):
            use(X[:1], ["11"])
    with pytest.raises(ValueError, match="11 for 011"):
        classifier.update(relabel={0: "11"})


def test_a_mapping_says_that_a_short_code_is_meant():
    classifier = GraphClassifier(ZEROS, mapping={"11": "11", "12": "012"}).fit(X, ["11", "12"] * 3)
    assert classifier.model_.classes.graph.class_nodes == {"11": "11", "12": "012"}


@pytest.mark.parametrize(
    "cell", ["refund,damage", "Damage; refund", "refund|damage", "['refund', 'damage']"]
)
def test_a_cell_with_several_labels_is_refused(cell):
    with pytest.raises(ValueError, match="hold several labels"):
        GraphClassifier().fit(X[:3], ["refund", "damage", cell])


def test_a_comma_in_a_name_is_no_list():
    assert len(GraphClassifier().fit(X[:3], ["Arts", "Arts, Crafts", "Toys"]).classes_) == 3


def test_a_whole_float_is_the_leaf_with_that_number():
    graph = LabelGraph.from_edges([("1", "7"), ("1", "8")])
    classifier = GraphClassifier(graph).fit(X, [7.0, 8.0] * 3)
    assert classifier.model_.classes.graph.class_nodes == {"7.0": "7", "8.0": "8"}
    with pytest.raises(ValueError, match=r"not in the graph: '1\.0'"):
        GraphClassifier(graph).fit(X, [7.0, 1.0] * 3)


def test_an_integer_class_that_is_listed_again_by_its_name_stays_one_class():
    digraph = LabelGraph.from_edges([(1, 7), (1, 8)]).to_networkx()
    digraph.nodes["7"]["name"] = "seven"
    classifier = GraphClassifier(LabelGraph.from_networkx(digraph)).fit(X, [7, 8] * 3)
    assert classifier.update(classes=["seven"]).classes_.tolist() == [7, 8]
