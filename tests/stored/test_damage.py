"""A file with a changed byte, or cut short, is refused or else gives what it gave."""

import random
from pathlib import Path

import numpy as np
import pytest

from fsgraph import FeatureSet, GraphClassifier, get_recipe, load_trained, train
from fsgraph.basics.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore")
VERSION_1 = Path(__file__).parent / "v1"


def damaged_copies(path, copy, count):
    """Half of the changes are near the ends, where the formats keep their layout."""
    rng = random.Random(0)
    whole = path.read_bytes()
    for _ in range(count):
        data = bytearray(whole)
        near_an_end = rng.randrange(-400, min(2000, len(whole)))
        place = rng.choice([near_an_end, rng.randrange(len(whole))])
        if rng.random() < 0.1:
            del data[place:]
        else:
            data[place] ^= 1 << rng.randrange(8)
        copy.write_bytes(data)
        yield copy


def outcomes(path, copy, read, count=150):
    """What is read from each damaged copy that is not refused."""
    results = []
    messages = []
    for damaged in damaged_copies(path, copy, count):
        try:
            results.append(read(damaged))
        except InputError as error:
            messages.append(str(error))
    assert messages
    return results, messages


def require_same_or_called_damaged(path, copy, read):
    results, messages = outcomes(path, copy, read)
    assert all(result == read(path) for result in results)
    assert [message for message in messages if "damaged" not in message] == []


def test_a_model(planted, tree, tmp_path):
    GraphClassifier(tree).fit(planted.features[::20], planted.labels[::20]).save(tmp_path / "m")

    def answers(path):
        return GraphClassifier.load(path).predict_proba(planted.features[:3]).tolist()

    require_same_or_called_damaged(tmp_path / "m", tmp_path / "copy", answers)


def test_a_checkpoint(planted, tmp_path):
    best = train(get_recipe("matching", "smoke"), planted, tmp_path / "run")

    def weights(path):
        return [tensor.tolist() for tensor in load_trained(path).learner.state_dict().values()]

    require_same_or_called_damaged(best, tmp_path / "copy", weights)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_feature_set(planted, tmp_path, save):
    some = planted[::8]
    save(tmp_path / "f.npz", features=some.features, labels=some.labels, split=some.split)

    def columns(path):
        data = FeatureSet.load(path)
        return data.features.tolist(), data.labels.tolist(), str(data.split)

    require_same_or_called_damaged(tmp_path / "f.npz", tmp_path / "copy.npz", columns)


@pytest.mark.parametrize(
    "name", ["model.safetensors", "checkpoint.safetensors", "checkpoints/kgtn.safetensors"]
)
def test_a_file_with_no_checksum_never_gives_a_traceback(tmp_path, name):
    def use(path):
        if "model" not in name:
            return load_trained(path)
        classifier = GraphClassifier.load(path)
        return classifier.predict(np.ones((1, classifier.n_features_in_)))

    outcomes(VERSION_1 / name, tmp_path / "copy", use)
