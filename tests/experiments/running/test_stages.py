from itertools import product
from pathlib import Path

import pytest
import torch

from fsgraph import FeatureSet
from fsgraph.basics.pieces import piece
from fsgraph.experiments.catalog import EXPERIMENTS, outline_of
from fsgraph.experiments.running.bench import Bench
from fsgraph.experiments.running.networks import Training
from fsgraph.experiments.running.stages import (
    Call,
    Measurement,
    Runner,
    Stage,
    gather,
    only,
    stages_in,
)
from fsgraph.training.recipes import SCALES

CALLS = []


def noted(value):
    CALLS.append(value)
    return value


def total(features, offset):
    return features.features.sum().item() + offset


def test_equal_calls_are_made_once():
    CALLS.clear()
    outline = {"a": [Call(noted, 1), Call(noted, 2)], "b": Call(max, Call(noted, 1), 0)}
    assert Runner(Bench()).fill(outline) == {"a": [1, 2], "b": 1}
    assert CALLS == [1, 2]


def test_a_measurement_is_made_again_only_if_its_features_have_changed(tmp_path):
    CALLS.clear()
    file = tmp_path / "features.npz"
    row = Measurement("row", total, Stage("read", FeatureSet.load, file), Call(noted, 10))
    answers = []
    for value in (1.0, 1.0, 2.0):
        FeatureSet(torch.full((1, 1), value), ["cat"]).save(file)
        answers.append(Runner(Bench(work=tmp_path)).fill(row))
    assert answers == [11, 11, 12]
    assert CALLS == [10, 10]


@pytest.mark.parametrize(("name", "scale"), list(product(EXPERIMENTS, SCALES)))
def test_a_stage_is_known_again_by_another_process_and_a_run_has_its_own_folder(name, scale):
    stages = stages_in(outline_of(name, Bench(scale=scale)))
    assert stages
    assert [stage.name for stage in stages if " at 0x" in repr(stage)] == []
    runs = [stage.name for stage in stages if isinstance(stage, Training)]
    assert len(set(runs)) == len(runs)


@pytest.mark.parametrize(
    "name", ["table1", "table2", "table4", "table5", "gnn", "prior", "defaults"]
)
def test_at_gpu_scale_mini_imagenet_has_one_backbone(name):
    stages = stages_in(outline_of(name, Bench(scale="gpu")))
    runs = [stage for stage in stages if isinstance(stage, Training)]
    assert [run.name for run in runs if run.source == "mini-imagenet"] == ["mini-imagenet-rotation"]


def read_in_two_pieces(checkpoint):
    first = piece("first", checkpoint.read_text, like="a reading")
    if first == "old":
        raise KeyboardInterrupt
    return first + piece("second", checkpoint.read_text, like="a reading")


def test_the_pieces_of_an_earlier_checkpoint_are_not_taken_for_a_later_ones(tmp_path):
    file = tmp_path / "checkpoint"
    row = Measurement("row", read_in_two_pieces, Stage("train", Path, str(file)))
    file.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        Runner(Bench(work=tmp_path)).fill(row)
    file.write_text("new")
    assert Runner(Bench(work=tmp_path)).fill(row) == "newnew"


ROWS = {
    name: Measurement(name, noted, {"table": [name]})
    for name in ("SGM, 1-shot", "SGM, as published, 1-shot", "SGM, 11-shot", "KGTN, 1-shot")
}


@pytest.mark.parametrize(
    ("requests", "expected"),
    [
        (["sgm 1-shot"], ["SGM, 1-shot", "SGM, as published, 1-shot"]),
        (["Published"], ["SGM, as published, 1-shot"]),
        (["kgtn", "SGM, 11-shot"], ["SGM, 11-shot", "KGTN, 1-shot"]),
    ],
)
def test_only_the_rows_with_all_the_words_of_a_request_are_made(tmp_path, requests, expected):
    CALLS.clear()
    outline = {"seed": 3, "other": ROWS["SGM, 1-shot"], "tables": Call(gather, [*ROWS.values()])}
    record = Runner(Bench(work=tmp_path)).fill(only(outline, requests))
    assert record == {"seed": 3, "tables": {"table": expected}}
    assert len(CALLS) == len(expected)


@pytest.mark.parametrize("request_", ["SGM KGTN", "shot", "", " , "])
def test_a_request_for_no_row_is_refused(request_):
    with pytest.raises(ValueError, match="No row is named"):
        only({"tables": {"table": [*ROWS.values()]}}, ["SGM", request_])


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_row_of_every_experiment_can_be_asked_for(name):
    outline = outline_of(name, Bench())
    *_, last = [stage for stage in stages_in(outline["tables"]) if isinstance(stage, Measurement)]
    assert repr(last) in map(repr, stages_in(only(outline, [last.name])))
