import pandas as pd
import pytest

from fsgraph.graphs.senses import ranked_senses, senses_of
from fsgraph.graphs.wordnet import wordnet_nouns


def glosses(names, mapping=None):
    ranked = ranked_senses(names, mapping or {})
    return {name: wordnet_nouns().nodes[senses[0].row].gloss for name, senses in ranked.items()}


@pytest.mark.parametrize(
    ("name", "lemma"),
    [
        ("geese", "goose"),
        ("butterflies", "butterfly"),
        ("foxes", "fox"),
        ("wolves", "wolf"),
        ("firemen", "fireman"),
        ("Lawn_Mowers", "lawn mower"),
        ("lawnmower", "lawn mower"),
        ("sea-lion", "sea lion"),
        ("t_shirts", "T-shirt"),
        ("PickupTruck", "pickup truck"),
        ("maple_tree", "maple"),
        ("aquarium_fish", "fish"),
        ("bottle of wine", "bottle"),
        ("tench, Tinca tinca", "tench"),
        ("rock and roll", "rock and roll"),
    ],
)
def test_a_name_as_people_write_it(name, lemma):
    assert senses_of(name)[0].lemma == lemma


@pytest.mark.parametrize("name", ["", "()", "???", "12345678", "猫"])
def test_what_is_no_noun_has_no_sense(name):
    assert senses_of(name) == []


@pytest.mark.parametrize(
    ("names", "name", "words"),
    [
        ("bass trout pike salmon", "bass", "fishes"),
        ("Turkey China France Peru", "Turkey", "republic"),
        ("Turkey Goose Duck Swan", "Turkey", "bird"),
        ("glasses hat telescope", "glasses", "spectacles"),
        ("glasses plates bottles cups", "glasses", "drinking"),
        ("dog", "dog", "Canis"),
    ],
)
def test_the_list_decides(names, name, words):
    assert words in glosses(names.split())[name]


def test_the_order_of_the_list_does_not():
    names = ["crane", "mouse", "bat", "club", "seal", "ray", "tank"]
    assert glosses(names) == glosses(names[::-1])


def test_what_is_settled_stays_and_pulls_the_rest():
    chosen = glosses(["crane", "x", "heron.n.02"], {"x": "stork.n.01"})
    assert "bird" in chosen["crane"]
    assert chosen["x"].startswith("stork")


@pytest.mark.filterwarnings("ignore:WordNet has")
def test_the_command_writes_a_mapping_that_the_others_take(cli, write, tmp_path):
    names = write("names.txt", "\ufeffcranes\r\n\r\nherons \r\n-ducks\r\nxyzzy\r\n")
    mapping = tmp_path / "map.csv"
    assert "--suggest-mapping" in cli("graph", "wordnet", "--classes", names, fails=True)
    cli("graph", "wordnet", "--classes", names, "--suggest-mapping", mapping)

    table = pd.read_csv(mapping, keep_default_na=False)
    assert list(table) == ["label", "node", "gloss", "alternatives"]
    assert table.label.tolist() == ["cranes", "herons", "'-ducks", "xyzzy"]
    assert table.node.tolist() == ["n02012849", "n02008041", "n01846331", ""]
    assert "n03126707 crane: lifts" in table.alternatives[0]

    command = ["graph", "wordnet", "--classes", names, "--mapping", mapping]
    assert "on lines 5" in cli(*command, fails=True)
    table[:3].to_csv(mapping, index=False)
    assert cli(*command, "--keep-unknown", "--json")["roots"] == 2  # entity, and xyzzy


def test_the_mapping_never_replaces_the_names(cli, write):
    names = write("names.txt", "dog\n")
    command = ["graph", "wordnet", "--classes", names, "--suggest-mapping", names]
    assert "is an input" in cli(*command, fails=True)
    new = names.with_name("map.csv")
    assert "a list of names" in cli("graph", "wordnet", "--suggest-mapping", new, fails=True)
    assert names.read_text() == "dog\n"
