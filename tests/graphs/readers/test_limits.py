import json
import subprocess
import sys

import pytest

from fsgraph import LabelGraph

DEPTH = 5000
CHAINS = {
    "t.nwk": "(" * DEPTH + "x" + ")n" * DEPTH + ";",
    "t.txt": ">".join("x" * (DEPTH + 1)),
    "t.json": json.dumps([{"id": n, "parent": n - 1 if n else None} for n in range(DEPTH + 1)]),
    "t.obo": "[Term]\nid: 0\n" + "".join(f"[Term]\nid: {n + 1}\nis_a: {n}\n" for n in range(DEPTH)),
}


@pytest.mark.parametrize("name", CHAINS)
def test_a_deep_chain_needs_no_recursion(write, name):
    assert max(LabelGraph.read(write(name, CHAINS[name])).taxonomy.depths) == DEPTH


def laughs(first, line):
    return first + "".join(line.format(level, level - 1) for level in range(1, 40))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.yaml", laughs("a0: &a0 [x]\n", "a{0}: &a{0} {{l: *a{1}, r: *a{1}}}\n")),
        ("t.yaml", "[" * 500),
        ("t.json", '{"a":' * 100_000),
        ("t.owl", laughs('<!DOCTYPE r [<!ENTITY a0 "x">', '<!ENTITY a{0} "&a{1};&a{1};">') + "]>"),
    ],
    ids=["aliases", "deep YAML", "deep JSON", "entities"],
)
def test_a_small_file_that_means_a_huge_one_is_refused(write, name, text):
    with pytest.raises(ValueError, match="limit"):
        LabelGraph.read(write(name, text))


def test_a_yaml_branch_that_holds_itself_is_refused(write):
    with pytest.raises(ValueError, match="recursive"):
        LabelGraph.read(write("t.yaml", "a: &a {b: *a}"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "id,parent\n" + "".join(f"{n},\n" for n in range(9))),
        ("t.txt", " > ".join("abcdefghi")),
        ("t.json", json.dumps({"a": list("bcdefghi")})),
        ("t.json", json.dumps([{"id": n, "parent": None} for n in range(9)])),
        ("t.nwk", "(a,b,c,d,e,f,g,h);"),
    ],
)
def test_too_many_nodes_are_refused(write, monkeypatch, name, text):
    monkeypatch.setattr("fsgraph.graphs.assembly.MAX_NODES", 5)
    with pytest.raises(ValueError, match="past the limit of 5"):
        LabelGraph.read(write(name, text))


def test_paths_that_are_too_long_in_all_are_refused(write, monkeypatch):
    monkeypatch.setattr("fsgraph.graphs.assembly.MAX_PATH_CHARACTERS", 1000)
    with pytest.raises(ValueError, match="table of ids or of edges"):
        LabelGraph.read(write("t.txt", " > ".join(["step"] * 100)))


def test_repeated_keys_are_found_in_one_pass(write):
    # Counting each key against all the others would take this test many minutes.
    keys = "".join(f'"k{n}": [],' for n in range(200_000))
    with pytest.raises(ValueError, match="'k199999' stands twice"):
        LabelGraph.read(write("t.json", f'{{{keys} "k199999": []}}'))


def test_a_parser_is_imported_only_for_a_file_that_needs_it(write):
    program = (
        "import sys; from fsgraph import LabelGraph; LabelGraph.read(sys.argv[1]); "
        "print([name for name in ('rdflib', 'Bio', 'obonet', 'yaml') if name in sys.modules])"
    )
    command = [sys.executable, "-c", program, write("t.yaml", "a: [b]")]
    assert subprocess.check_output(command, text=True).strip() == "['yaml']"
