"""The model of NAICS in use: exported, shared among threads, in a small environment, updated."""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

import numpy as np
from answers import ENCODER
from measure import Comparison, best_time
from plans import DATA
from release import CLONE, RELEASE, released
from sentence_transformers import SentenceTransformer
from startup import FSGRAPH, command_seconds

from fsgraph import GraphClassifier, Predictor
from fsgraph.experiments.ours.contest_data import SOURCES, Contest, read_contest
from fsgraph.experiments.running.bench import Bench

GUIDE = CLONE / "nbs/guides/10_shipping.ipynb"
TEXT = "mobile repair of tractors"
ADDED = 10  # rows
ASKED_ONE_BY_ONE = 1000


def cold_starts(fit: list[str | Path]) -> Iterator[Comparison]:
    """The release fits a model of its own, since it cannot read ours."""
    with released() as environment:
        subprocess.check_output([*fit, "-o", "released"], env=environment)
        theirs = command_seconds(FSGRAPH, "predict", "released", TEXT, environment=environment)
    for folder, kind in {"export": "the export", "int8": "the int8 export"}.items():
        yield Comparison(
            f"fsgraph predict, one text, from {kind} of NAICS",
            against=f"the model's file at {RELEASE}",
            ours=command_seconds(FSGRAPH, "predict", folder, TEXT),
            theirs=theirs,
            faster=5,
        )


def exported_answers(naics: Contest) -> Iterator[Comparison]:
    texts = naics.test.text.tolist()
    of_model = GraphClassifier.load("model").predict(texts)
    of_export = Predictor.load("export").predict(texts)
    yield Comparison(
        f"answers that the export changes, of {len(texts):,}",
        against="one in a thousand",
        ours=int(np.sum(of_export != of_model)),
        theirs=len(texts) / 1000,
        unit="rows",
        within=1,
    )

    small = Predictor.load("int8")
    sentences = SentenceTransformer(ENCODER, device="cpu")
    theirs = best_time(lambda: sentences.encode(texts)).seconds
    answering = best_time(lambda: small.predict(texts))
    truth = naics.test.label.to_numpy()
    accuracy = (100 * np.mean(answering.result == truth), 100 * np.mean(of_model == truth))
    yield Comparison(
        "embedding and classifying with the int8 export",
        against="embedding alone with sentence-transformers",
        ours=answering.seconds,
        theirs=theirs,
        faster=2,
        count=(len(texts), "texts"),
    )
    yield Comparison(
        "right answers that int8 loses, net",
        against="half a point",
        ours=int(np.sum(of_model == truth) - np.sum(answering.result == truth)),
        theirs=len(texts) / 200,
        unit="rows",
        within=1,
        accuracy=accuracy,
    )


def threads(texts: list[str]) -> Iterator[Comparison]:
    """It fails unless the probabilities are the same to the last bit."""
    predictor = Predictor.load("export")
    requests = [[text] for text in texts]
    alone = best_time(lambda: list(map(predictor.predict_proba, requests)))
    with ThreadPoolExecutor(4) as pool:
        together = best_time(lambda: list(pool.map(predictor.predict_proba, requests)))
    assert np.array_equal(together.result, alone.result)
    yield Comparison(
        "one text at a time from four threads, with the same answers",
        against="one thread",
        ours=together.seconds,
        theirs=alone.seconds,
        faster=1,
        count=(len(texts), "texts"),
    )


def small_environment() -> Iterator[Comparison]:
    """Follows the guide's Dockerfile in a new environment, and asks the guide's service."""
    cells = ["".join(cell["source"]) for cell in json.loads(GUIDE.read_bytes())["cells"]]
    subprocess.check_call([sys.executable, "-m", "venv", "small"])
    for arguments in re.findall(r"^RUN .*?pip install (.*)", "\n".join(cells), re.MULTILINE):
        words = [CLONE if word == "/clone" else word for word in shlex.split(arguments)]
        subprocess.run(["small/bin/pip", "install", *words], check=True, capture_output=True)

    (service,) = (cell for cell in cells if "@app.post" in cell)
    program = f"{service}\nprint(classify([{TEXT!r}])[0])"
    answer = subprocess.check_output(["small/bin/python", "-c", program], text=True).strip()
    assert answer == str(Predictor.load("export").predict([TEXT], reject=0.05)[0])
    subprocess.check_output(["small/bin/fsgraph", "predict", "export", TEXT, "--sure", "0.9"])
    kibibytes = int(subprocess.check_output(["du", "-sk", "small"]).split()[0])
    yield Comparison(
        "an environment in which the guide's service answers",
        against="400 MB",
        ours=kibibytes * 1024 / 1e6,
        theirs=400,
        unit="MB",
        within=1,
    )


def ten_more_rows(naics: Contest, fit: list[str | Path]) -> Iterator[Comparison]:
    """In Python, both are timed up to the first answer, which finishes their work."""
    more = naics.test[:ADDED]
    more[["text", "label"]].to_csv("more.csv", index=False)
    fitting = best_time(lambda: subprocess.check_output([*fit, "-o", "model"]), repeats=1)
    yield Comparison(
        "fsgraph update, ten rows more for NAICS",
        against="its fit",
        ours=command_seconds(FSGRAPH, "update", "model", "more.csv", "-o", "updated"),
        theirs=fitting.seconds,
        within=0.2,
    )

    model = GraphClassifier(naics.graph, classes=naics.classes, encoder=ENCODER)
    train = naics.train
    fitting = best_time(lambda: model.fit(train.text, train.label).predict([TEXT]), repeats=1)
    adding = best_time(lambda: model.update(more.text, more.label).predict([TEXT]), repeats=1)
    yield Comparison(
        "GraphClassifier.update, the same",
        against="its fit",
        ours=adding.seconds,
        theirs=fitting.seconds,
        within=0.2,
    )


def naics() -> Iterator[Comparison]:
    """Nothing, without the data."""
    if not DATA.is_dir():
        print(f"There is no folder {DATA}, so NAICS is left out.")
        return
    contest = read_contest(Bench(data=DATA), "NAICS", size=None)
    folder, taxonomy = (DATA.resolve() / name for name in SOURCES["NAICS"])
    fit = [FSGRAPH, "fit", "train.csv", "--graph", taxonomy, "--classes", folder / "classes.txt"]

    with tempfile.TemporaryDirectory() as work, chdir(work):
        contest.train[["text", "label"]].to_csv("train.csv", index=False)
        yield from ten_more_rows(contest, fit)
        model = GraphClassifier.load("model")
        print(model.export("export"))
        print(model.export("int8", int8=True))

        yield from cold_starts(fit)
        yield from exported_answers(contest)
        yield from threads(contest.test.text[:ASKED_ONE_BY_ONE].tolist())
        yield from small_environment()
