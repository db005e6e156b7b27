import pytest
import torch
from torch import nn

from fsgraph.encoders.backbones import BACKBONES, Backbone, Views, embed_pixels, make_backbone


def test_a_backbone_standardises_and_averages():
    imagenet_mean_plus_std = torch.tensor([0.714, 0.680, 0.631]).view(1, 3, 1, 1)
    features = Backbone([], dim=3)(imagenet_mean_plus_std.expand(1, 3, 4, 4))
    assert torch.allclose(features, torch.ones(1, 3))


def test_mix_is_applied_once_before_its_stage():
    backbone = Backbone([nn.ReLU(), nn.Identity()], dim=3)
    black = torch.zeros(1, 3, 2, 2)  # below -1 once standardised, so the ReLU gives 0
    assert backbone(black, mix=lambda x: x + 1, depth=0).tolist() == [[0, 0, 0]]
    assert backbone(black, mix=lambda x: x + 1, depth=1).tolist() == [[1, 1, 1]]


class LeftPixel(nn.Module):
    def forward(self, x):
        return x[..., :1].relu()


def test_mirror_and_root_averages_both_views_before_the_root():
    white_then_black = torch.tensor([255, 0], dtype=torch.uint8).expand(3, 3, 1, 2)
    plain = embed_pixels(Backbone([LeftPixel()], dim=3), white_then_black, batch=2)
    views = Views(mirror=True, root=True)
    both = embed_pixels(Backbone([LeftPixel()], dim=3, views=views), white_then_black)
    assert (plain > 2).all()  # and the mirror image, whose left pixel is black, gives 0
    assert torch.allclose(both, (plain / 2).sqrt())


WIDTHS = {
    "conv4": 64,
    "conv4-wide": 256,
    "conv4-gnn": 128,
    "small-resnet": 512,
    "resnet12": 640,
    "resnet18": 512,
    "resnet50": 2048,
    "wrn28-10": 640,
    "wrn28-10-dropout": 640,
}


@pytest.mark.parametrize("name", BACKBONES)
def test_backbones_have_their_published_widths(name):
    features = make_backbone(name)(torch.rand(2, 3, 32, 32))
    assert features.shape == (2, WIDTHS[name])
