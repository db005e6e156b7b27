"""Tiny models with random weights, saved as people save them."""

import json
import shutil
import warnings
from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import timm
import torch
import transformers
from PIL.Image import fromarray
from sentence_transformers import SentenceTransformer
from sentence_transformers.util import import_from_string
from torch.nn import functional as F

from fsgraph import GraphClassifier, tune
from fsgraph.cli import main
from fsgraph.encoders.encoder import Encoder, make_encoder
from fsgraph.encoders.model_encoder import ModelEncoder
from fsgraph.encoders.packing import unpack
from fsgraph.encoders.text_side import embed_captions
from fsgraph.encoders.to_onnx import to_onnx

SMALL = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
PATCHES = {**SMALL, "intermediate_size": 16, "image_size": 16, "patch_size": 4}
TEXTS = ["cat", "dog dog"]


def save_vision(folder, architecture):
    kind = getattr(transformers, architecture)
    model = kind(kind.config_class(**PATCHES))
    model.save_pretrained(folder)
    transformers.ViTImageProcessor(size={"height": 16, "width": 16}).save_pretrained(folder)
    return str(folder)


def save_text(folder, dtype=torch.float32):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "cat", "dog", "query", ":"]
    config = transformers.BertConfig(**SMALL, vocab_size=len(words), max_position_embeddings=12)
    transformers.BertModel(config, add_pooling_layer=False).to(dtype).save_pretrained(folder)
    vocabulary = {word: number for number, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return str(folder)


def in_torch_format(folder):
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


@pytest.mark.parametrize(
    "architecture",
    ["DeiTForImageClassificationWithTeacher", "ViTMAEForPreTraining", "BeitForMaskedImageModeling"],
)
def test_features_come_from_no_random_layer(tmp_path, photos, architecture):
    folder = save_vision(tmp_path / "encoder", architecture)
    first = make_encoder(folder, None)
    second = make_encoder(folder, "image")
    state = torch.get_rng_state()
    assert torch.equal(first(photos.items), second(photos.items))
    assert torch.equal(torch.get_rng_state(), state)
    assert len(first(photos.items).unique(dim=0)) == len(photos.items)


@pytest.mark.parametrize("modality", ["image", "text"])
def test_an_encoder_that_lacks_a_layer_is_refused(tmp_path, modality):
    folder = tmp_path / "encoder"
    if modality == "image":
        save_vision(folder, "ViTModel")
    else:
        save_text(folder)
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    kept = {name: tensor for name, tensor in weights.items() if "attention" not in name}
    safetensors.torch.save_file(kept, folder / "model.safetensors")
    with pytest.raises(ValueError, match=r"has no weights for .*would be random"):
        make_encoder(str(folder), modality)


def test_a_speech_model_is_no_text_encoder(write):
    config = write("speech/config.json", '{"model_type": "wav2vec2", "vocab_size": 32}')
    with pytest.raises(ValueError, match="neither images nor texts"):
        make_encoder(str(config.parent), "text")


def test_weights_in_bf16_work_on_any_processor(tmp_path, photos, monkeypatch):
    monkeypatch.setattr("fsgraph.encoders.pretrained.mixed_precision", lambda _: torch.no_grad())
    config = transformers.ResNetConfig(embedding_size=4, hidden_sizes=[8], depths=[1])
    transformers.ResNetModel(config).bfloat16().save_pretrained(tmp_path / "images")
    processor = transformers.ViTImageProcessor(size={"height": 16, "width": 16})
    processor.save_pretrained(tmp_path / "images")
    assert make_encoder(str(tmp_path / "images"), "image")(photos.items).shape == (5, 8)
    assert make_encoder(save_text(tmp_path / "texts", torch.bfloat16), "text")(TEXTS).shape == (
        2,
        16,
    )


def save_timm(folder):
    model = timm.create_model("test_resnet")
    folder.mkdir()
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    config = {"architecture": "test_resnet", "pretrained_cfg": model.pretrained_cfg}
    (folder / "config.json").write_text(json.dumps(config))


def save_vit_in_torch_format(folder):
    save_vision(folder, "ViTModel")
    in_torch_format(folder)


@pytest.mark.parametrize("save", [save_timm, save_vit_in_torch_format])
def test_weights_in_torchs_format_are_packed_and_fingerprinted(tmp_path, photos, save):
    save(tmp_path / "one")
    save(tmp_path / "other")
    one, other = (make_encoder(str(tmp_path / name), "image") for name in ("one", "other"))
    assert not one.identity.same_as(other.identity)

    classifier = GraphClassifier(encoder=tmp_path / "one").fit(photos.items, photos.labels)
    classifier.save(tmp_path / "model")
    shutil.rmtree(tmp_path / "one")
    chances = GraphClassifier.load(tmp_path / "model").predict_proba(photos.items)
    assert np.allclose(chances, classifier.predict_proba(photos.items))


def test_a_timm_encoder_that_lacks_a_layer_is_refused(tmp_path):
    save_timm(tmp_path / "encoder")
    weights = torch.load(tmp_path / "encoder" / "pytorch_model.bin")
    del weights["conv1.0.weight"]
    torch.save(weights, tmp_path / "encoder" / "pytorch_model.bin")
    with pytest.raises(ValueError, match=r"no weights for conv1\.0\.weight"):
        make_encoder(str(tmp_path / "encoder"), "image")


def test_pictures_need_only_the_tower_for_pictures(tmp_path, photos):
    config = transformers.CLIPConfig(vision_config=PATCHES, text_config=SMALL)
    transformers.CLIPForImageClassification(config).save_pretrained(tmp_path / "encoder")
    processor = transformers.ViTImageProcessor(size={"height": 16, "width": 16})
    processor.save_pretrained(tmp_path / "encoder")
    assert make_encoder(str(tmp_path / "encoder"), "image")(photos.items).shape == (5, 16)


def test_vectors_that_came_from_a_random_layer_are_not_compared_with_new_ones(tmp_path):
    folder = save_vision(tmp_path / "encoder", "DeiTForImageClassification")
    identity = make_encoder(folder, "image").identity
    assert Encoder(identity).identity == identity
    with pytest.raises(ValueError, match="fit again"):
        Encoder(replace(identity, layer=None))


def test_a_second_copy_of_the_weights_is_not_in_the_fingerprint(tmp_path, write):
    folder = save_text(tmp_path / "encoder")
    before = make_encoder(folder, "text").identity
    write("encoder/pytorch_model.bin", "the same weights")
    write("encoder/openvino/openvino_model.bin", "and again")
    assert make_encoder(folder, "text").identity == before


def with_prompts(folder, **settings):
    SentenceTransformer(save_text(folder), **settings).save(str(folder), create_model_card=False)
    return str(folder)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("e5-small-v2", {}),
        ("mine", {"prompts": {"document": "dog ", "query": "query: "}}),
        ("mine", {"prompts": {"own": "query: ", "query": "dog "}, "default_prompt_name": "own"}),
    ],
)
def test_an_encoders_own_prompt_is_used_from_first_to_last(tmp_path, name, settings):
    folder = with_prompts(tmp_path / name, **settings)
    prompted = SentenceTransformer(folder).encode([f"query: {text}" for text in TEXTS], prompt="")
    assert np.allclose(make_encoder(folder, "text")(TEXTS), prompted, atol=0.03)

    GraphClassifier(encoder=folder).fit(TEXTS, ["a", "b"]).save(tmp_path / "model")
    stored = GraphClassifier.load(tmp_path / "model").model_.encoder
    assert np.allclose(stored.embed(TEXTS), prompted, atol=0.03)


