"""One taxonomy in every shape and spelling, and files that only look like one."""

import json

import pytest

from fsgraph import LabelGraph

TOOLS = ["tool", "tool > drill", "tool > saw", "tool > saw > jigsaw"]
SKOS = "http://www.w3.org/2004/02/skos/core#"
RDF_XML = (
    '<?xml version="1.0"?>\n<!DOCTYPE rdf:RDF [<!ENTITY x "http://example.org/">]>\n'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    'xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" '
    'xmlns:owl="http://www.w3.org/2002/07/owl#">{}</rdf:RDF>'
)


def owl_class(name, parent):
    restriction = "<rdfs:subClassOf><owl:Restriction/></rdfs:subClassOf>"
    link = f'<rdfs:subClassOf rdf:resource="{parent}"/>'
    return f'<owl:Class rdf:about="&x;{name}">{link}{restriction}</owl:Class>'


def nested(name, children, **more):
    def record(own, *inside):
        return {name: own, **more} | ({children: list(inside)} if inside else {})

    return record("tool", record("saw", record("jigsaw")), record("drill"))


def records(own, parent, name="name", root=None):
    rows = [(1, root, "tool"), (2, 1, "saw"), (3, 2, "jigsaw"), (4, 1, "drill")]
    return [dict(zip((own, parent, name), row)) for row in rows]


def table(header, root="", separator=","):
    rows = [header.split(","), ["1", root, "tool"]]
    rows += [["2", "1", "saw"], ["3", "2", "jigsaw"], ["4", "1", "drill"]]
    return "".join(separator.join(row) + "\n" for row in rows)


