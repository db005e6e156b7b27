import pytest
import torch

from fsgraph.basics.runtime import mixed_precision, seeded


@pytest.mark.parametrize(
    ("capabilities", "enabled", "expected"),
    [
        ({"avx512_bf16": True}, True, True),
        ({"avx512_bf16": True}, False, False),
        ({"avx512_bf16": False}, True, False),
        ({"neon": True}, True, False),
    ],
)
def test_a_cpu_uses_bfloat16_only_if_it_is_native(monkeypatch, capabilities, enabled, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    with mixed_precision(torch.device("cpu"), enabled):
        assert torch.is_autocast_enabled("cpu") == expected


def test_the_generator_is_put_back_after_an_error():
    before = torch.get_rng_state()
    with pytest.raises(KeyError), seeded(3):
        torch.rand(1)
        raise KeyError
    assert torch.equal(torch.get_rng_state(), before)


def test_every_gpus_generator_is_seeded_and_put_back(monkeypatch):
    second_gpu = torch.Generator().manual_seed(5)
    monkeypatch.setattr(torch.cuda, "default_generators", (torch.Generator(), second_gpu))
    before = second_gpu.get_state()
    with seeded(3):
        assert second_gpu.initial_seed() == torch.initial_seed() != 5
    assert torch.equal(second_gpu.get_state(), before)
