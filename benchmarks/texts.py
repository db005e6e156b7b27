"""What a taxonomy's texts and the inputs' words add to the classifier's time and memory."""

import json
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from measure import Comparison, own_peak_megabytes

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.basics.vectors import unit
from fsgraph.encoders.loading import EncoderIdentity
from fsgraph.encoders.model_encoder import ModelEncoder
from fsgraph.graphs.taxonomy import Node, Taxonomy

DIM = 384
WORDS = 30_000
FAMILY_SIZE = 10
QUERIES = 1000


class BagOfWords(ModelEncoder):
    """An encoder that takes next to no time."""

    table = np.random.default_rng(0).standard_normal((2**15, DIM), np.float32)

    def embed(self, items: Sequence[Any], *, exactly: bool = False) -> np.ndarray:
        rows = [[zlib.crc32(word.encode()) % 2**15 for word in text.split()] for text in items]
        return unit(np.stack([self.table[words].sum(0) for words in rows]))


def measure(nodes: int, synonyms: int, examples: int) -> dict[str, float]:
    """Each class has six words of its own, and a text of it has two of those and two others."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(one) for one in rng.choice(list("aeioubcdfglmnprst"), (WORDS, 7))])
    families = nodes // (FAMILY_SIZE + 1)
    topics = rng.integers(WORDS, size=(nodes - families, 6))

    def texts_of(codes: np.ndarray) -> list[str]:
        own = topics[codes[:, None], rng.integers(6, size=(len(codes), 2))]
        others = rng.integers(WORDS, size=own.shape)
        return [" ".join(text) for text in words[np.hstack([own, others])]]

    every = [Node(f"f{family}", words[family]) for family in range(families)]
    for code, owned in enumerate(np.array_split(np.arange(synonyms), len(topics))):
        name, *others = texts_of(np.full(1 + len(owned), code))
        every.append(Node(str(code), name, (f"f{code % families}",), synonyms=tuple(others)))
    y = rng.integers(len(topics), size=examples + QUERIES)
    texts = texts_of(y)

    encoder = BagOfWords(EncoderIdentity("words", "text"), {})
    model = GraphClassifier(LabelGraph(Taxonomy(tuple(every))), classes="leaves", encoder=encoder)
    started = time.process_time()
    model.fit(texts[:examples], y[:examples].astype(str))
    model.predict(texts[-1:])  # the first answer finishes the fit's work
    fitted = time.process_time()
    model.predict(texts[examples:])
    answer = 1000 * (time.process_time() - fitted) / QUERIES
    return {"fit": fitted - started, "answer": answer, "peak": own_peak_megabytes()}


def costs_of(*sizes: int) -> dict[str, float]:
    return json.loads(subprocess.check_output([sys.executable, __file__, *map(str, sizes)]))


def texts() -> Iterator[Comparison]:
    """In processor time, with the encoder left aside."""
    plain = costs_of(1100, 0, 15_000)
    with_texts = costs_of(1100, 7000, 15_000)
    size = "15,000 texts in 1,000 classes with 7,000 synonyms"
    yield Comparison(
        f"GraphClassifier.fit, {size}",
        against="no synonyms",
        ours=with_texts["fit"],
        theirs=plain["fit"],
        within=2,
    )
    yield Comparison(
        f"an answer, {size}",
        against="3 ms",
        ours=with_texts["answer"],
        theirs=3,
        unit="ms",
        within=1,
    )
    for examples in (0, 1000):
        peak = costs_of(20_000, 100_000, examples)["peak"]
        work = f"peak memory, 20,000 nodes with 100,000 synonyms and {examples:,} examples"
        yield Comparison(work, against="4 GB", ours=peak, theirs=4000, unit="MB", within=1)


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:]))))
