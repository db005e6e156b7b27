import pytest
import torch

from fsgraph.encoders.backbones import BACKBONES, make_backbone

WIDTHS = {
    "conv4": 64,
    "conv4-wide": 256,
    "small-resnet": 512,
    "resnet12": 640,
    "resnet18": 512,
    "resnet50": 2048,
    "wrn28-10": 640,
}


@pytest.mark.parametrize("name", BACKBONES)
def test_backbones_have_their_published_widths(name):
    features = make_backbone(name)(torch.rand(2, 3, 32, 32))
    assert features.shape == (2, WIDTHS[name])
