from fsgraph.experiments.running.bench import Bench
from fsgraph.experiments.running.stages import Runner
from fsgraph.experiments.running.tuning import Method
from fsgraph.experiments.shen.many_classes import features_for, tuned_tables
from fsgraph.learners.regularized.sgm import SGM


class NovelFirst(SGM):
    def all_scores(self, episodes):
        scores = super().all_scores(episodes)
        scores[..., : episodes.way] += 100
        return scores


def test_neglecting_the_base_classes_is_punished_and_the_bias_mends_it(tmp_path):
    bench = Bench(scale="smoke", work=tmp_path)
    features = Runner(bench).fill(features_for(bench, "novel"))
    method = Method("novel first", features, NovelFirst, {"steps": [1]})
    tables = tuned_tables(bench, method, features, shot=1, generalized=True)
    (among_novel,) = tables["top-5 among novel"]
    unbiased, biased = tables["top-5 among all"]

    assert unbiased["baseline_novel"] == among_novel["baseline"]
    assert unbiased["baseline_base"].mean == unbiased["baseline"].mean == 0
    assert biased["chosen"]["bias"]["baseline"] < -90
    assert biased["baseline"].mean > 10
