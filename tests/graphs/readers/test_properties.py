"""Random graphs read back as themselves, and mangled files give a graph or an InputError."""

import csv
import io
import json
import random
from contextlib import suppress

import networkx as nx
import pytest
import rdflib
import yaml

from fsgraph import LabelGraph
from fsgraph.basics.errors import InputError
from fsgraph.graphs.readers.recognise import SHAPES

pytestmark = pytest.mark.filterwarnings("ignore")
WORDS = ["NA", "null", "007", "no", "Café, bar", "it's", '5" nail', "a/b", "犬", "x (y)", "Oak"]


def random_graph(rng, is_tree):
    """Nodes are numbered parents first, and have awkward names. The root has four children."""
    graph = nx.DiGraph()
    names = WORDS + [f"kind {letter}" for letter in "abcdefghijkl"[: rng.randrange(12)]]
    rng.shuffle(names)
    for node, name in enumerate(names):
        graph.add_node(node, name=name)
        if 0 < node <= 4:
            graph.add_edge(0, node)
        elif node:
            count = 1 if is_tree else rng.choice([1, 1, 2])
            graph.add_edges_from((parent, node) for parent in rng.sample(range(1, node), count))
    return graph


def name(graph, node):
    return graph.nodes[node]["name"]


def named_edges(graph):
    return [(name(graph, parent), name(graph, child)) for parent, child in graph.edges]


def path(graph, node):
    return [name(graph, step) for step in nx.shortest_path(graph, 0, node)]


