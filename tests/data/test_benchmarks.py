import json
import shutil
import zlib

import numpy as np
import pytest
import torch
from PIL import Image

from fsgraph.data.benchmarks import ImageNetFS, class_split, listed_classes, read_benchmark
from fsgraph.data.fixed_test import lowshot_plan
from fsgraph.data.toy_images import toy_images
from fsgraph.experiments.running.bench import Bench
from fsgraph.experiments.running.stages import Runner
from fsgraph.experiments.shen.many_classes import draws_of, features_for
from fsgraph.training.recipes import get_recipe


def fill(folder, count):
    """Make a class folder of random pictures, named like `class_parent_0.png`."""
    folder.mkdir(parents=True)
    for number in range(count):
        name = f"{folder.name}_{folder.parent.name}_{number}.png"
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        Image.fromarray(rng.integers(0, 255, (8, 8, 3), np.uint8)).save(folder / name)


def test_both_layouts_of_mini_imagenet_agree(toy_benchmark, tmp_path):
    (tmp_path / "images").mkdir()
    for part in ("train", "val", "test"):
        lines = ["filename,label"]
        for file in sorted(toy_benchmark.glob(f"{part}/*/*")):
            shutil.copy(file, tmp_path / "images")
            lines.append(f"{file.name},{file.parent.name}")
        (tmp_path / f"{part}.csv").write_text("\n".join(lines))

    from_folders = read_benchmark(toy_benchmark).decode(16, tmp_path)
    from_tables = read_benchmark(tmp_path, "mini-imagenet").decode(16, tmp_path)
    assert torch.equal(from_folders.pixels, from_tables.pixels)
    assert from_folders.labels.tolist() == from_tables.labels.tolist()
    assert from_folders.split.tolist() == from_tables.split.tolist()

    (tmp_path / "images" / "0000.png").unlink()
    with pytest.raises(ValueError, match=r"not in images/: 0000\.png"):
        read_benchmark(tmp_path, "mini-imagenet")


@pytest.mark.parametrize(
    ("folder", "split"), [("train", "base"), ("val", "val"), ("test", "novel")]
)
def test_mini_imagenets_folders_are_our_parts(toy_benchmark, folder, split):
    table = read_benchmark(toy_benchmark).table
    classes = {entry.name for entry in (toy_benchmark / folder).iterdir()}
    assert set(table.label[table.split == split]) == classes


def test_the_class_split_is_fixed_whatever_the_order_of_the_labels():
    expected = {"cat": "base", "ant": "base", "bee": "val", "dog": "novel"}
    assert class_split(["dog", "cat", "dog", "bee", "ant"], (2, 1, 1)) == expected


def test_tiny_imagenet_in_its_original_layout_holds_out_a_fifth(tmp_path):
    root = tmp_path / "Tiny_ImageNet-200"
    for label in "ab":
        fill(root / "train" / label / "images", 5)
    table = read_benchmark(root).table
    assert list(table.label) == list("aaaaabbbbb")
    assert list(table.role) == (["train"] * 4 + ["test"]) * 2


def test_an_empty_omniglot_folder_is_filled_through_torchvision(tmp_path, monkeypatch):
    def download(root, background, download):
        half = "background" if background else "evaluation"
        for character in range(8):
            fill(root / f"omniglot-py/images_{half}/{half[0]}/character{character}", 2)

    monkeypatch.setattr("torchvision.datasets.Omniglot", download)
    (tmp_path / "omniglot").mkdir()
    images = read_benchmark(tmp_path / "omniglot").decode(8, tmp_path)
    assert len(set(images.labels)) == 4 * 16

    upright = images.pixels[images.labels == "e/character3/0"]
    turned = images.pixels[images.labels == "e/character3/90"]
    assert len(upright) == 2
    assert torch.equal(turned, upright.rot90(1, (2, 3)))

    characters = [label.rpartition("/")[0] for label in images.labels]
    assert len(set(zip(characters, images.split))) == 16  # a character's turns share its part


@pytest.fixture(scope="module")
def names():
    """Twenty WordNet ids, in an order that is not the sorted one."""
    return sorted(set(toy_images().labels.tolist()), reverse=True)


