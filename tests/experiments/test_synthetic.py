from fsgraph.experiments.synthetic import synthetic
from fsgraph.experiments.workspace import Workspace


def test_the_stages_keep_the_names_that_version_0_1_gave_them(tmp_path):
    """Their hash covers the learners' settings, so a new field of `FineTune` would change it."""
    workspace = Workspace(scale="smoke", work=tmp_path, out=tmp_path)
    synthetic(workspace)
    stages = sorted(path.name for path in (workspace.home / "stages").iterdir())
    assert stages == ["synthetic-2adac7d90b.json", "synthetic-589ac80dbc.json"]
