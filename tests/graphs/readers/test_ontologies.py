import io
import json
import socket

import networkx as nx
import obonet
import pytest

from fsgraph import LabelGraph

TERMS = r"""ontology: tools

[Term]
id: T:1
name: tool

[Term]
id: T:2
name: saw\, 12\" blade
alt_id: T:20
def: "It \"cuts\".\nWood\Wmostly." [book:1]
synonym: "Säge" EXACT []
synonym: "Drill" RELATED []
synonym: "cutter" RELATED []
is_a: T:1 ! tool

[Term]
id: T:3
name: drill
synonym: "cutter" EXACT []
is_a: T:1 {source="x"}
relationship: part_of T:2
"""
EDGES = (("T:1", "T:2"), ("T:1", "T:3"))


def test_escapes_are_undone(write):
    saw = LabelGraph.read(write("t.obo", TERMS)).taxonomy.nodes[1]
    assert (saw.name, saw.gloss) == ('saw, 12" blade', 'It "cuts".\nWood mostly.')


def test_a_name_comes_before_an_exact_synonym_and_that_before_a_loose_one(write):
    graph = LabelGraph.read(write("t.obo", TERMS))
    assert graph.index(["Säge", "T:20", "Drill", "cutter"]) == [1, 1, 2, 2]


@pytest.mark.parametrize(
    "text",
    [
        TERMS.replace("\n\n", "\n"),
        TERMS.replace("name: drill\n", "name: drill\n\n"),
        TERMS.removeprefix("ontology: tools\n"),
        TERMS.replace("is_a: T:1 {", "\n[Term]\nid: T:3\nis_a: T:1 {"),
    ],
)
def test_the_layout_of_the_stanzas_changes_nothing(write, text, caplog):
    assert LabelGraph.read(write("t.txt", text)).edges == EDGES
    assert caplog.text == ""


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        ("id: T:4\nis_a:", "T:4 has an empty is_a"),
        ("id: T:3\nname: awl", "means both 'drill' and 'awl'"),
        ("name: awl", "no id: awl"),
    ],
)
def test_a_bad_term_is_named(write, added, cause):
    with pytest.raises(ValueError, match=cause):
        LabelGraph.read(write("t.obo", f"{TERMS}\n[Term]\n{added}\n"))


def test_the_graph_of_obonet_is_read_as_its_file(write):
    upward = obonet.read_obo(io.StringIO(TERMS))
    stored = write("t.json", json.dumps(nx.node_link_data(upward, edges="edges")))
    of_file = LabelGraph.read(write("t.obo", TERMS)).taxonomy.nodes
    assert LabelGraph.from_networkx(upward).taxonomy.nodes == of_file
    assert LabelGraph.from_networkx(nx.DiGraph(upward)).edges == EDGES
    assert LabelGraph.read(stored).edges == EDGES
    assert LabelGraph.from_networkx(upward.subgraph(["T:1", "T:3"]).reverse()).edges == EDGES[1:]


@pytest.mark.parametrize(
    ("edges", "warning"),
    [([], "has no edges"), ([(tool, "tool") for tool in "abc"], "3 roots above 1 leaves")],
)
def test_a_digraph_that_is_hardly_meant_draws_a_warning(edges, warning):
    digraph = nx.DiGraph(edges)
    digraph.add_node("tool")
    with pytest.warns(UserWarning, match=warning):
        LabelGraph.from_networkx(digraph)


def test_a_concept_answers_in_every_language(write):
    text = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
    <http://example.org/c1> s:prefLabel "outil"@fr, "tool"@en ; s:notation "T" .
    <http://example.org/c2> s:prefLabel "scie"@fr ; s:altLabel "tool", "saw" ;
        s:broader <http://example.org/c1> ."""
    graph = LabelGraph.read(write("t.ttl", text))
    assert graph.index(["tool", "outil", "T", "c1", "scie", "saw"]) == [0, 0, 0, 0, 1, 1]


def test_nothing_is_fetched(write, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    other = write("other.ttl", "<#secret> a <http://www.w3.org/2002/07/owl#Class> .")
    text = f"""@prefix owl: <http://www.w3.org/2002/07/owl#> .
    <#it> owl:imports <{other.as_uri()}>, <http://imports.invalid/more.ttl> .
    <#tool> a owl:Class ."""
    with pytest.warns(UserWarning, match="no edges"):
        taxonomy = LabelGraph.read(write("t.ttl", text)).taxonomy
    assert list(taxonomy.row) == ["#tool"]
    assert taxonomy.ignored == ("2 imports, which are not fetched",)
    assert attempts == []

    entity = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{other.as_uri()}">]><rdf:RDF>&e;</rdf:RDF>'
    with pytest.raises(ValueError, match="not fetched"):
        LabelGraph.read(write("t.owl", entity))