BY_SHAPE = {
    "table of ids": {
        "darwin.csv": table("taxonID,parentNameUsageID,scientificName"),
        "camel.tsv": table("ID,ParentID,Name (short; in English)", separator="\t"),
        "zero.csv": table("category_id,parent_category_id,title", root="0"),
        "null.csv": table("id,pid,label", root="NULL", separator=";"),
        "foreign.csv": table("Nummer,Parent,Name"),
        "floats.csv": "id,parent,name\n1,,tool\n2,1.0,saw\n3,2.0,jigsaw\n4,1.0,drill",
        "names.csv": "id,name,parent\n1,tool,\n2,saw,tool\n3,jigsaw,saw\n4,drill,tool",
        "unlisted.csv": "name,parent\nsaw,tool\njigsaw,saw\ndrill,tool",
        "codes.csv": "id,code,parent,name\n1,2,,tool\n2,21,2,saw\n3,4,21,jigsaw\n4,22,2,drill",
        "stem.csv": "id,code,parent_code,name\n1,4,,tool\n2,3,4,saw\n3,2,3,jigsaw\n4,1,4,drill",
        "commented.csv": "# columns: id, name, parent\n" + table("id,parent,name") + "# the end",
        "taken-out.csv": table("id,parent,name") + "# 5,1,awl",
        "hashes.csv": "id,parent,name\n#1,,tool\n#2,#1,saw\n#3,#2,jigsaw\n#4,#1,drill",
        "prefixed.tsv": table("col:ID,col:parentID,col:scientificName", separator="\t"),
        "unheard.csv": table("id,parent,Bezeichnung"),
        "described.csv": table("Code,Parent,Description"),
        "hashed.tsv": table("#id,parent,name", separator="\t"),
        "subtitled.csv": "Our tools (name, parent),,\n" + table("id,parent,name"),
        "own.csv": table("id,parent,name", root="1"),
        "total.csv": table("hscode,parent,name", root="TOTAL"),
        "superclass.csv": table("id,superclass,name"),
        "thesaurus.csv": table("id,broader,prefLabel").replace("Label", "Label,narrower"),
        "titled.csv": "Parent categories, by year\n" + table("id,parent,name"),
        "blank.tsv": "\tId\tParent\tName (1st, 2nd)\n\t1\t\ttool\n\t2\t1\tsaw\n\t3\t2\tjigsaw\n"
        "\t4\t1\tdrill",
    },
    "table of edges": {
        "both.csv": "child,child_id,parent,parent_id\nsaw,2,tool,1\njigsaw,3,saw,2\ndrill,4,tool,1",
        "thesaurus.csv": "narrower,broader\nsaw,tool\njigsaw,saw\ndrill,tool",
        "table.md": "| parent | child |\n|---|---|\n|tool|saw|\n|saw|jigsaw|\n|tool|drill|",
        "null.csv": "parent,child\nNULL,tool\ntool,saw\nsaw,jigsaw\ntool,drill\ndrill,-",
        "none.csv": "child,parent\ntool,None\nsaw,tool\njigsaw,saw\ndrill,tool",
        "esco.csv": "conceptUri,conceptLabel,broaderUri,broaderLabel\n"
        "u:2,saw,u:1,tool\nu:3,jigsaw,u:2,saw\nu:4,drill,u:1,tool",
        "typed.csv": "parent,child,relation\ntool,saw,narrower\nsaw,jigsaw,narrower\n"
        "tool,drill,narrower\nsaw,drill,skos:related",
        "ids.csv": "parent_id,child_id\ntool,saw\nsaw,jigsaw\ntool,drill",
        "edges.json": [
            {"parent": parent, "child": child}
            for parent, child in [("tool", "saw"), ("saw", "jigsaw"), ("tool", "drill")]
        ],
    },
    "parents and their children": {
        "tabs.taxonomy": "tool\tsaw\tdrill\nsaw\tjigsaw",
        "headed.tsv": "parent\tchildren\ntool\tsaw\tdrill\nsaw\tjigsaw",
        "padded.csv": "tool,saw,drill\nsaw,jigsaw,",
        "spaces.txt": "tool saw drill\nsaw jigsaw",
        "colons.txt": "tool: saw, drill\nsaw: jigsaw",
    },
    "outline": {
        "spaces.txt": "# all\ntool\n    saw\n        jigsaw\n    drill",
        "tabs.txt": "tool\n\tsaw\n\t\tjigsaw\n\tdrill",
        "dashes.txt": "tool\n--saw\n----jigsaw\n--drill",
        "careless.txt": "tool\n- saw\n-- jigsaw\n-drill",
        "stars.txt": "* tool\n** saw\n*** jigsaw\n** drill",
        "quotes.txt": "tool\n> saw\n> > jigsaw\n> drill",
        "bullets.md": "- tool\n  - saw\n    - jigsaw\n  - drill",
        "headings.md": "# tool\n## saw\n- jigsaw\n## drill",
        "tree.txt": "tool\n├── saw\n│   └── jigsaw\n└── drill",
        "ascii.txt": "tool\n|-- saw\n|   `-- jigsaw\n`-- drill",
        "headed.csv": "Level 1,Level 2,Level 3\ntool,,\n,saw,\n,,jigsaw\n,drill,",
        "cells.csv": "tool,,\n,saw,\n,,jigsaw\n,drill,",
    },
    "path lines": {
        "column.csv": "sku,Category path,note\nk1,tool > saw > jigsaw,\nk2,tool > drill,new",
        "products.csv": "id,category\n1,tool>saw>jigsaw\n2,tool>drill\n3,tool>drill",
        "commented.txt": "# Format: id, path\n1 - tool > saw > jigsaw\n2 - tool > drill",
        "numbers.txt": "1 tool > saw\n2 tool > saw > jigsaw\n3 tool > drill",
        "titled.txt": "Ours\nt : tool\nt-1 : tool > saw > jigsaw\nt-2 : tool > drill",
        "of-ids.csv": "id,name,path\n1,tool,1\n2,saw,1/2\n3,jigsaw,1/2/3\n4,drill,1/4",
        "lone.csv": "path\ntool > saw > jigsaw\ntool > drill",
        "bare.csv": "k1,tool > saw > jigsaw\nk2,tool > drill",
        "after.tsv": "tool > saw > jigsaw\t17\ntool > drill\t18",
        "steps.csv": "7,tool,,\n32,tool,saw,\n2,tool,saw,jigsaw\n40,tool,drill,",
        "slashes.txt": "/tool/saw/jigsaw\n/tool/drill",
        "bars.txt": "tool\ntool|saw\ntool|saw|jigsaw\ntool|drill",
        "arrows.txt": "tool -> saw -> jigsaw\ntool -> drill",
        "padded.csv": "tool > saw > jigsaw,,\ntool > drill,,",
    },
    "numbered outline": {
        "numbered.txt": "1. tool\n1.1 saw\n1.1.1 jigsaw\n1.2 drill",
        "names.json": {"1": "tool", "1.1": "saw", "1.1.1": "jigsaw", "1.2": "drill"},
        "mesh.txt": "tool;E07\nsaw;E07.1\njigsaw;E07.1.5\ndrill;E07.2",
    },
    "codes": {
        "isco.csv": "Level,ISCO 08 Code,Title EN\n1,1,tool\n2,11,saw\n3,111,jigsaw\n2,12,drill",
        "nace.csv": "code,name\nC,tool\n25,saw\n251,jigsaw\n26,drill",
        "records.json": [
            {"code": code, "title": title}
            for code, title in [(1, "tool"), (11, "saw"), (111, "jigsaw"), (12, "drill")]
        ],
        "sorted.csv": "code,description\n1,tool\n11,saw\n12,drill\n111,jigsaw",
    },
    "staircase of codes": {
        "soc.csv": "Major,Minor,Broad,\n11-0000,,,tool\n,11-1000,,saw\n,,11-1010,jigsaw\n"
        ",11-2000,,drill",
        "filled.csv": "Section,Division,Class,Activity\nA,,,tool\nA,01,,saw\nA,01,01.1,jigsaw\n"
        "A,02,,drill",
        "spaced.csv": "A, , , tool\n, 01, , saw\n, , 011, jigsaw\n, 02, , drill",
        "name-first.csv": "Title,I,II,III\ntool,A,,\nsaw,,01,\njigsaw,,,011\ndrill,,02,",
        "staggered.csv": "A,tool,,\n,01,saw,\n,,011,jigsaw\n,02,drill,",
        "titled.csv": 'Office\n"Tools, 2018"\nL1,L2,L3,Titel\n1,,,tool\n,11,,saw\n,,111,jigsaw\n'
        ",12,,drill\nSource: ourselves",
    },
    "JSON records": {
        "ids.json": [
            {"@id": "ex:1", "prefLabel": "tool", "narrower": [{"@id": "ex:2"}, {"@id": "ex:4"}]},
            {"@id": "ex:2", "prefLabel": "saw", "relatedTerms": [{"@id": "ex:4"}]},
            {"@id": "ex:3", "prefLabel": "jigsaw", "broader": {"@id": "ex:2"}},
            {"@id": "ex:4", "prefLabel": "drill"},
        ],
        "objects.json": [
            {"uri": "u:3", "name": "jigsaw", "broader": [{"uri": "u:2"}]},
            {"uri": "u:2", "name": "saw", "broader": [{"uri": "u:1", "name": "tool"}]},
            {"uri": "u:4", "name": "drill", "broader": [{"uri": "u:1", "name": "tool"}]},
        ],
        "images.json": nested("LabelName", "Subcategory"),
        "shop.json": {"ok": True, "items": [nested("value", "children", rank=1)]},
        "twice.json": {"meta": {"code": 200}, "data": {"categories": records("id", "parent_id")}},
        "languages.json": [row | {"name": {"en": row["name"]}} for row in records("id", "parent")],
        "french.json": nested("nom", "enfants"),
        "wrapped.json": {"version": 2, "result": {"tree": nested("title", "nodes")}},
        "parents.json": records("id", "parentID"),
        "comtrade.json": {"results": records("id", "parent", "text", root="#")},
        "codes.json": records("code", "parent_code"),
        "lines.jsonl": "\n".join(map(json.dumps, records("id", "parent"))),
        "renamed.txt": json.dumps(records("id", "parent")),
        "coco.json": {
            "images": [{"id": 1, "file_name": "a.jpg"}],
            "licenses": [{"id": 1, "name": "CC BY"}],
            "categories": [
                {"id": 1, "name": "saw", "supercategory": "tool"},
                {"id": 2, "name": "jigsaw", "supercategory": "saw"},
                {"id": 3, "name": "drill", "supercategory": "tool"},
            ],
        },
        "keyed.json": {str(row.pop("id")): row for row in records("id", "parent")},
        "fields.json": {"tool": {"children": {"saw": {"children": ["jigsaw"]}, "drill": {}}}},
        "leaves.json": {
            "name": "tool",
            "children": ["drill", {"name": "saw", "items": ["jigsaw"]}],
        },
        "sections.json": {"verticals": [{"name": "all", "categories": records("id", "parent_id")}]},
        "d3.json": {
            "name": "tool",
            "parent": "null",
            "children": [
                {
                    "name": "saw",
                    "parent": "tool",
                    "children": [{"name": "jigsaw", "parent": "saw"}],
                },
                {"name": "drill", "parent": "tool"},
            ],
        },
    },
    "node-link JSON": {
        "related.json": {
            "nodes": [{"id": name} for name in ("tool", "saw", "jigsaw", "drill")],
            "links": [
                {"source": "tool", "target": "saw"},
                {"source": "tool", "target": "drill"},
                {"source": "saw", "target": "jigsaw"},
                {"source": "saw", "target": "drill", "type": "related"},
            ],
        }
    },
    "adjacency JSON": {
        "nx.json": {
            "directed": True,
            "nodes": [{"id": name} for name in ("tool", "saw", "jigsaw", "drill")],
            "adjacency": [[{"id": "saw"}, {"id": "drill"}], [{"id": "jigsaw"}], [], []],
        }
    },
    "nested JSON": {"wrapped.json": {"taxonomy": {"tool": {"saw": ["jigsaw"], "drill": None}}}},
    "nested YAML": {
        "noted.yaml": "metadata: {by: us}\ntaxonomy:\n  tool: {saw: [jigsaw], drill: }",
        "lists.yaml": "tool:\n  - saw:\n      - jigsaw\n  - drill",
        "nulls.yml": "tool:\n  saw:\n    jigsaw: null\n  drill:",
    },
    "YAML records": {
        "merged.yaml": "- &a {name: tool}\n- &b {name: saw, parent: tool}\n"
        "- {name: jigsaw, parent: saw}\n- {<<: *b, name: drill}"
    },
    "Newick": {
        "lengths.tre": "[&R] ((jigsaw:1e-3)saw:2,'drill'[a comment]:0.5)tool:0;",
        "lines.nwk": "(\n  (jigsaw)saw,\n  drill\n)tool;\n",
    },
    "SKOS": {
        "both.ttl": f"@prefix s: <{SKOS}> .\n<#tool> s:narrower <#saw>, <#d> .\n"
        '<#jigsaw> s:broader <#saw> .\n<#d> s:prefLabel "Bohrer"@de, "drill"@en-GB .\n'
        "<#all> a s:ConceptScheme ; s:hasTopConcept <#tool> ."
    },
    "OWL": {
        "tools.owl": RDF_XML.format(
            owl_class("tool", "http://www.w3.org/2002/07/owl#Thing")
            + owl_class("saw", "&x;tool")
            + owl_class("jigsaw", "&x;saw")
            + owl_class("drill", "&x;tool")
        )
    },
}
FILES = [
    pytest.param(
        shape, name, text if isinstance(text, str) else json.dumps(text), id=f"{shape}: {name}"
    )
    for shape, files in BY_SHAPE.items()
    for name, text in files.items()
]


