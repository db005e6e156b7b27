import pytest
import torch

from fsgraph.analysis.metrics import calibration_error
from fsgraph.classifier.calibration import Trial, fit_scaling


def test_probabilities_are_calibrated(classifier, held_out):
    chances = classifier.predict_proba(held_out.features)
    is_right = classifier.classes_[chances.argmax(1)] == held_out.labels
    assert calibration_error(chances.max(1), is_right) < 0.06


def test_a_planted_temperature_and_bias_for_rare_classes_are_found():
    generator = torch.Generator().manual_seed(0)
    counts = torch.tensor([1.0, 50.0]).repeat(100)
    dots = torch.randn(3000, 200, generator=generator)
    chances = (2 * dots + 1 / counts).softmax(1)
    trial = Trial(
        dots=dots,
        lengths=torch.zeros(200),
        counts=counts,
        truth=torch.multinomial(chances, 1, generator=generator)[:, 0],
        weights=torch.full((3000,), 1 / 3000),
        is_stand_in=torch.zeros(3000, dtype=torch.bool),
    )
    scaling = fit_scaling([trial], temperature=1.0)
    assert scaling.inverse_temperature == pytest.approx(2, abs=0.15)
    assert scaling.rare_bias == pytest.approx(1, abs=0.3)
    assert scaling.rare_sharpness == pytest.approx(0, abs=0.1)
