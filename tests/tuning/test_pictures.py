import itertools
import shutil

import numpy as np
import pytest
import safetensors.torch
import torch
import transformers
from PIL import Image

from fsgraph import GraphClassifier, tune
from fsgraph.basics.errors import InputError
from fsgraph.basics.runtime import seeded
from fsgraph.encoders.model_encoder import ModelEncoder
from fsgraph.experiments.ours.tuned_pictures import toy_picture_encoder
from fsgraph.tuning import objective, tunable
from fsgraph.tuning.folder import TunedFolder

SMALL = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
VISION = SMALL | {"num_hidden_layers": 3, "image_size": 32, "patch_size": 8}


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    """Four classes of twenty noisy pictures, in the folders warm and cool."""
    root = tmp_path_factory.mktemp("pictures")
    rng = np.random.default_rng(0)
    for folder in ("warm/red", "warm/pink", "cool/blue", "cool/teal"):
        (root / folder).mkdir(parents=True)
        colour = rng.uniform(100, 150, 3)
        for number in range(20):
            pixels = (colour + rng.normal(0, 60, (4, 4, 3))).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).resize((32, 32)).save(root / folder / f"{number}.png")
    return sorted(root.rglob("*.png"))


def labels_of(paths):
    return [path.parent.name for path in paths]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return toy_picture_encoder(tmp_path_factory.mktemp("toy"))


def tune_and_accept(paths, encoder, out, **options):
    """A toy with random weights learns too little to pass the check by its merits."""
    scores = itertools.count(100)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(objective.Tuning, "validate", lambda _: next(scores))
        return tune(None, paths, labels_of(paths), encoder=encoder, out=out, passes=3, **options)


@pytest.fixture(scope="module")
def tuned(paths, toy, tmp_path_factory):
    return tune_and_accept(paths, toy, tmp_path_factory.mktemp("tuned"), size=24)


def weights_in(folder):
    return safetensors.torch.load_file(folder / "model.safetensors")


def test_only_the_last_two_blocks_change_and_the_size_is_remembered(toy, tuned):
    before, after = weights_in(toy), weights_in(tuned)
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert {name.split(".")[2] for name in changed} == {"1", "2"}
    assert ModelEncoder.named(str(tuned)).identity.size == 24


def test_seen_pictures_are_known_when_moved_or_opened(paths, tuned, tmp_path):
    root = paths[0].parents[2]
    shutil.copytree(root, tmp_path / "moved")
    moved = [tmp_path / "moved" / path.relative_to(root) for path in paths]
    held_out = TunedFolder(tuned).record.outcome["held_out_examples"]
    for pictures in (moved, [Image.open(path) for path in paths]):
        classifier = GraphClassifier(encoder=tuned).fit(pictures, labels_of(paths))
        assert classifier.report_["held_out"] == held_out == 16
        assert "tuned on 64 of the examples" in classifier.summary()


def test_with_no_room_for_the_states_the_weights_are_the_same(
    paths, toy, tuned, tmp_path, monkeypatch
):
    monkeypatch.setattr(tunable, "MOST_KEPT_BYTES", 0)
    again = weights_in(tune_and_accept(paths, toy, tmp_path, size=24))
    torch.testing.assert_close(again, weights_in(tuned), atol=2e-4, rtol=0)


def vit_without_a_pooler(folder):
    transformers.DeiTModel(transformers.DeiTConfig(**VISION), False).save_pretrained(folder)


def resnet(folder):
    config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16, 32], depths=[1, 2, 1])
    transformers.ResNetModel(config).save_pretrained(folder)


def clip(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "red", "pink", "blue", "teal"]
    text = SMALL | {"num_hidden_layers": 1, "vocab_size": len(words), "eos_token_id": 3}
    config = transformers.CLIPConfig(text_config=text, vision_config=VISION, projection_dim=8)
    transformers.CLIPModel(config).save_pretrained(folder)
    vocabulary = {word: number for number, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)


@pytest.mark.parametrize("write_network", [vit_without_a_pooler, resnet, clip])
def test_the_folder_gives_the_vectors_that_were_checked(
    paths, write_network, tmp_path, monkeypatch
):
    with seeded(0):
        write_network(tmp_path / "untuned")
    processor = transformers.ViTImageProcessor(size={"height": 32, "width": 32})
    processor.save_pretrained(tmp_path / "untuned")
    checked = []

    def accept(tuning):
        with tuning.network.part_of_the_way(tunable.SHARE_OF_THE_WAY):
            checked.append(tuning.network.embed(tuning.validation.model.corpus))
        return 100 + len(checked)

    monkeypatch.setattr(objective, "LEARNING_RATE", 0.02)
    monkeypatch.setattr(objective.Tuning, "validate", accept)
    tune(None, paths, labels_of(paths), encoder=tmp_path / "untuned", out=tmp_path / "out")

    def error_of(folder):
        x = GraphClassifier(encoder=tmp_path / folder).fit(paths, labels_of(paths)).model_.corpus.x
        return np.linalg.norm(x - checked[-1])

    assert error_of("out") < error_of("untuned") / 10


def test_the_command_takes_nested_folders(paths, toy, tmp_path, cli):
    assert "Wrote" in cli("tune", paths[0].parents[2], "--encoder", toy, "-o", tmp_path)
    assert TunedFolder(tmp_path).record.outcome["steps_done"] == 12


def test_what_cannot_be_tuned_is_refused(paths, toy, tmp_path):
    opened = [Image.open(path) for path in paths]
    with pytest.raises(InputError, match="give their paths"):
        tune(None, opened, labels_of(paths), encoder=toy, out=tmp_path / "out")
    transformers.BertConfig().save_pretrained(tmp_path / "bert")
    with pytest.raises(InputError, match="not an encoder for image"):
        texts = list(map(str, paths))
        tune(None, texts, labels_of(paths), encoder=tmp_path / "bert", out=tmp_path / "out")