@pytest.mark.parametrize(("shape", "name", "text"), FILES)
def test_every_shape_is_recognised(paths, write, shape, name, text):
    assert paths(name, text) == TOOLS
    assert paths(name, "\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n") == TOOLS
    taxonomy = LabelGraph.read(write(name, text)).taxonomy
    assert taxonomy.shape == shape
    assert taxonomy.why


STRANGERS = {
    "notes.txt": "This file explains our categories.\nAsk the data team if one is missing.",
    "README.md": "# Tools\n\nWe sort every tool by what it does.\n\n## Use\n\nRun it first.",
    "script.py": "def f(a):\n    if a > 3:\n        return {}\n    x = 1",
    "settings.ini": "[paths]\nroot = /data\nsize = 3",
    "graph.dot": "digraph {\n  tool -> saw;\n  tool -> drill;\n}",
    "report.txt": "parent: Root child: CCAT\nparent: CCAT child: C11\nparent: CCAT child: C12",
    "weights.txt": "1 2 0.5\n1 3 0.25\n4 5 1.0",
    "numbered.csv": "id,name\n" + "".join(f"{n},thing\n" for n in range(1, 120)),
    "headless.csv": "1,,tool\n2,1,saw\n3,2,jigsaw",
    "places.txt": "/a/abbey 0\n/a/alley 1\n/a/arch/outdoor 2",
    "package.json": '{"name": "x", "version": "1.0", "scripts": {"test": "run"}}',
    "index.json": '{"0": ["n01440764", "tench"], "1": ["n01443537", "goldfish"]}',
    "columns.json": '{"parent": ["tool", "tool"], "child": ["saw", "drill"]}',
    "lists.json": '{"tool": {"labels": ["saw"]}, "pet": {"labels": ["cat"]}}',
    "graphs.json": '{"graphs": [{"id": "go", "nodes": [{"id": "a"}], "edges": [{"sub": "a"}]}]}',
    "prose.md": "Our list\n## tool\n- saw\n## pet\n- cat",
    "three.txt": "1,tool > saw,1\n2,tool > drill,1",
    "labels.json": '{"0": "cat", "1": "dog"}',
    "dashless.yaml": "tool:\n  saw\n  drill\npet: [cat]",
    "model.yaml": "model:\n  layers: 12\n  activation: relu",
    "sentence.yaml": "just some words",
}


