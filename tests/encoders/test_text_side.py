"""The classifier with an image-text encoder: small ones with random weights, made here."""

import shutil

import numpy as np
import pytest
import torch
import transformers
from PIL import Image
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from fsgraph import GraphClassifier
from fsgraph.basics.runtime import seeded

COLOURS = ["blue", "green", "orange", "purple", "red", "white"]
WORDS = ["<pad>", "<start>", "<unknown>", "<end>", "a", "photo", "of", ".", *COLOURS]


def make_tokenizer(kind):
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "<unknown>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "$A <end>", special_tokens=[("<end>", 3)]
    )
    inputs = ["input_ids", "attention_mask"] if kind == "CLIP" else ["input_ids"]
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", model_input_names=inputs
    )


@pytest.fixture(params=["CLIP", "Siglip"])
def image_text(request, tmp_path):
    """An encoder's folder, and its own logits of some pictures for the colours' captions."""
    kind = request.param
    tower = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    words = {
        "vocab_size": len(WORDS),
        "max_position_embeddings": 12,
        "bos_token_id": 1,
        "eos_token_id": 3,
    }
    config = getattr(transformers, f"{kind}Config")(
        text_config=tower | words | {"pad_token_id": 0},
        vision_config=tower | {"image_size": 16, "patch_size": 8},
        projection_dim=8,
    )
    with seeded(0):
        model = transformers.AutoModel.from_config(config).eval()
    side = {"height": 16, "width": 16}
    crop = {"crop_size": side} if kind == "CLIP" else {}
    processor = getattr(transformers, f"{kind}ImageProcessor")(size=side, **crop)
    tokenizer = make_tokenizer(kind)
    for part in (model, processor, tokenizer):
        part.save_pretrained(tmp_path / "encoder")

    def logits(pictures):
        captions = [f"a photo of a {colour}." for colour in COLOURS]
        tokens = tokenizer(captions, padding="max_length", max_length=12, return_tensors="pt")
        with torch.no_grad():
            return model(**tokens, **processor(pictures, return_tensors="pt")).logits_per_image

    return tmp_path / "encoder", logits


def test_with_no_examples_it_ranks_the_names_as_the_model_does(image_text, tmp_path, monkeypatch):
    monkeypatch.setattr("fsgraph.basics.runtime.has_native_bfloat16", lambda device: False)
    folder, logits = image_text
    pictures = [Image.new("RGB", (16, 16), colour) for colour in COLOURS]
    GraphClassifier(classes=COLOURS[:-1], encoder=folder).fit([], []).save(tmp_path / "model")
    shutil.rmtree(folder)

    classifier = GraphClassifier.load(tmp_path / "model").partial_fit([], [], classes=COLOURS)
    ours = np.log(classifier.predict_proba(pictures))
    for own_row, their_row in zip(ours, logits(pictures)):
        assert np.corrcoef(own_row, their_row)[0, 1] > 0.9999