@pytest.fixture
def ilsvrc(tmp_path, names):
    """Eight training images a class. Draw 1 takes images 1 and 7, and draw 2 takes 2 and 7."""
    root = tmp_path / "imagenet-fs"
    for name in names:
        fill(root / "train" / name, 8)
        fill(root / "val" / name, 2)
    numbers = list(range(20))
    index = {
        "label_names": names,
        "base_classes": numbers[:8],
        "base_classes_1": numbers[:4],
        "base_classes_2": numbers[4:8],
        "novel_classes_1": numbers[8:14],
        "novel_classes_2": numbers[14:],
    }
    (root / "label_idx.json").write_text(json.dumps(index))
    for draw in (1, 2):
        shots = [[8 * number + draw, 8 * number + 7] for number in numbers]
        (root / f"splitfile_{draw}.json").write_text(json.dumps(shots))
    return root


def test_imagenet_fs_takes_the_listed_shots_in_the_benchmarks_order(ilsvrc, names):
    table = read_benchmark(ilsvrc).table
    train = table[table.role == "train"]
    last_class = train[train.label == names[-1]]
    assert [path.stem[-1] for path in last_class.path] == ["1", "2", "7"]
    assert set(table[table.split == "novel"].label) == set(names[14:])
    assert (train.split == "base").sum() == 64
    assert ImageNetFS.read(ilsvrc).rivals == {"val": names[:4], "novel": names[4:8]}


def test_an_incomplete_ilsvrc_is_refused(ilsvrc, names):
    for file in list((ilsvrc / "train" / names[0]).iterdir())[:3]:
        file.unlink()
    with pytest.raises(ValueError, match="not the complete"):
        read_benchmark(ilsvrc)


def test_the_paper_scale_protocol_ranks_each_half_of_the_base_classes(
    ilsvrc, names, tmp_path, monkeypatch
):
    monkeypatch.setattr(
        "fsgraph.experiments.running.networks.get_recipe",
        lambda name, scale: get_recipe(name, "smoke"),
    )
    monkeypatch.setattr(
        "fsgraph.training.objectives.plain.BaselinePlusPlus.validate", lambda self: 0.0
    )
    bench = Bench(data=ilsvrc.parent, scale="paper", work=tmp_path)
    features = Runner(bench).fill(features_for(bench, "novel"))
    draws = draws_of(bench, seeded=5)
    assert set(features.labels[features.split == "base"]) == set(names[4:8])
    plan = lowshot_plan(features, "novel", 1, draws)
    assert [{key[-5] for key in features.ids[rows]} for rows in plan.support_rows] == [{"1"}, {"2"}]
    assert all("_val_" in key for key in features.ids[plan.query_rows[0]])


def test_any_folder_of_three_parts_is_a_benchmark(tmp_path):
    for folder in ["train/a", "train/b", "Validation/c", "test/d"]:
        fill(tmp_path / folder, 1)
    table = read_benchmark(tmp_path).table
    assert dict(zip(table.label, table.split)) == dict(a="base", b="base", c="val", d="novel")

    fill(tmp_path / "test/a", 1)
    with pytest.raises(ValueError, match="share classes"):
        read_benchmark(tmp_path)


def test_cifar_fs_pools_the_parts_and_needs_every_class(tmp_path):
    root = tmp_path / "CIFAR_FS"
    for label in [*listed_classes("cifar-fs"), "unicorn"]:
        fill(root / "train" / label, 1)
    fill(root / "test/whale", 2)
    table = read_benchmark(root).table
    assert table.split.value_counts().to_dict() == {"base": 64, "val": 16, "novel": 22}

    shutil.rmtree(root / "train/otter")
    with pytest.raises(ValueError, match="these classes: otter"):
        read_benchmark(root)


def test_cub_is_read_as_its_archive_unpacks(tmp_path):
    root = tmp_path / "CUB_200_2011"
    for number in range(1, 201):
        fill(root / f"images/{number:03}.Bird", 1)
    (root / "parts").mkdir()
    assert list(read_benchmark(root).table.split[:5]) == ["base", "val", "base", "novel", "base"]
