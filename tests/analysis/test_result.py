import pytest

from fsgraph import evaluate


@pytest.fixture(scope="module")
def result(planted, tree):
    return evaluate(planted, graph=tree, way="all", episodes=10)


def test_the_tables_agree_with_the_means(planted, result):
    classes = result.per_class()
    assert list(classes.index) == sorted(set(planted.labels[planted.split == "novel"]))
    assert set(classes.queries) == {10 * 15}
    assert classes.gain.mean() == pytest.approx(result.gain.mean)

    episodes = result.per_episode()
    standard_error = (episodes.graph - episodes.baseline).sem()
    t_with_nine_degrees = 2.262
    assert result.gain.ci95 == pytest.approx(t_with_nine_degrees * standard_error, rel=1e-3)


def test_the_terminal_and_the_notebook_show_the_gain(result):
    for shown in (repr(result), result._repr_html_()):
        assert "prior: 12-way 1-shot, 10 episodes" in shown
        assert f"{result.gain.mean:+.2f} ± {result.gain.ci95:.2f}" in shown


def test_a_comparison_takes_the_graph_arm_unless_told_otherwise(result):
    assert result.compare(result, other_arm="baseline") == result.gain
    assert result.compare(result, arm="shuffled", other_arm="baseline") == result.shuffled_gain
    with pytest.raises(ValueError, match="Unknown arm 'text'"):
        result.compare(result, arm="text")


def test_only_the_same_episodes_compare(planted):
    one_shot = evaluate(planted, episodes=20)
    assert evaluate(planted, shot=5, episodes=20).compare(one_shot).mean > 10
    with pytest.raises(ValueError, match="different episodes"):
        one_shot.compare(evaluate(planted, episodes=20, seed=1))
