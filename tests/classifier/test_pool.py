import numpy as np
import pytest
import sklearn
import torch
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline

from fsgraph import GraphClassifier


@pytest.fixture(scope="module")
def one_per_family(planted):
    return np.isin(planted.labels, planted.classes[::8])


@pytest.fixture(scope="module")
def two_each(planted, rank, one_per_family):
    return planted[one_per_family & (rank < 2)]


@pytest.fixture(scope="module")
def pool(planted, rank, one_per_family):
    return planted[one_per_family & (rank >= 2) & (rank < 25)].features


def test_unlabelled_examples_help_however_they_are_given(
    planted, rank, one_per_family, two_each, pool
):
    test = planted[one_per_family & (rank >= 25)]
    alone = GraphClassifier().fit(two_each.features, two_each.labels)
    helped = GraphClassifier().fit(two_each.features, two_each.labels, unlabelled=pool)
    assert helped.score(test.features, test.labels) > alone.score(test.features, test.labels)
    assert helped.counts_.tolist() == [2] * 6
    assert helped.report_["pool"] == "unchecked"

    labels = list(two_each.labels) + [None] * len(pool)
    mixed = GraphClassifier().fit(torch.cat([two_each.features, pool]), labels)
    assert np.allclose(mixed.predict_proba(test.features), helped.predict_proba(test.features))


def test_a_pool_that_does_not_help_changes_nothing(train, held_out, baseline):
    strangers = 5 * np.random.default_rng(0).normal(size=(500, 32))
    classifier = GraphClassifier(class_prior="equal")
    classifier.fit(train.features, train.labels, unlabelled=strangers)
    assert classifier.report_["pool"] == "ignored"
    expected = baseline.predict_proba(held_out.features)
    assert np.allclose(classifier.predict_proba(held_out.features), expected, atol=0.02)


def test_in_a_pipeline(two_each, pool):
    def pipeline(**options):
        return Pipeline([("pca", PCA(8, random_state=0)), ("model", GraphClassifier())], **options)

    x = two_each.features.numpy()
    labels = list(two_each.labels) + [None] * len(pool)
    as_rows = pipeline().fit(np.concatenate([x, pool]), labels)
    assert as_rows["model"].model_.corpus.of_kind("unlabelled").x.shape == (len(pool), 8)

    with sklearn.config_context(enable_metadata_routing=True):
        routed = pipeline(transform_input=["unlabelled"])
        routed.fit(x, two_each.labels, unlabelled=pool.numpy())
    assert np.allclose(
        routed["model"].model_.corpus.of_kind("unlabelled").x,
        routed["pca"].transform(pool),
        atol=1e-5,
    )

    with pytest.raises(ValueError, match="transform_input"):
        pipeline().fit(x, two_each.labels, model__unlabelled=pool)