@pytest.mark.parametrize("name", STRANGERS)
def test_no_shape_is_the_fallback(paths, name):
    with pytest.raises(ValueError, match="--shape names one outright: graphml, obo") as refusal:
        paths(name, STRANGERS[name])
    assert STRANGERS[name].splitlines()[0] in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "|", "empty"),
        ("t.html", "<!DOCTYPE html>\n<ul><li>tool</li></ul>", "not RDF/XML"),
        ("t.json", '{"@context": "context.json", "@graph": []}', "JSON-LD is not read"),
        ("t.json", '{"name": "tool", "children": [{"name": " "}]}', "under 'tool'"),
        ("t.json", '{"tool": ["saw", ""]}', "under 'tool'"),
        ("t.json", json.dumps(records("id", "parentID")[1:]), "never defined: '1'"),
        ("t.csv", "name,parent\ntool,\nsaw,tol", "never defined: 'tol'"),
        ("t.csv", "id,name,parent\n1,a,\n2,a,\n3,b,a", "the name of 1, 2"),
        ("t.csv", "id,parent,sort\n1,,9\n2,1,8\n3,9,1", "never defined: '9'"),
        ("t.txt", "tool\n  saw\n\tdrill", "with a tab"),
        ("t.yaml", "tool: [saw]\ntool: [drill]", "stands twice"),
        ("t.nwk", "(saw,drill", "not valid Newick"),
        ("t.nwk", "(saw,drill)\n(cat,dog)", "semicolon"),
        ("t.nwk", "(saw:long,drill);", "single quotes"),
        ("t.ttl", "<#saw> <#is", "not valid Turtle"),
        ("t.ttl", f'<#saw> <{SKOS}broader> "tool" .', "literal texts.*'tool'"),
        ("t.txt", "<tools>\n  <tool>saw</tool>\n</tools>", "Plain XML is not read"),
        ("t.txt", "tool\n  NT saw\nsaw\n  BT tool", "thesaurus.*BT and NT"),
        ("t.csv", table("id,parent,name") + "#5,1,awl", "Lines 6 start with # but have cells"),
        ("t.csv", "code,name\n1,tool\n,awl\n11,saw\n12,drill", "Lines 3 have no code"),
    ],
)
def test_a_fault_is_named(paths, name, text, cause):
    with pytest.raises(ValueError, match=cause):
        paths(name, text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "saw\n drill\nTV/monitor\nC++"),
        ("t.txt", "dog.n.01\ndog.n.03\ncat.n.01\nowl.n.01\nyak.n.02"),
        ("t.json", '["saw", "drill"]'),
        ("t.json", '[{"id": 1, "name": "saw", "colour": "red"}, {"id": 2, "name": "drill"}]'),
    ],
)
def test_a_flat_list_is_said_to_have_no_edges(write, name, text):
    with pytest.warns(UserWarning, match="has no edges"):
        assert LabelGraph.read(write(name, text)).edges == ()


