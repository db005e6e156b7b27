import json

import pytest

from fsgraph.experiments.catalog import EXPERIMENTS


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """One work folder for all experiments, so that they share their training."""
    return tmp_path_factory.mktemp("runs")


def times_of_writing(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.*")}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_runs_and_a_second_run_reuses_it(cli, work, tmp_path, name):
    command = ["reproduce", name, "--scale", "smoke", "--work", work, "-o", tmp_path]
    printed = cli(*command)
    assert "nan" not in printed

    record = json.loads((tmp_path / f"{name}-smoke.json").read_text())
    assert {"seed", "hardware", "versions"} <= record.keys()
    assert record["tables"]
    assert all(record["tables"].values())

    written = times_of_writing(work)
    assert written
    assert cli(*command) == printed
    assert times_of_writing(work) == written
