import numpy as np
import pytest


@pytest.fixture(scope="module")
def scored(classifier, held_out):
    report = classifier.score_report(held_out.features, held_out.labels)
    return report.rows, report.summary


def test_the_baseline_is_the_classifier_that_never_had_a_graph(
    scored, classifier, baseline, held_out
):
    rows, _ = scored
    assert rows.baseline.tolist() == baseline.predict(held_out.features).tolist()
    assert rows.graph.tolist() == classifier.predict(held_out.features).tolist()
    assert ((rows["rank"] == 0) == (rows.graph == rows.label)).all()

    codes = np.searchsorted(baseline.classes_, held_out.labels)
    chance = baseline.predict_proba(held_out.features)[np.arange(len(codes)), codes]
    assert np.allclose(rows.hardness, np.log((1 - chance) / chance), atol=1e-3)


def test_severity_is_one_within_a_family_and_two_outside(scored):
    rows, summary = scored
    for arm in ("graph", "baseline"):
        mistakes = rows[rows[arm] != rows.label]
        said, meant = (mistakes[column].str[1:].astype(int) // 8 for column in (arm, "label"))
        assert summary["severity"][arm] == pytest.approx(1 + np.mean(said != meant))


def test_falling_back_names_fewer_classes_and_still_informs(scored):
    _, summary = scored
    fallback = summary["fallback"]["graph"]
    assert 0 < fallback["accuracy"] < summary["top_k"]["1"]
    assert fallback["accuracy"] < fallback["information"] < 90


def test_python_gives_the_report_that_the_command_gives(cli, classifier, planted, tmp_path):
    rows = planted[::7]  # some are the model's own
    classifier.save(tmp_path / "model")
    rows.save(tmp_path / "rows.npz")
    report = classifier.score_report(rows.features, rows.labels, top=2)
    assert report.summary["own_examples"] > 0

    command = ["score", tmp_path / "model", tmp_path / "rows.npz", "--top", 2]
    assert cli(*command, "--json") == report.summary
    assert cli(*command, "--report", tmp_path / "theirs.html").strip() == str(report)
    report.write(tmp_path / "ours.html")
    assert "Audit of the labels" in (tmp_path / "ours.html").read_text()
