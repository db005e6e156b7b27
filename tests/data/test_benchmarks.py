import json
import shutil

import numpy as np
import pytest
import torch
from PIL import Image

from fsgraph.data.benchmarks import read_benchmark
from fsgraph.data.synthetic import toy_images
from fsgraph.experiments import imagenet_fs
from fsgraph.experiments.bench import Bench
from fsgraph.training.recipes import get_recipe


def fill(folder, count):
    folder.mkdir(parents=True)
    for i in range(count):
        pixels = np.random.default_rng(i).integers(0, 255, (8, 8, 3), np.uint8)
        Image.fromarray(pixels).save(folder / f"{folder.name}_{folder.parent.name}_{i}.png")


def test_both_layouts_of_mini_imagenet_agree(toy_benchmark, tmp_path):
    (tmp_path / "images").mkdir()
    for part in ("train", "val", "test"):
        files = sorted(toy_benchmark.glob(f"{part}/*/*"))
        rows = [
            f"{shutil.copy(file, tmp_path / 'images').rpartition('/')[2]},{file.parent.name}"
            for file in files
        ]
        (tmp_path / f"{part}.csv").write_text("\n".join(["filename,label", *rows]))
    a, b = (
        read_benchmark(root, "mini-imagenet").decode(16, tmp_path)
        for root in (toy_benchmark, tmp_path)
    )
    assert (
        torch.equal(a.pixels, b.pixels)
        and (a.labels == b.labels).all()
        and (a.split == b.split).all()
    )
    (tmp_path / "images" / files[0].name).unlink()
    with pytest.raises(ValueError, match=files[0].name):
        read_benchmark(tmp_path, "mini-imagenet")


def test_an_empty_omniglot_folder_is_filled_through_torchvision(tmp_path, monkeypatch):
    def download(root, background, download):
        half = "background" if background else "evaluation"
        for character in range(8):
            fill(root / f"omniglot-py/images_{half}/{half[0]}/character{character}", 2)

    monkeypatch.setattr("torchvision.datasets.Omniglot", download)
    (tmp_path / "omniglot").mkdir()
    images = read_benchmark(tmp_path / "omniglot").decode(8, tmp_path)
    assert len(set(images.labels)) == 4 * 16 and torch.equal(
        images.pixels[32], images.pixels[0].rot90(1, (1, 2))
    )
    characters = {
        (label.rpartition("/")[0], part) for label, part in zip(images.labels, images.split)
    }
    assert len(characters) == 16  # all turns of a character are in one part


@pytest.fixture
def ilsvrc(tmp_path):
    """Twenty classes of eight training images, numbered in an order that is not the sorted one."""
    root, names = tmp_path / "imagenet-fs", sorted(set(toy_images().labels.tolist()), reverse=True)
    for name in names:
        fill(root / "train" / name, 8)
        fill(root / "val" / name, 2)
    spans = {"base_classes": (0, 8), "base_classes_1": (0, 4), "base_classes_2": (4, 8)}
    spans |= {"novel_classes_1": (8, 14), "novel_classes_2": (14, 20)}
    index = {key: list(range(*span)) for key, span in spans.items()}
    (root / "label_idx.json").write_text(json.dumps(index | {"label_names": names}))
    for draw in (1, 2):
        (root / f"splitfile_{draw}.json").write_text(
            json.dumps([[8 * c + draw, 8 * c + 7] for c in range(20)])
        )
    return root, names


def test_imagenet_fs_takes_the_listed_shots_in_the_benchmarks_order(ilsvrc):
    root, names = ilsvrc
    table = read_benchmark(root).table
    train = table[table.role == "train"]
    assert [path.stem[-1] for path in train[train.label == names[-1]].path] == ["1", "2", "7"]
    assert (
        set(table[table.split == "novel"].label) == set(names[14:])
        and (train.split == "base").sum() == 64
    )
    for file in list((root / "train" / names[0]).iterdir())[:3]:
        file.unlink()
    with pytest.raises(ValueError, match="not the complete"):
        read_benchmark(root)


def test_the_paper_scale_protocol_ranks_each_half_of_the_base_classes(
    ilsvrc, tmp_path, monkeypatch
):
    root, names = ilsvrc
    monkeypatch.setattr(
        "fsgraph.experiments.bench.get_recipe", lambda name, scale: get_recipe(name, "smoke")
    )
    monkeypatch.setattr("fsgraph.training.pretraining.BaselinePlusPlus.validate", lambda self: 0.0)
    features, draws = imagenet_fs._data(
        Bench(data=root.parent, scale="paper", work=tmp_path), "novel"
    )
    assert set(features.labels[features.split == "base"]) == set(names[4:8])
    plan = imagenet_fs.lowshot_plan(features, "novel", 1, draws)
    assert [{key[-5] for key in features.ids[rows]} for rows in plan.support_rows] == [{"1"}, {"2"}]
    assert all("_val_" in key for key in features.ids[plan.query_rows[0]])
