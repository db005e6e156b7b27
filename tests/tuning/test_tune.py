import itertools
import json
import stat
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
import safetensors.torch
import torch
from sentence_transformers import SentenceTransformer

from fsgraph import FeatureSet, GraphClassifier, LabelGraph, tune
from fsgraph.basics.clock import Clock
from fsgraph.basics.errors import InputError
from fsgraph.classifier.corpus import Kind, distinct_inputs
from fsgraph.classifier.fit import blends_before_tuning
from fsgraph.classifier.set_calibration import hold_out_inputs
from fsgraph.encoders.model_encoder import ModelEncoder
from fsgraph.encoders.tuning_record import RECORD_FILE, digest_of_text
from fsgraph.experiments.ours.contest_data import toy_sentence_encoder
from fsgraph.tuning import objective
from fsgraph.tuning.check import Marks, does_harm, hold_out
from fsgraph.tuning.folder import TunedFolder
from fsgraph.tuning.lessons import Lessons
from fsgraph.tuning.tunable import SHARE_OF_THE_WAY

PASSES = 4


def table_of(rows, seed):
    """Every text has the letters a to d, and its class is the first of them."""
    rng = np.random.default_rng(seed)
    letters = rng.choice(list("efghijklmnopqrstuv"), (rows, 9))
    letters[:, 1::2] = [rng.permutation(list("abcd")) for _ in range(rows)]
    labels = [f"class {letter}" for letter in letters[:, 1]]
    return pd.DataFrame({"text": map(" ".join, letters), "label": labels})


TRAIN = table_of(240, seed=0)
TEST = table_of(300, seed=1)


def accept_the_latest(patch):
    """A toy with random weights learns too little to pass the check by its merits."""
    scores = itertools.count(100)
    patch.setattr(objective.Tuning, "validate", lambda _: next(scores))


@pytest.fixture
def accepted(monkeypatch):
    accept_the_latest(monkeypatch)


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return toy_sentence_encoder(tmp_path_factory.mktemp("toy"))


def tune_on(table, encoder, out, **options):
    return tune(None, table.text, table.label, encoder=encoder, out=out, **options)