def table(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_ids(graph):
    rows = [(n, parent, name(graph, n)) for n in graph for parent in graph.pred[n] or [""]]
    return table([("id", "parent", "name"), *rows], "\t")


def as_children(graph):
    inner = [node for node in graph if graph[node]]
    return table([[name(graph, n) for n in (node, *graph[node])] for node in inner], "\t")


def as_ranks(graph):
    return table([[f"r{rank}" for rank in range(30)], *(path(graph, node) for node in graph)])


def as_outline(graph):
    nodes = nx.dfs_preorder_nodes(graph, 0)
    return "".join(f"{'  ' * (len(path(graph, n)) - 1)}{name(graph, n)}\n" for n in nodes)


def as_codes(graph, dot=""):
    codes = {0: "1"}
    for parent in graph:
        for number, child in enumerate(graph[parent], 1):
            codes[child] = f"{codes[parent]}.{number}" if dot else f"{codes[parent]}{number:02}"
    return table([("code", "title"), *((codes[n], name(graph, n)) for n in graph)], ";")


def as_staircase(graph):
    rows = [[""] * 30 + [name(graph, node)] for node in nx.dfs_preorder_nodes(graph, 0)]
    for row, node in zip(rows, nx.dfs_preorder_nodes(graph, 0)):
        row[len(path(graph, node)) - 1] = node
    return table(rows)


def as_ancestors(graph):
    return json.dumps({name(graph, node): path(graph, node)[-2::-1] for node in graph})


def nested_names(graph, node=0):
    return {name(graph, node): [nested_names(graph, child) for child in graph[node]]}


def nested_records(graph, node=0):
    return {"label": name(graph, node), "sub": [nested_records(graph, n) for n in graph[node]]}


def flat_records(graph):
    return [{"id": n, "name": name(graph, n), "parents": list(graph.pred[n])} for n in graph]


def as_newick(graph, node=0):
    inside = ",".join(as_newick(graph, child) for child in graph[node])
    quoted = name(graph, node).replace("'", "''")
    return (f"({inside})" if inside else "") + f"'{quoted}':1.5" + (";" if node == 0 else "")


def as_obo(graph):
    stanzas = []
    for node in graph:
        links = "".join(f"is_a: X:{parent}\n" for parent in graph.pred[node])
        stanzas.append(f"[Term]\nid: X:{node}\nname: {name(graph, node)}\n{links}")
    return "\n".join(stanzas)


def as_rdf(graph, label, upward, syntax):
    statements = rdflib.Graph()
    example = rdflib.Namespace("http://example.org/n")
    for node in graph:
        statements.add((example[str(node)], label, rdflib.Literal(name(graph, node))))
    for parent, child in graph.edges:
        statements.add((example[str(child)], upward, example[str(parent)]))
    return statements.serialize(format=syntax)


DAG_WRITERS = {
    "ids.tsv": as_ids,
    "edges.csv": lambda graph: table([("parent", "child"), *named_edges(graph)]),
    "pairs.csv": lambda graph: table(named_edges(graph)),
    "children.tsv": as_children,
    "records.json": lambda graph: json.dumps(flat_records(graph)),
    "records.yaml": lambda graph: yaml.safe_dump(flat_records(graph)),
    "node-link.json": lambda graph: json.dumps(nx.node_link_data(graph, edges="edges")),
    "adjacency.json": lambda graph: json.dumps(nx.adjacency_data(graph)),
    "graphml.graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
    "obo.obo": as_obo,
    "skos.ttl": lambda graph: as_rdf(graph, rdflib.SKOS.prefLabel, rdflib.SKOS.broader, "turtle"),
    "owl.owl": lambda graph: as_rdf(graph, rdflib.RDFS.label, rdflib.RDFS.subClassOf, "xml"),
}
TREE_WRITERS = {
    "paths.txt": lambda graph: "\n".join(" > ".join(path(graph, node)) for node in graph),
    "ranks.csv": as_ranks,
    "outline.txt": as_outline,
    "codes.csv": as_codes,
    "numbered.csv": lambda graph: as_codes(graph, "."),
    "staircase.csv": as_staircase,
    "ancestors.json": as_ancestors,
    "nested.json": lambda graph: json.dumps(nested_names(graph)),
    "nested.yaml": lambda graph: yaml.safe_dump(nested_names(graph)),
    "records.tree.json": lambda graph: json.dumps(nested_records(graph)),
    "newick.nwk": as_newick,
}
WRITERS = DAG_WRITERS | TREE_WRITERS
NETWORK_WRITERS = {
    "links.csv": lambda graph: nx.to_pandas_edgelist(graph).assign(weight=2).to_csv(index=False),
    "similarities.csv": lambda graph: nx.to_pandas_adjacency(graph).to_csv(),
}
ALL_WRITERS = WRITERS | NETWORK_WRITERS
OPTIONS = {"pairs.csv": {"direction": "parent-child"}, "ranks.csv": {"columns": ["r0..r29"]}}
ROUNDS = 25


def test_every_shape_with_edges_has_a_writer():
    written = {file.partition(".")[0] for file in ALL_WRITERS}
    assert written == {shape.option for shape in SHAPES} - {"names"}


@pytest.mark.parametrize("file", WRITERS)
def test_a_random_graph_reads_back_as_itself(write, file):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        graph = random_graph(rng, is_tree=file in TREE_WRITERS)
        stored = write(file, WRITERS[file](graph))
        named = file.partition(".")[0]
        for shape in [named] if named == "ancestors" else [None, named]:  # it is never sure
            read = LabelGraph.read(stored, shape=shape, **OPTIONS.get(file, {})).to_networkx()
            assert len(read) == len(graph)
            assert sorted(named_edges(read)) == sorted(named_edges(graph))


@pytest.mark.parametrize("file", NETWORK_WRITERS)
def test_a_random_network_reads_back_as_itself(write, file):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        graph = nx.relabel_nodes(random_graph(rng, is_tree=False), str)
        read = LabelGraph.read(write(file, NETWORK_WRITERS[file](graph)))
        assert set(map(frozenset, read.edges)) == set(map(frozenset, graph.edges))


PIECES = [
    *"\"'\\,;|\t\n >#:-.*&!()[]{}<\0",
    "null",
    "true",
    "[]",
    "{}",
    '""',
    "1",
    "parent",
    "\ufeff",
]


def mangled_text(rng, text):
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(text) + 1)
        end = rng.choice([start, start + 1, start + 8, start + 60, len(text)])
        piece = rng.choice([rng.choice(PIECES), "", text[rng.randrange(len(text) + 1) :][:40]])
        text = text[:start] + piece + text[end:]
    return text


def mangled_value(rng, value):
    """Still JSON, but with values of the wrong kind here and there."""
    if rng.random() < 0.04:
        return rng.choice(
            [None, True, 1, "", [], {}, [[]], [None], {"id": {}}, [value], {"a": value}]
        )
    if isinstance(value, dict):
        return {key: mangled_value(rng, inside) for key, inside in value.items()}
    if isinstance(value, list):
        return [mangled_value(rng, inside) for inside in value]
    return value


@pytest.mark.parametrize("file", ALL_WRITERS)
def test_a_mangled_file_gives_a_graph_or_an_input_error(write, file):
    rng = random.Random(0)
    graphs = 0
    for _ in range(4 * ROUNDS):
        text = ALL_WRITERS[file](random_graph(rng, is_tree=True))
        if file.endswith(".json") and rng.random() < 0.7:
            text = json.dumps(mangled_value(rng, json.loads(text)))
        else:
            text = mangled_text(rng, text)
        stored = write(file, text)
        for shape in (None, rng.choice(SHAPES).option):
            with suppress(InputError):
                read = LabelGraph.read(stored, shape=shape, **OPTIONS.get(file, {}))
                assert (
                    nx.is_directed_acyclic_graph(read.to_networkx()) == read.taxonomy.is_hierarchy
                )
                assert all(node.id and node.name for node in read.taxonomy.nodes)
                graphs += 1
    assert graphs > 0