def test_a_name_that_is_also_a_field_stays_a_node(paths):
    text = '{"clothes": {"men": ["tie"], "children": ["bib"]}, "name": ["first"]}'
    assert {"clothes > children > bib", "name > first"} <= set(paths("t.json", text))


@pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        ("t.json", '{"Books": {"Children": ["Fables"]}, "Toys": {"Parts": []}}', "Toys > Parts"),
        ("t.json", '{"shoes": {"kids": ["booties"]}, "tops": {"kids": []}}', "tops > kids"),
        ("t.json", json.dumps({name: ["men", "women"] for name in "abcd"}), "d > men"),
        ("t.json", '{"shoes": ["boots", "other"], "hats": ["caps", "other"]}', "hats > other"),
        ("t.txt", "sport\nsport > golf\nnews\nnews > sport", "news > sport"),
        ("t.csv", 'name,parent\ncause,\n"#metoo",cause', "cause > #metoo"),
        ("t.csv", "parent,child\nNA,US\nUS,Ohio", "NA > US > Ohio"),
        ("t.nwk", r"('Ka\'u':1,'a\b')'Isles';", "Isles > Ka'u"),
        ("t.json", '{"Ontology": ["Being", "Time"]}', "Ontology > Time"),
        ("t.txt", "Software, Code\nSoftware, Code > Python\nSport > Golf", "Sport > Golf"),
        ("t.txt", "# shop, category path\nHome, Garden > Tools", "Home, Garden > Tools"),
        ("t.txt", "(Other) > Misc, unsorted; old\nFood > Fish", "Food > Fish"),
    ],
)
def test_names_that_look_like_syntax_stay_names(paths, name, text, kept):
    assert kept in paths(name, text)


