import pytest
import torch

from fsgraph.learners.regularized.span import Span, row_basis


@pytest.mark.parametrize("base_classes", [0, 3, 6, 8, 20])
def test_coordinates_keep_inner_products_however_full_the_space_is(base_classes):
    generator = torch.Generator().manual_seed(0)
    means = torch.randn(base_classes, 8, generator=generator)
    support = torch.randn(2, 4, 8, generator=generator)
    support[:, 1] = support[:, 0]

    span = Span.of(row_basis(means), support)
    coordinates = span.down(support)
    mean_coordinates = span.pad(means @ span.shared.T)
    close = {"atol": 1e-4, "rtol": 0}
    torch.testing.assert_close(coordinates @ coordinates.mT, support @ support.mT, **close)
    torch.testing.assert_close(coordinates @ mean_coordinates.T, support @ means.T, **close)
    torch.testing.assert_close(span.up(coordinates), support, **close)
