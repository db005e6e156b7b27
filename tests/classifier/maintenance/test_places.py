import pandas as pd
import pytest

from fsgraph import GraphClassifier
from fsgraph.data.planted import planted_catalogue
from fsgraph.experiments.ours.wrong_graphs import with_parents

CATALOGUE = planted_catalogue(1500)
GRAPH = CATALOGUE.graph.select(CATALOGUE.classes)
PARENT_OF = {child: parent for parent, child in GRAPH.edges}


def fitted(graph):
    return GraphClassifier(graph).fit(CATALOGUE.train.features, CATALOGUE.train.labels)


def test_moved_classes_come_first_each_with_its_true_parent(cli, tmp_path):
    moved = pd.Series(CATALOGUE.train.labels).value_counts().index[:3]
    families = sorted({PARENT_OF[label] for label in CATALOGUE.classes})
    wrong = {
        label: families[families.index(PARENT_OF[label]) - len(families) // 2] for label in moved
    }
    fitted(with_parents(GRAPH, wrong)).save(tmp_path / "model")

    for _ in range(2):  # its own table may be replaced
        printed = cli("audit", tmp_path / "model", "--misplaced", tmp_path / "places.csv", "--json")
    first = pd.read_csv(tmp_path / "places.csv")[:3].set_index("label")
    assert first.parent.to_dict() == wrong
    assert first.suggested.to_dict() == {label: PARENT_OF[label] for label in moved}
    assert printed["misplaced"][0]["label"] == first.index[0]
    assert "far from their relatives" in cli("audit", tmp_path / "model")


def test_a_right_taxonomy_has_few_and_no_taxonomy_is_refused():
    assert len(fitted(GRAPH).misplaced_classes()) < len(CATALOGUE.classes) / 10
    with pytest.raises(ValueError, match="needs a model with a graph"):
        fitted(None).misplaced_classes()