def test_vectors_that_were_made_with_no_prompt_keep_an_encoder_with_none(cli, tmp_path, write):
    folder = with_prompts(tmp_path / "e5-base", prompts={"query": "query: "})
    plain = SentenceTransformer(folder).encode(TEXTS)
    identity = make_encoder(folder, "text").identity.to_json()
    del identity["prompt"]
    np.savez(
        tmp_path / "f.npz",
        features=plain,
        labels=["a", "b"],
        meta=json.dumps({"encoder": identity}),
    )
    cli("fit", tmp_path / "f.npz", "--encoder", folder, "-o", tmp_path / "model")
    stored = GraphClassifier.load(tmp_path / "model").model_.encoder
    assert np.allclose(stored.embed(TEXTS), plain, atol=0.03)

    table = write("t.csv", "label,text\na,cat")
    cli("embed", table, "--encoder", folder, "-o", tmp_path / "new.npz")
    assert "prompt 'query: '" in cli(
        "predict", tmp_path / "model", tmp_path / "new.npz", fails=True
    )


LONG_TEXTS = ["cat " * 10, "dog " * 11] * 300  # it reads ten words, and two tokens of its own


def test_each_command_counts_the_texts_that_are_cut_short_once(tmp_path, write, capsys):
    folder = save_text(tmp_path / "encoder")
    table = write("t.csv", "label,text\n" + "".join(f"{text[:3]},{text}\n" for text in LONG_TEXTS))
    for command in (
        ["embed", table, "--encoder", folder, "-o", tmp_path / "f.npz"],
        ["fit", table, "--encoder", folder, "-o", tmp_path / "model"],
        ["predict", tmp_path / "model", table],
    ):
        assert main([str(word) for word in command]) == 0
        assert capsys.readouterr().err.count("cuts 300 of these") == 1