@pytest.fixture(scope="module")
def tuned(toy, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        accept_the_latest(patch)
        return tune_on(TRAIN, toy, tmp_path_factory.mktemp("tuned"), passes=PASSES)


def fitted(encoder, table=TRAIN):
    return GraphClassifier(encoder=encoder).fit(table.text, table.label)


def weights_in(folder):
    return safetensors.torch.load_file(folder / "model.safetensors")


def have_equal_weights(folder, other):
    ours, theirs = weights_in(folder), weights_in(other)
    return all(torch.equal(ours[name], theirs[name]) for name in ours)


def test_the_best_check_is_kept_and_its_gain_is_told(toy, tmp_path, monkeypatch):
    checked = []

    def better_only_at_first(tuning):
        with tuning.network.part_of_the_way(SHARE_OF_THE_WAY):
            checked.append(deepcopy(tuning.network.network.transformers_model.state_dict()))
        tuning.is_right.fill_(100 if len(checked) == 1 else 0)
        return tuning.validation.untuned.score + 1 / len(checked)

    monkeypatch.setattr(objective.Tuning, "validate", better_only_at_first)
    kept = weights_in(tune_on(TRAIN, toy, tmp_path, passes=2))
    assert all(torch.equal(kept[name], checked[0][name]) for name in kept)
    assert not all(torch.equal(kept[name], checked[1][name]) for name in kept)
    readme = (tmp_path / "README.md").read_text().replace("\n", " ")
    assert "On 48 examples that were held out" in readme and "to 100.0%" in readme


def test_the_folder_is_an_ordinary_one_with_no_text_and_no_path(toy, tuned):
    theirs = SentenceTransformer(str(tuned)).encode(list(TEST.text[:3]))
    assert np.allclose(ModelEncoder.named(str(tuned)).embed(TEST.text[:3]), theirs, atol=0.03)
    assert not any(path.name.startswith(".") for path in tuned.iterdir())
    written = b"".join(path.read_bytes() for path in tuned.iterdir() if path.is_file())
    assert TRAIN.text[0].encode() not in written
    assert str(toy.parent).encode() not in written


def test_labels_that_were_learned_by_heart_do_not_raise_the_estimate(toy, tmp_path, monkeypatch):
    accept_the_latest(monkeypatch)
    monkeypatch.setattr(objective, "LEARNING_RATE", 5e-3)
    monkeypatch.setattr("fsgraph.tuning.tune.SHARE_OF_THE_WAY", 1.0)
    monkeypatch.setattr("fsgraph.tuning.lessons.WORD_DROPOUT", 0)
    noise = TRAIN.assign(label=np.random.default_rng(0).permutation(TRAIN.label))
    folder = tune_on(noise, toy, tmp_path, passes=40)
    honest = fitted(folder, noise).estimated_accuracy_
    (folder / RECORD_FILE).unlink()
    flattered = fitted(folder, noise).estimated_accuracy_
    # Few rows are held out, and the processor's rounding changes the draw: this is a 99% interval.
    assert honest.mean - 1.3 * honest.ci95 < 25 < flattered.mean - 2 * flattered.ci95


def test_only_unseen_rows_are_held_out_also_after_saving_and_updating(tuned, tmp_path):
    retyped = TRAIN.assign(text=TRAIN.text.str.upper() + ".").sample(frac=1, random_state=0)
    classifier = fitted(tuned, retyped)
    assert classifier.report_["held_out"] == 48
    assert len(classifier.model_.thresholds.scores) <= 48
    assert "tuned on 192 of the examples" in classifier.summary()

    classifier.save(tmp_path / "model")
    classifier = GraphClassifier.load(tmp_path / "model")
    assert classifier.update(TEST.text[:20], TEST.label[:20]).report_["held_out"] == 68
    with pytest.warns(UserWarning, match="tuned on 192"):
        classifier.audit()


def test_sets_of_labels_are_taught_and_held_out_whole(toy, tmp_path, accepted, monkeypatch):
    sets = [[f"class {text[2]}", f"last {text[14]}"] for text in TRAIN.text]
    table = TRAIN.assign(label=[[] if row % 4 == 0 else one for row, one in enumerate(sets)])
    taught = []
    of = Lessons.of
    monkeypatch.setattr(Lessons, "of", lambda *given: taught.append(of(*given)) or taught[-1])
    classifier = fitted(tune_on(table, toy, tmp_path, passes=1), table)

    (lessons,) = taught
    examples = lessons.rows.kinds == "example"
    both = (lessons.candidates + lessons.other_labels)[examples]
    assert list(map(set, lessons.rows.labels[examples])) == [
        set(classifier.classes_[row > 0]) for row in both.toarray()
    ]
    assert set(lessons.other_labels.sum(1)[examples]) == {1}

    # The empty sets are all unseen, and still count for only a quarter.
    inputs = distinct_inputs(classifier.model_.corpus.examples)
    held_out = hold_out_inputs(classifier.model_.ensemble, inputs)
    assert len(held_out.weights) == len(TRAIN) - examples.sum() / 2
    is_empty = held_out.truth.sum(1) == 0
    assert np.average(is_empty, weights=held_out.weights) == pytest.approx(0.25)


def test_rows_that_only_the_encoder_has_seen_are_not_scored(tuned):
    classifier = fitted(tuned, TEST)
    seen = TRAIN[TRAIN.text.map(digest_of_text).isin(TunedFolder(tuned).record.inputs)]
    with pytest.raises(InputError, match="none of the 192 rows"):
        classifier.score_report(seen.text, seen.label)


def test_vectors_may_have_been_seen_and_give_no_estimate(tuned):
    vectors = ModelEncoder.named(str(tuned)).embed(TRAIN.text)
    classifier = GraphClassifier(encoder=tuned).fit(vectors, TRAIN.label)
    assert classifier.estimated_accuracy_ is None
    assert "came as vectors" in classifier.summary()


def test_the_blend_starts_from_the_untuned_one_while_most_examples_were_seen(tuned):
    def starts(table):
        model = fitted(tuned, table).model_
        return blends_before_tuning(model.encoder, model.points)

    assert starts(TRAIN)[0].weights == TunedFolder(tuned).record.blends[0]
    assert starts(pd.concat([TRAIN, TEST])) == []


def test_its_classes_are_not_novel_to_an_evaluation(tuned, tmp_path, cli):
    TEST.to_csv(tmp_path / "rows.csv", index=False)
    cli("embed", tmp_path / "rows.csv", "--encoder", tuned, "-o", tmp_path / "features.npz")
    assert FeatureSet.load(tmp_path / "features.npz").meta["trained_on"] == sorted(set(TRAIN.label))


def test_a_second_tuning_remembers_the_first(tuned, tmp_path, accepted):
    record = TunedFolder(tune_on(TEST, tuned, tmp_path, passes=1)).record
    assert set(TunedFolder(tuned).record.inputs) < set(record.inputs)


def test_weights_that_are_no_better_are_not_kept(tuned, tmp_path, monkeypatch):
    monkeypatch.setattr(objective.Tuning, "validate", lambda one: one.validation.untuned.score - 1)
    folder = tune_on(TEST, tuned, tmp_path, passes=1)
    assert have_equal_weights(folder, tuned)
    assert TunedFolder(folder).record.inputs == TunedFolder(tuned).record.inputs
    assert "these are the untuned ones" in (folder / "README.md").read_text().replace("\n", " ")


def test_classes_with_no_example_do_not_pay_for_the_others():
    has_no_example = np.arange(200) < 40
    untuned = Marks(50, 100.0 * has_no_example, has_no_example)
    assert does_harm(Marks(80, 100.0 * ~has_no_example, has_no_example), untuned)
    assert not does_harm(Marks(80, np.full(200, 100.0), has_no_example), untuned)


def test_a_run_that_ran_out_of_time_is_usable_and_goes_on_to_the_same_weights(
    toy, tuned, tmp_path, monkeypatch
):
    accept_the_latest(monkeypatch)
    steps = itertools.count()
    with monkeypatch.context() as patch:
        patch.setattr(Clock, "allows", lambda _, kind: kind != "checkpoint" or next(steps) < 5)
        tune_on(TRAIN, toy, tmp_path, passes=PASSES)
    assert "step 5 of 16" in (tmp_path / "README.md").read_text().replace("\n", " ")
    assert fitted(tmp_path).report_["held_out"] == 48
    assert not have_equal_weights(tmp_path, tuned)

    with pytest.raises(InputError, match="more minutes"):
        tune_on(TRAIN, toy, tmp_path, passes=PASSES, minutes=0)
    tune_on(TRAIN, toy, tmp_path, passes=PASSES)
    assert have_equal_weights(tmp_path, tuned)


def test_with_no_time_the_folder_has_the_untuned_encoder(toy, tmp_path):
    assert have_equal_weights(toy, tune_on(TRAIN, toy, tmp_path, minutes=0))
    assert fitted(tmp_path).report_ == fitted(toy).report_


def test_a_finished_folder_is_never_changed(toy, tuned):
    written = (tuned / "model.safetensors").stat().st_mtime_ns
    state = torch.get_rng_state()
    tune_on(TRAIN, toy, tuned, passes=PASSES)
    for encoder, table in [(toy, TEST), (tuned, TRAIN)]:
        with pytest.raises(InputError, match="other inputs"):
            tune_on(table, encoder, tuned, passes=PASSES)
    with pytest.raises(InputError, match="other files"):
        tune_on(TRAIN, toy, toy)
    assert (tuned / "model.safetensors").stat().st_mtime_ns == written
    assert torch.equal(torch.get_rng_state(), state)


def test_a_prompt_that_was_known_by_the_name_is_kept(tmp_path):
    e5 = toy_sentence_encoder(tmp_path / "e5-small")
    folder = tune_on(TRAIN, e5, tmp_path / "out", passes=1)
    assert ModelEncoder.named(str(folder)).identity.prompt == "query: "


@pytest.fixture
def taxonomy(write):
    """Its classes have the test rows' texts as synonyms."""
    lines = ["id,parent,name,synonyms", "top,,top,", "low,top,low,"]
    for label, rows in TEST.groupby("label"):
        lines.append(
            f"{label},{'low' if label < 'class c' else 'top'},{label},{'|'.join(rows.text)}"
        )
    return write("taxonomy.csv", "\n".join(lines))


def test_it_learns_from_the_taxonomy_alone_and_checks_on_its_other_texts(
    toy, taxonomy, tmp_path, accepted, monkeypatch
):
    for likeness in ("SAME", "VARIANT"):  # to the toy, most texts are variants of each other
        monkeypatch.setattr(f"fsgraph.classifier.day_zero.{likeness}", 0.999)
    folder = tune(taxonomy, encoder=toy, out=tmp_path / "out", passes=1)
    record = TunedFolder(folder).record
    assert not have_equal_weights(folder, toy)
    assert record.outcome["held_out_texts"] == 75
    assert 100 < len(record.passages) <= 225

    classifier = GraphClassifier(taxonomy, classes="leaves", encoder=folder).fit([], [])
    assert classifier.model_.corpus.is_tuned_on.sum() == len(record.passages)


def test_names_alone_cannot_be_checked_and_change_nothing(toy, tmp_path):
    graph = LabelGraph.from_edges([("pet", "cat"), ("pet", "dog")])
    assert have_equal_weights(toy, tune(graph, encoder=toy, out=tmp_path))
    assert "Too few" in (tmp_path / "README.md").read_text()


def test_no_copy_of_a_tested_row_is_a_lesson_and_a_coarse_row_has_its_branch(
    toy, taxonomy, monkeypatch
):
    monkeypatch.setattr("fsgraph.classifier.kind_weights.weight_of_kind", lambda *_: 1.0)
    texts = [*TRAIN.text, *(TRAIN.text + "!"), *(TRAIN.text + "?"), "a b c d w x y z"]
    y = [*TRAIN.label, *TRAIN.label, *[None] * (len(TRAIN) + 1)]
    classifier = GraphClassifier(taxonomy, encoder=toy)
    model = classifier.fit(texts, y, coarse=["low"] * len(y)).model_
    split = hold_out(model)
    lessons = Lessons.of(model, split.hidden)

    tested = set(map(digest_of_text, model.corpus.contents[split.tested]))
    assert tested.isdisjoint(map(digest_of_text, lessons.rows.contents))
    assert lessons.candidates[lessons.rows.kinds == Kind.COARSE].toarray().tolist() == [
        [1, 1, 0, 0]
    ]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((None,), {}, "no examples and no classes"),
        (("wordnet",), {}, "leaves"),
        ((None, TRAIN.text), {}, "labels as y"),
        ((None, np.eye(4), list("aabb")), {}, "not their vectors"),
        ((None, TRAIN.text, TRAIN.label[:5]), {}, "240"),
        ((None, TRAIN.text, TRAIN.label), {"passes": 0}, "passes"),
        ((None, TRAIN.text, TRAIN.label), {"minutes": -1}, "minutes"),
    ],
)
def test_a_mistake_is_named(toy, tmp_path, arguments, options, message):
    with pytest.raises(ValueError, match=message):
        tune(*arguments, encoder=toy, out=tmp_path, **options)
    assert not any(tmp_path.iterdir())


