import json

import networkx as nx
import pytest

from fsgraph import LabelGraph

PATHS = {"NA", "NA > 007", "NA > null", "NA > null > Café, bar"}
SHAPES = {
    "paths.txt": ("# note\nNA > 007\nNA > null > Café, bar\n", {}),
    "numbered.txt": ("1 - NA\n2 - NA > 007\n3 - NA > null\n4 - NA > null > Café, bar\n", {}),
    "exported.txt": ('id,path\n1,NA\n2,NA > 007\n3,NA > null\n4,"NA > null > Café, bar"\n', {}),
    "ids.csv": ('id,parent,name\n1,,NA\n2,1,007\n3,1,null\n4,3,"Café, bar"\n', {}),
    "edges.csv": ('child,parent\n007,NA\nnull,NA\n"Café, bar",null\n', {}),
    "ranks.csv": (
        'a,b,c,photo\nNA,,007,1\nNA,null,"Café, bar",2\nNA,,007,3\n',
        {"columns": ["a..c"]},
    ),
    "pairs.tsv": ("007\tNA\nnull\tNA\nCafé, bar\tnull\n", {"direction": "child-parent"}),
    "nested.json": ('{"NA": ["007", {"null": ["Café, bar"]}]}', {}),
    "records.json": (
        '[{"id": 1, "name": "NA", "child_ids": [2, 3]}, {"id": 2, "name": "007"}, {"id": 3, "name": "null"},'
        ' {"id": 4, "name": "Café, bar", "parent": 3}]',
        {},
    ),
    "terms.obo": (
        "format-version: 1.2\nontology: x\n\n[Term]\nid: X:1\nname: NA\n\n[Term]\nid: X:2\nname: 007\nis_a: X:1\n\n"
        "[Term]\nid: X:3\nname: null\nis_a: X:1\nrelationship: part_of X:2\n\n"
        "[Term]\nid: X:4\nname: Café, bar\nis_a: X:3 ! null\n\n[Term]\nid: X:5\nname: old\nis_obsolete: true\n",
        {},
    ),
}
ANY_FILE = {
    "clean": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text + "\n\n",
}
TABLES = {
    "semicolons": lambda text: text.replace(",", ";").replace("é;", "é,"),
    "tabs": lambda text: text.replace(",", "\t").replace("é\t", "é,"),
    "title": lambda text: "Our taxonomy, 2nd edition\n\n" + text,
    "upper-case header": lambda text: (
        text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2]
    ),
    "spaces": lambda text: text.replace(",", ", ").replace("é, ", "é,"),
    "empty rows": lambda text: text.replace("\n", "\n,\n"),
}


def paths(graph):
    return {graph.taxonomy.path(row) for row in range(len(graph.nodes))}


