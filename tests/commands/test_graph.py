from pathlib import Path

from fsgraph.commands.graph import print_facts


def test_a_zero_is_printed_and_an_absent_fact_is_not(capsys):
    print_facts({"several_parents": 0, "classes": None, "ignored": [], "paths": ["a > b", "a > c"]})
    assert capsys.readouterr().out.splitlines() == [
        "several parents  0",
        "paths            a > b",
        "                 a > c",
    ]


def test_only_the_classes_of_a_source_and_their_ancestors_are_kept(cli, files, planted):
    planted[planted.labels < "c03"].save("three.npz")
    facts = cli("graph", "tree.csv", "--classes", "three.npz", "--plot", "tree.png", "--json")
    assert facts["classes"] == 3
    assert facts["nodes"] == 5  # with their family and the root
    assert Path("tree.png").read_bytes().startswith(b"\x89PNG")
