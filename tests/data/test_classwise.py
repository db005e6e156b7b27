import numpy as np
import pytest
import torch

from fsgraph.data.classwise import count_by_class, mean_by_class, sum_by_class

CLASSES = 5


class ClaimsCuda(torch.Tensor):
    """Takes the CUDA branch on the CPU. That checks its arithmetic, and nothing of a GPU."""

    is_cuda = True


@pytest.fixture(params=[torch.Tensor, ClaimsCuda])
def tensor_type(request):
    return request.param


def random_rows(*batch):
    """Values and codes of seven rows. The first has no class, and the last class has no row."""
    generator = torch.Generator().manual_seed(0)
    values = torch.randn(*batch, 7, 2, generator=generator, dtype=torch.float64)
    codes = torch.randint(-1, CLASSES - 1, (*batch, 7), generator=generator)
    codes[..., 0] = -1
    return values, codes


@pytest.mark.parametrize("batch", [(), (1,), (4,), (2, 3)])
def test_sums_counts_and_means_agree_with_a_loop(batch, tensor_type):
    values, codes = random_rows(*batch)
    sums = sum_by_class(values.as_subclass(tensor_type), codes, CLASSES)
    means = mean_by_class(values.as_subclass(tensor_type), codes, CLASSES)
    counts = count_by_class(codes, CLASSES)
    assert sums.shape == means.shape == (*batch, CLASSES, 2)
    assert counts.shape == (*batch, CLASSES)

    for group in np.ndindex(batch):
        for code in range(CLASSES):
            members = values[group][codes[group] == code]
            mean = members.mean(0) if len(members) else torch.zeros(2).double()
            assert counts[group][code] == len(members)
            assert torch.allclose(sums[group][code], members.sum(0))
            assert torch.allclose(means[group][code], mean)


def test_an_unlabelled_row_reaches_no_class_whatever_it_holds(tensor_type):
    values = torch.tensor([[[torch.nan], [1.0]], [[2.0], [torch.inf]]]).as_subclass(tensor_type)
    codes = torch.tensor([[-1, 1], [0, -1]])
    assert sum_by_class(values, codes, 2).tolist() == [[[0], [1]], [[2], [0]]]


def test_no_rows_give_means_of_zero():
    means = mean_by_class(torch.empty(0, 3), torch.empty(0, dtype=torch.long), 2)
    assert means.tolist() == [[0, 0, 0], [0, 0, 0]]


def test_gradients_are_right_to_second_order(tensor_type):
    values, codes = random_rows(2)

    def cubed_means(values):  # a mean is linear, and alone would have no second derivative
        return mean_by_class(values.as_subclass(tensor_type), codes, CLASSES) ** 3

    assert torch.autograd.gradcheck(cubed_means, values.requires_grad_())
    assert torch.autograd.gradgradcheck(cubed_means, values)
