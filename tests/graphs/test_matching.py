import pytest

from fsgraph import LabelGraph


def test_equal_names_under_different_parents_stay_apart(write):
    text = "Shoes > Accessories\nPhones > Accessories\nPhones > Smart Phones\n"
    graph = LabelGraph.read(write("t.txt", text))
    assert len(graph.nodes) == 5
    assert len(graph.roots) == 2
    with pytest.raises(ValueError, match=r"Shoes > Accessories\n.*Phones > Accessories"):
        graph.index(["Accessories"])

    rows = graph.index(["phones > accessories", "smart_phones", "Shoes"])
    found = [graph.nodes[row] for row in rows]
    assert found == ["Phones > Accessories", "Phones > Smart Phones", "Shoes"]

    mapping = write("m.csv", "label,node\nAccessories,Shoes > Accessories\n")
    mapped = graph.select(["Accessories"], mapping=mapping)
    assert mapped.nodes == ("Shoes", "Shoes > Accessories")


def test_a_folder_name_from_macos_matches_its_node():
    graph = LabelGraph.from_edges([("food", "caf\u00e9")])
    assert graph.index(["cafe\u0301"]) == [1]


def test_an_exact_match_wins_over_a_loose_one(write):
    # The nodes' ids are their paths, so these labels are found by name.
    with pytest.warns(UserWarning, match="different nodes"):
        graph = LabelGraph.read(write("t.txt", "r > Turkey\nr > turkey\n"))
    assert graph.index(["turkey", "Turkey"]) == [2, 1]


def test_ids_that_differ_only_in_case_stay_apart():
    graph = LabelGraph.from_edges([("r", "Turkey"), ("r", "turkey")])
    assert graph.index(["turkey", "Turkey"]) == [2, 1]


def test_an_unknown_label_is_refused_or_kept_alone(tree):
    with pytest.raises(ValueError, match=r"'c001' \(nearest: c01"):
        tree.select(["c00", "c001"])
    assert tree.select(["c00", "c001"], keep_unknown=True).roots == ("root", "[c001]")


def test_a_mapping_to_an_unknown_node_is_always_refused(tree):
    with pytest.raises(ValueError, match="not in the graph: 'nowhere'"):
        tree.select(["cat"], mapping={"cat": "nowhere"}, keep_unknown=True)


def test_a_word_with_several_senses_lists_their_glosses():
    with pytest.raises(ValueError, match="wading bird"):
        LabelGraph.wordnet(["crane"])


def test_a_sense_finds_the_node_of_its_id():
    assert LabelGraph.wordnet(["tench.n.01"]).nodes == LabelGraph.wordnet(["n01440764"]).nodes
