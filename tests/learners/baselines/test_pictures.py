"""The learners that own their convolutions."""

import pytest

from fsgraph import Sampler, check_learner, get_recipe, part
from fsgraph.basics.errors import InputError
from fsgraph.basics.runtime import seeded
from fsgraph.data.toy_images import toy_images
from fsgraph.encoders.own import PIXELS, backbone_of
from fsgraph.learners.baselines.maml import MAML
from fsgraph.learners.baselines.relation import Relation
from fsgraph.learners.contract import extras_of
from fsgraph.learners.prior.with_prior import WithPrior
from fsgraph.training.train import embed_images, make_objective

DIM = 3 * 16 * 16
with seeded(0):
    LEARNERS = {
        "pooled MAML": MAML(DIM, frozen=False, test_steps=2),
        "strided MAML": MAML(DIM, frozen=False, test_steps=2, strided=True),
        "Relation": Relation(DIM, frozen=False),
    }


@pytest.mark.parametrize("name", LEARNERS)
def test_conformance(name):
    pictures = embed_images(backbone_of(PIXELS, None, 16, None), toy_images())
    sampler = Sampler(pictures.labels, pictures.split == "novel")
    plan = sampler.draw(way=5, shot=2, queries=2, episodes=2, seed=0, unlabelled=1)
    learner = LEARNERS[name].eval()
    check_learner(learner, part(pictures, "base"), None, plan.gather(pictures.features))
    assert extras_of(learner).transductive == ("MAML" in name)


@pytest.mark.parametrize("name", LEARNERS)
def test_from_pixels_there_is_no_form_with_the_graph(name):
    assert extras_of(LEARNERS[name]).adapted is None
    with pytest.raises(InputError, match="trained on a feature set"):
        WithPrior(LEARNERS[name])


@pytest.mark.parametrize(
    ("recipe", "backbone", "message"),
    [
        ("maml-omniglot", "conv4", "brings its own network"),
        ("protonet", PIXELS, "needs a network"),
        ("sgm", PIXELS, "needs a network"),
        ("qiao", "conv4", "learns from a feature set"),
    ],
)
def test_a_backbone_that_does_not_fit_is_refused(recipe, backbone, message):
    with pytest.raises(InputError, match=message):
        make_objective(get_recipe(recipe, "smoke").but(backbone=backbone), toy_images())


@pytest.mark.parametrize("name", ["maml", "relation"])
def test_from_a_folder_of_pictures_to_a_result(cli, toy_benchmark, tmp_path, monkeypatch, name):
    monkeypatch.setattr("fsgraph.training.objectives.episodic._VALIDATION_CLASS_DRAWS", 0)
    monkeypatch.setattr("fsgraph.training.objectives.episodic._MIN_VALIDATION_EPISODES", 5)
    run = tmp_path / "run"
    cli("train", name, toy_benchmark, "--scale", "smoke", "--size", 16, "--way", 3, "-o", run)
    cli("embed", toy_benchmark, "--encoder", run, "-o", tmp_path / "pictures.npz")
    task = ["--way", 3, "--queries", 2, "--episodes", 10, "--json"]
    result = cli("evaluate", tmp_path / "pictures.npz", "--checkpoint", run, *task)
    assert result["settings"]["transductive"] == (name == "maml")
    assert result["baseline"]["mean"] > 0