@pytest.mark.parametrize(
    ("name", "change"),
    [
        (name, change)
        for name in SHAPES
        for change in [*ANY_FILE, *(TABLES if name.endswith(".csv") else [])]
    ],
)
def test_every_shape_and_variation_gives_the_same_graph(write, name, change):
    text, options = SHAPES[name]
    assert (
        paths(LabelGraph.read(write(name, (ANY_FILE | TABLES)[change](text)), **options)) == PATHS
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "parent,child\na,b\nb,c\nc,a\n", r"cycle.*lines 2, 3, 4"),
        ("t.csv", "id,parent\n1,\n2,9\n", r"never defined: '9' \(lines 3\)"),
        ("t.csv", "id,parent,name\n1,,cat\n1,,dog\n", "means both 'cat' and 'dog'"),
        ("t.csv", "parent,child\na,b,c\n", "Line 2 has more cells"),
        ("t.csv", 'parent,child\na,"b\nc,d\n', "Line 2.*quote"),
        ("t.csv", "kingdom,genus,species\na,b,c\na,b,d\n", "--columns"),
        ("t.txt", "1 0\n2 0\n", "parent-child.*roots: 2.*child-parent.*roots: 1"),
        ("t.txt", "a > > b\n", "Line 1 has an empty step"),
        ("t.txt", "\n\n", "empty"),
        ("t.txt", "a > é".encode("cp1252"), "UTF-8"),
        ("t.json", '{"a": [', "not valid JSON"),
        ("t.json", "[" * 100_000, "nested deeper"),
        ("t.json", '[{"id": "a", "child_ids": ["b"]}]', "never defined: b"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_with_its_cause(write, name, content, cause):
    with pytest.raises(ValueError, match=cause):
        LabelGraph.read(write(name, content))


def test_equal_names_under_different_parents_stay_apart(write):
    graph = LabelGraph.read(
        write("t.txt", "Shoes > Accessories\nPhones > Accessories\nPhones > Smart Phones\n")
    )
    assert (len(graph.nodes), len(graph.roots)) == (5, 2)
    with pytest.raises(ValueError, match=r"Shoes > Accessories\n.*Phones > Accessories"):
        graph.index(["Accessories"])
    found = graph.index(["phones > accessories", "smart_phones", "Shoes"])
    assert [graph.nodes[row] for row in found] == [
        "Phones > Accessories",
        "Phones > Smart Phones",
        "Shoes",
    ]
    mapped = graph.select(
        ["Accessories"], mapping=write("m.csv", "label,node\nAccessories,Shoes > Accessories\n")
    )
    assert mapped.nodes == ("Shoes", "Shoes > Accessories")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("parent,child\nAnimals,Birds\nbirds,Owls\n", "'Birds' and 'birds'"),
        ("My list\na > b\n", "no relatives: 'My list'"),
    ],
)
def test_a_likely_slip_is_kept_and_named(write, text, said):
    with pytest.warns(UserWarning, match=said):
        LabelGraph.read(write("t.txt", text))


def test_quotes_and_numbers_in_a_path_are_part_of_its_names(write):
    assert 'Pipes > 3/4"' in paths(LabelGraph.read(write("t.txt", '1 - Pipes\n2 - Pipes > 3/4"\n')))
    assert "1,000 pieces > Maps" in paths(
        LabelGraph.read(write("t.txt", "Toys > Cars\n1,000 pieces > Maps\n"))
    )


def test_a_folder_name_from_macos_matches_its_node():
    assert LabelGraph.from_edges([("food", "caf\u00e9")]).index(["cafe\u0301"]) == [1]


def test_an_exact_match_wins_over_a_loose_one():
    assert LabelGraph.from_edges([("r", "Turkey"), ("r", "turkey")]).index(
        ["turkey", "Turkey"]
    ) == [2, 1]


def test_an_unknown_label_is_refused_or_kept_alone(tree):
    with pytest.raises(ValueError, match=r"'c001' \(nearest: c01"):
        tree.select(["c00", "c001"])
    assert len(tree.select(["c00", "c001"], keep_unknown=True).roots) == 2


def test_a_word_with_several_senses_lists_their_glosses():
    with pytest.raises(ValueError, match="wading bird"):
        LabelGraph.wordnet(["crane"])
    assert LabelGraph.wordnet(["tench.n.01"]).nodes == LabelGraph.wordnet(["n01440764"]).nodes


def test_a_chain_5000_deep(write, cli, tmp_path):
    chain = write("t.csv", "parent,child\n" + "".join(f"{i},{i + 1}\n" for i in range(5000)))
    assert cli("graph", chain, "--json", "--plot", tmp_path / "chain.png")["depth"] == 5000
    assert len(LabelGraph.read(chain).select(["5000"]).nodes) == 5001


def test_networkx_and_its_json_keep_several_parents(write):
    graph = LabelGraph.from_edges([("pet", "dog"), ("canine", "dog"), ("", "rock")])
    stored = write("g.json", json.dumps(nx.node_link_data(graph.to_networkx(), edges="edges")))
    for copy in (LabelGraph.from_networkx(graph.to_networkx()), LabelGraph.read(stored)):
        assert (copy.nodes, set(copy.edges), copy.roots) == (
            graph.nodes,
            set(graph.edges),
            graph.roots,
        )