def test_rows_with_no_label_are_passed_over(toy, tuned, tmp_path, accepted):
    texts, y = [*TRAIN.text, *TEST.text], [*TRAIN.label, *[None] * len(TEST)]
    assert have_equal_weights(tuned, tune(None, texts, y, encoder=toy, out=tmp_path, passes=PASSES))


def test_a_record_of_a_later_release_is_refused(toy, tmp_path):
    folder = tune_on(TRAIN, toy, tmp_path, minutes=0)
    (folder / RECORD_FILE).write_text(json.dumps({"version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        fitted(folder)


def test_the_command_leaves_out_test_rows_and_keeps_a_private_table_private(
    toy, tmp_path, cli, accepted
):
    table = tmp_path / "rows.csv"
    pd.concat([TRAIN.assign(split="train"), TEST.assign(split="test")]).to_csv(table, index=False)
    table.chmod(0o600)
    out = tmp_path / "out"
    assert "On 48 examples" in cli("tune", table, "--encoder", toy, "--passes", PASSES, "-o", out)
    assert len(TunedFolder(out).record.inputs) == 192
    assert {stat.S_IMODE(path.stat().st_mode) for path in out.rglob("*.*")} == {0o600}
    assert "SOURCE" in cli("tune", "-o", out, fails=True)


def test_two_processes_tune_together(toy, tmp_path, torchrun):
    TRAIN.to_csv(tmp_path / "rows.csv", index=False)
    out = tmp_path / "out"
    printed = torchrun(2, "tune", tmp_path / "rows.csv", "--encoder", toy, "--passes", 2, "-o", out)
    assert printed.count("Wrote") == 1
    assert TunedFolder(out).record.outcome["steps_done"] == 8