def test_an_address_under_two_parents_is_one_node(write):
    child = {"LabelName": "/m/c"}
    parents = [{"LabelName": name, "Subcategory": [child]} for name in ("/m/a", "/m/b")]
    assert LabelGraph.read(write("t.json", json.dumps(parents))).nodes == ("/m/a", "/m/b", "/m/c")


def test_yaml_values_are_text_and_an_alias_is_a_second_branch(paths):
    text = "a: &answers [no, 007, null]\nb: *answers"
    assert paths("t.yaml", text)[4:] == ["b", "b > 007", "b > no", "b > null"]


def test_a_category_that_is_its_own_group_is_a_root(paths):
    categories = [
        {"name": "person", "supercategory": "person"},
        {"name": "other", "supercategory": "tool"},
        {"name": "other", "supercategory": "pet"},
    ]
    found = paths("t.json", json.dumps(categories))
    assert found == ["person", "pet", "pet > other", "tool", "tool > other"]


def test_parent_ids_of_another_table_give_way_to_their_names(paths):
    text = "id,name,parent_id,parent_name\n1,saw,2,tool\n2,cat,1,pet"
    assert paths("t.csv", text) == ["pet", "pet > cat", "tool", "tool > saw"]


def test_one_cell_may_list_several_parents(paths):
    assert paths("t.csv", "id,parents\na,\nb,\nc,a|b") == ["a", "a > c", "b", "b > c"]


@pytest.mark.parametrize("header", ["Domain,Intent", "coarse_label,fine_label", "Gruppe,Art"])
def test_a_header_in_the_users_words_is_no_edge(paths, header):
    found = paths("t.csv", f"{header}\ntool,saw\ntool,drill", direction="parent-child")
    assert found == ["tool", "tool > drill", "tool > saw"]


def test_a_lone_first_edge_is_kept_and_named(paths):
    with pytest.warns(UserWarning, match="'pet' and 'cat', is read as an edge"):
        found = paths("t.csv", "pet,cat\ntool,saw\ntool,drill", direction="parent-child")
    assert "pet > cat" in found


def test_a_number_at_two_levels_is_never_silently_the_root(write):
    file = write("t.csv", "coarse,fine\n0,1\n0,2\n1,0\n1,3")
    graph = LabelGraph.read(file, columns=["coarse", "fine"])
    assert [graph.nodes[row] for row in graph.index([0, 1, 2])] == ["1 > 0", "0 > 1", "0 > 2"]
    assert graph.select([0, 3], mapping={0: "0"}).roots == ("0", "1")
    with pytest.raises(ValueError, match="'0' matches 2 nodes"):
        graph.select([0, 1])


def test_newick_keeps_whole_names_and_drops_support_values(paths):
    text = "((Homo sapiens:1,'it''s (x)')95:1,(Ke'o,owl)95);\n(cat)pet;"
    assert paths("t.nwk", text) == [
        *["#1", "#1 > #3", "#1 > #3 > Homo sapiens", "#1 > #3 > it's (x)"],
        *["#1 > #4", "#1 > #4 > Ke'o", "#1 > #4 > owl", "pet", "pet > cat"],
    ]


def test_the_command_says_which_shape_and_why(cli, write):
    file = write("t.csv", "id,title\n1,tool\n11,saw")
    assert "--shape codes" in cli("graph", file, fails=True)
    facts = cli("graph", file, "--shape", "codes", "--json")
    assert (facts["shape"], facts["why"], facts["edges"]) == ("codes", "--shape codes says so", 1)
    assert "'pid' points into 'id'" in cli("graph", write("t.csv", table("id,pid,name")))
