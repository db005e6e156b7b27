import pickle
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from fsgraph import GraphClassifier
from fsgraph.classifier.signals.catalog import FAMILIES
from fsgraph.classifier.signals.contract import Family, Signal

ANSWER_WITHOUT_TORCH = """
import pickle, sys
sys.modules["torch"] = None  # so that importing it fails
from fsgraph.classifier.decisions import answer
ensemble, x = pickle.load(sys.stdin.buffer)
(block,) = answer(ensemble, x, within="f0")
block.ancestors(0.9), block.in_scope_scores, block.top(2)
print(block.best.tolist())
"""


def test_the_command_keeps_ids_and_order_across_blocks_and_files(
    cli, classifier, held_out, tmp_path
):
    classifier.save(tmp_path / "model")
    path = tmp_path / "queries.npz"
    held_out.save(path)
    answers = cli("predict", tmp_path / "model", path, path, "--top", 100, "--json")

    ids = [str(row + 1) for row in range(len(held_out))]
    labels = classifier.predict(held_out.features).tolist()
    assert [answer["id"] for answer in answers] == 2 * ids
    assert [answer["predictions"][0]["label"] for answer in answers] == 2 * labels
    assert len(answers[0]["predictions"]) == 48


@pytest.fixture(scope="module")
def with_everything(catalogue):
    names = catalogue.name_vectors
    classifier = GraphClassifier(
        catalogue.graph, classes="leaves", name_vectors=names, label_text=names
    )
    train = catalogue.train
    return classifier.fit(train.features[:25], train.labels[:25], unlabelled=train.features[25:])


def test_the_path_from_a_vector_to_an_answer_needs_no_torch(with_everything, catalogue):
    x = catalogue.test.features[:20].numpy()
    sent = pickle.dumps((with_everything.model_.ensemble, x))
    command = [sys.executable, "-c", ANSWER_WITHOUT_TORCH]
    printed = subprocess.run(command, input=sent, stdout=subprocess.PIPE, check=True).stdout
    expected = with_everything.predict_proba(x, within="f0").argmax(1)
    assert printed.decode().strip() == str(expected.tolist())


@dataclass(frozen=True, kw_only=True)
class FirstFeature(Family):
    """Says that the class's code is the first feature, which no cosine could know."""

    name = "first feature"
    scale: float = 5

    def signals(self, points):
        return [Signal("first feature", start=1)]

    def fit(self, points):
        codes = np.arange(len(points.classes), dtype=np.float32)
        return lambda queries: {"first feature": -self.scale * abs(queries.x[:, :1] - codes)}


def test_a_new_family_needs_only_a_place_in_the_list(tmp_path):
    y = np.arange(120) % 6
    x = np.column_stack([y, 50 * np.random.default_rng(0).normal(size=(120, 40))])
    assert GraphClassifier().fit(x[:60], y[:60]).score(x[60:], y[60:]) < 0.5

    FAMILIES.append(FirstFeature(scale=9))
    try:
        GraphClassifier().fit(x[:60], y[:60]).save(tmp_path / "model")
        FAMILIES[-1] = FirstFeature(scale=0)  # the file has its own constant
        assert GraphClassifier.load(tmp_path / "model").score(x[60:], y[60:]) > 0.9
    finally:
        FAMILIES.pop()
    with pytest.raises(ValueError, match="first feature, of a later release"):
        GraphClassifier.load(tmp_path / "model")
