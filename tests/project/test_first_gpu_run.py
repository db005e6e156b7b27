"""The script's own logic. Its real parts are rehearsed with `--scale smoke`."""

import time

import numpy as np
import pytest
import torch

from fsgraph import FeatureSet
from fsgraph.basics.storage import save_tensors
from fsgraph.training.cost import stand_in
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import load_trained, make_objective


@pytest.fixture
def script(tool):
    return tool("first_gpu_run")


def test_a_part_that_fails_or_hangs_does_not_cost_the_next_ones(script, tmp_path):
    part = script["Part"]
    once = tmp_path / "once"
    stops_once = f"import os; print('' if os.path.exists({str(once)!r}) else 'Stopped in time')"
    parts = [
        part("fails", ["-c", "raise SystemExit('a wrong answer')"], share=60),
        part("hangs", ["-c", "import time; time.sleep(600)"], share=0.2),
        part("long", ["-c", stops_once]),
        part("last", ["-c", "pass"]),
    ]
    packed = []

    def call():
        deadline = time.monotonic() + 600
        return [*script["run_parts"](parts, deadline, tmp_path, lambda: packed.append(1)).values()]

    assert call() == ["failed", "stopped", "stopped", "not begun"]
    once.touch()
    assert call() == ["failed", "stopped", "done", "done"]
    assert len(packed) == 5
    assert (tmp_path / "log.txt").read_text().count("a wrong answer") == 1


def test_resnet_12_and_its_features_come_back_in_small_files(script, tmp_path):
    run, out = tmp_path / "run", tmp_path / "out"
    recipe = get_recipe("rotation", "gpu")
    objective = make_objective(recipe, stand_in(recipe, dim=0, device="cpu"))
    header = {"recipe": recipe.to_json(), "dim": objective.dim, "log": []}
    save_tensors(run / "best.safetensors", "checkpoint", objective.state_dict(), header)
    (run / "metrics.csv").write_text("step\n")
    labels = np.arange(100).astype(str).repeat(140)  # all of these would not fit
    np.savez(run / "features.npz", features=torch.randn(len(labels), 640).half(), labels=labels)

    script["pack"](tmp_path, run, out)

    assert max(file.stat().st_size for file in out.iterdir()) < 16 * 2**20
    assert len(FeatureSet.load(out / "features.npz")) == 100 * 100
    pieces = sorted(out.glob("backbone.safetensors.part*"))
    assert len(pieces) == 2
    joined = tmp_path / "backbone.safetensors"
    joined.write_bytes(b"".join(piece.read_bytes() for piece in pieces))
    restored = load_trained(joined).backbone.state_dict()
    torch.testing.assert_close(restored, objective.backbone.state_dict(), atol=1e-3, rtol=0)