def test_the_classifier_warns_only_of_texts_that_are_cut(tmp_path):
    classifier = GraphClassifier(encoder=save_text(tmp_path / "encoder"))
    with pytest.warns(UserWarning, match="first 12 tokens of a text, which cuts 1 of these"):
        classifier.fit(LONG_TEXTS[:2], ["a", "b"])
    with warnings.catch_warnings(action="error"):
        classifier.predict(LONG_TEXTS[:1])


def test_a_text_past_the_limit_is_refused_by_each_command(cli, tmp_path, write):
    folder = save_text(tmp_path / "encoder")
    classifier = GraphClassifier(encoder=folder).fit(TEXTS, ["a", "b"])
    classifier.save(tmp_path / "model")
    huge = "cat " * 250_001
    table = write("t.csv", f"label,text\na,dog\nb,{huge}\n")
    for command in (
        ["embed", table, "--encoder", folder, "-o", tmp_path / "f.npz"],
        ["fit", table, "--encoder", folder, "-o", tmp_path / "other"],
        ["predict", tmp_path / "model", table],
    ):
        assert "the limit is 1,000,000" in cli(*command, fails=True)
    with pytest.raises(ValueError, match="the limit is 1,000,000"):
        classifier.predict([huge])


@pytest.mark.parametrize("side", ["right", "left"])
def test_a_long_text_is_not_tokenized_whole_and_keeps_its_vector(tmp_path, monkeypatch, side):
    folder = save_text(tmp_path / "encoder")
    edit(tmp_path / "encoder/tokenizer_config.json", truncation_side=side)
    words = np.random.default_rng(0).choice(["cat", "dog", "query"], 10_000)
    texts = [" ".join(words), "dog" + " " * 3000 + " ".join(words), "x" * 3000 + " cat"]
    monkeypatch.setattr("fsgraph.encoders.pretrained.mixed_precision", lambda _: torch.no_grad())
    whole = SentenceTransformer(folder).encode(texts, convert_to_tensor=True)

    lengths = []
    tokenize = transformers.BertTokenizer._encode_plus  # noqa: SLF001

    def measured(self, text, *args, **options):
        lengths.extend(map(len, [text] if isinstance(text, str) else text))
        return tokenize(self, text, *args, **options)

    monkeypatch.setattr(transformers.BertTokenizer, "_encode_plus", measured)
    encoder = make_encoder(folder, "text")
    assert torch.equal(encoder(texts), whole.half().float())
    assert encoder.network.count_cut(texts) == 2
    assert 0 < max(lengths) < 5000


def edit(file, **settings):
    file.parent.mkdir(exist_ok=True)
    before = json.loads(file.read_text()) if file.exists() else {}
    file.write_text(json.dumps(before | settings))


def add_module(folder, kind, **config):
    modules = json.loads((folder / "modules.json").read_text())
    module = {"idx": len(modules), "name": "last", "path": ".last", "type": kind}
    (folder / "modules.json").write_text(json.dumps([*modules, module]))
    edit(folder / ".last/config.json", **config)


DENSE = "sentence_transformers.models.Dense"
ROUTER = "sentence_transformers.models.Router"


def add_routed_activation(folder):
    add_module(folder, ROUTER, types={"dense": DENSE})
    edit(folder / ".last/dense/config.json", activation_function="mine.Swish")


