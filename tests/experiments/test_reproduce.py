import json

import pytest

from fsgraph.experiments.catalog import EXPERIMENTS


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_runs_and_a_second_run_reuses_it(cli, work, tmp_path, name):
    command = ["reproduce", name, "--scale", "smoke", "--work", work, "-o", tmp_path]
    first = cli(*command)
    record = json.loads((tmp_path / f"{name}-smoke.json").read_text())
    assert all(record["tables"].values()) and {"seed", "hardware", "versions"} <= record.keys()
    assert "nan" not in first
    stamps = {path: path.stat().st_mtime_ns for path in work.rglob("*.*")}
    assert cli(*command) == first and stamps == {
        path: path.stat().st_mtime_ns for path in work.rglob("*.*")
    }