WAYS_TO_NAME_CODE = {
    "module": lambda folder: add_module(folder, "mine.Pooling"),
    "no module": lambda folder: add_module(folder, "sentence_transformers.util.misc.importlib"),
    "activation": lambda folder: add_module(folder, DENSE, activation_function="mine.Swish"),
    "route": lambda folder: add_module(folder, ROUTER, types={"query": "mine.Pooling"}),
    "routed activation": add_routed_activation,
    "architecture": lambda folder: edit(folder / "config.json", auto_map={"AutoModel": "mine.M"}),
    "kernel": lambda folder: edit(folder / "config.json", attn_implementation="me/mine"),
    "tokenizer": lambda folder: edit(
        folder / "tokenizer_config.json", auto_map={"AutoTokenizer": ["mine.T", None]}
    ),
    "unpickling": lambda folder: edit(
        folder / "sentence_bert_config.json", model_args={"weights_only": False}
    ),
}


@pytest.mark.parametrize("way", WAYS_TO_NAME_CODE)
def test_a_packed_encoder_that_names_code_never_reaches_the_library(tmp_path, monkeypatch, way):
    folder = tmp_path / "encoder"
    identity = make_encoder(with_prompts(folder), "text").identity
    WAYS_TO_NAME_CODE[way](folder)
    files = {
        file.relative_to(tmp_path).as_posix(): torch.from_numpy(np.fromfile(file, np.uint8))
        for file in folder.rglob("*.*")
        if file.is_file()
    }
    monkeypatch.setattr("sentence_transformers.SentenceTransformer", None)
    with pytest.raises(ValueError, match="needs code of its own"):
        unpack(identity, files)


def test_a_dense_layer_of_the_library_is_loaded(tmp_path):
    model = SentenceTransformer(save_text(tmp_path / "network"))
    model.append(import_from_string(DENSE)(16, 4))
    model.save(str(tmp_path / "encoder"), create_model_card=False)
    assert make_encoder(str(tmp_path / "encoder"), "text")(TEXTS).shape == (2, 4)


@pytest.mark.parametrize("file", ["config.json", "preprocessor_config.json"])
def test_an_image_encoder_with_code_of_its_own_does_not_get_the_stock_one(tmp_path, file):
    folder = save_vision(tmp_path / "encoder", "ViTModel")
    identity = make_encoder(folder, "image").identity
    edit(tmp_path / "encoder" / file, auto_map={"AutoModel": "mine.M"})
    with pytest.raises(ValueError, match=f"its {file} has auto_map"):
        make_encoder(folder, "image")
    with pytest.raises(ValueError, match=f"its {file} has auto_map"):
        embed_captions(identity, ["a cat"], "cpu")


def save_static(folder, *, as_model2vec):
    """The files that sentence-transformers writes, or those that model2vec does."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(save_text(folder.with_name("bert")))
    table = torch.randn(len(tokenizer), 24, generator=torch.Generator().manual_seed(0))
    static = import_from_string("sentence_transformers.models.StaticEmbedding")(tokenizer, table)
    static.tokenizer.enable_truncation(4)
    SentenceTransformer(modules=[static]).save(str(folder), create_model_card=False)
    if as_model2vec:
        safetensors.torch.save_file({"embeddings": table.half()}, folder / "model.safetensors")
        edit(folder / "config.json", model_type="model2vec", normalize=False)
    return table[tokenizer.convert_tokens_to_ids(["cat", "dog"])]


@pytest.mark.parametrize("as_model2vec", [False, True])
def test_a_static_embedding_reads_a_whole_text_and_is_packed(tmp_path, as_model2vec):
    cat, dog = save_static(tmp_path / "static", as_model2vec=as_model2vec)
    vectors = make_encoder(str(tmp_path / "static"), None)(["cat", "cat " * 900 + "dog " * 900])
    assert torch.allclose(vectors, torch.stack([cat, (cat + dog) / 2]), atol=0.01)

    GraphClassifier(encoder=tmp_path / "static").fit(TEXTS, ["a", "b"]).save(tmp_path / "model")
    with pytest.raises(ValueError, match="cannot be tuned"):
        tune(None, TEXTS, ["a", "b"], encoder=tmp_path / "static", out=tmp_path / "tuned")
    shutil.rmtree(tmp_path / "static")
    assert GraphClassifier.load(tmp_path / "model").predict(["dog", "cat cat"]).tolist() == [
        "b",
        "a",
    ]


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    """The folder of the model me/mine in an offline cache of the hub."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.chdir(tmp_path)
    repository = tmp_path / "hub/models--me--mine"
    (repository / "refs").mkdir(parents=True)
    (repository / "refs/main").write_text("1" * 40)
    return repository / "snapshots" / ("1" * 40)


@pytest.mark.parametrize("kind", ["text", "image", "static"])
def test_a_hub_model_needs_neither_safetensors_nor_a_config(snapshot, photos, kind):
    if kind == "static":
        save_static(snapshot, as_model2vec=False)
    elif kind == "text":
        save_text(snapshot)
    else:
        save_vision(snapshot, "ViTModel")
    items = photos.items if kind == "image" else TEXTS
    expected = make_encoder(str(snapshot), None)(items)

    in_torch_format(snapshot)
    encoder = make_encoder("me/mine", None)
    assert encoder.identity.commit == "1" * 40
    assert torch.equal(encoder(items), expected)


def test_weights_in_torchs_format_run_no_code(snapshot, tmp_path):
    class Touches:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    save_text(snapshot)
    (snapshot / "model.safetensors").unlink()
    torch.save({"weight": Touches()}, snapshot / "pytorch_model.bin")
    with pytest.raises(ValueError, match="could not be loaded"):
        make_encoder("me/mine", None)
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tunde", r"no encoder at tunde\. Is it tuned\?$"),
        ("models/minlm", r"no encoder at models/minlm\. Is it models.minilm\?$"),
        ("my encoder", "no encoder at my encoder, and the hub has no public model"),
        (
            "you/yours",
            "no encoder at you/yours. If that is a name on the hub, check its spelling",
        ),
        ("tuned", "tuned holds no encoder"),
    ],
)
def test_a_mistyped_folder_is_not_blamed_on_the_connection(snapshot, tmp_path, name, message):
    for folder in ("tuned", "models/minilm"):
        (tmp_path / folder).mkdir(parents=True)
    with pytest.raises(ValueError, match=message):
        make_encoder(name, None)


def test_naflex_ranks_captions_as_transformers_does_for_pictures_of_any_shape(tmp_path):
    folder = save_text(tmp_path / "encoder")
    vision = {**SMALL, "intermediate_size": 16, "patch_size": 4, "num_patches": 16}
    text = {**SMALL, "intermediate_size": 16, "vocab_size": 9, "max_position_embeddings": 8}
    model = transformers.Siglip2Model(
        transformers.Siglip2Config(text_config=text, vision_config=vision)
    )
    model.eval().save_pretrained(folder)
    processor = transformers.Siglip2ImageProcessor(patch_size=4, max_num_patches=16)
    processor.save_pretrained(folder)
    rng = np.random.default_rng(0)
    pictures = [fromarray(rng.integers(256, size=(20, wide, 3), dtype="u1")) for wide in (20, 90)]

    encoder = make_encoder(folder, None)
    assert encoder.identity.size == 16
    ours = F.normalize(encoder(pictures)) @ embed_captions(encoder.identity, TEXTS, "cpu").T
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokens = tokenizer(TEXTS, padding="max_length", max_length=8, return_tensors="pt")
    theirs = model(
        tokens.input_ids,
        attention_mask=tokens.attention_mask,
        **processor(pictures, return_tensors="pt"),
    )
    assert torch.allclose(ours, theirs.image_embeds @ theirs.text_embeds.T, atol=0.02)
    assert not torch.equal(make_encoder(folder, None, size=32)(pictures), encoder(pictures))


def test_a_mistyped_path_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(ValueError, match="There is no encoder at"):
        make_encoder(str(tmp_path / "typo"), "image")


def save_vit(folder):
    save_vision(folder, "ViTModel")


def save_model2vec(folder):
    save_static(folder, as_model2vec=True)


@pytest.mark.parametrize("save", [save_timm, save_vit, save_text, save_model2vec])
def test_an_onnx_copy_gives_the_same_vectors(tmp_path, photos, save):
    save(tmp_path / "encoder")
    encoder = ModelEncoder.named(str(tmp_path / "encoder"))
    inputs = [*TEXTS, "dog " * 50] if encoder.identity.modality == "text" else photos.items
    copy = to_onnx(encoder)
    expected = encoder.embed_block(inputs, exactly=True)
    assert np.allclose(copy.embed_block(inputs, exactly=True), expected, rtol=0.01, atol=0.01)
    assert copy.identity.same_as(encoder.identity)
    assert all(str(tmp_path).encode() not in content for content in copy.files.values())
