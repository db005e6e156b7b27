import numpy as np
import pytest
import torch
from PIL import Image

from fsgraph import FeatureSet
from fsgraph.data.episodes import Sampler
from fsgraph.data.images import decode, open_image
from fsgraph.data.sources import read_source


def picture(path, colour="red"):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (8, 8), colour).save(path, "PNG")
    return path


@pytest.mark.parametrize("seed", range(12))
def test_episodes_never_reuse_an_example_and_hide_the_order(seed):
    rng = np.random.default_rng(seed)
    way, shot, queries, unlabelled = rng.integers((2, 1, 1, 0), (6, 4, 4, 3)).tolist()
    labels = rng.permutation(np.arange(7).repeat(rng.integers(18, 30, 7))).astype(str)
    plan = Sampler(labels).draw(
        way=way,
        shot=shot,
        queries=queries,
        unlabelled=unlabelled,
        uneven=seed % 2 == 0,
        episodes=200,
        seed=seed,
    )
    rows = torch.cat([plan.support_rows, plan.query_rows], 1)
    truth = plan.classes.gather(1, torch.cat([plan.support_truth, plan.query_labels], 1))
    assert (rows.sort().values.diff() > 0).all() and (
        np.array(plan.names)[truth] == labels[rows]
    ).all()
    episodes = plan.gather(torch.zeros(len(labels), 1))
    assert (episodes.one_hot().sum(1) == shot).all() and episodes.oracle is None
    assert len(plan.support_truth[:, 0].unique()) == len(plan.query_labels[:, 0].unique()) == way


def test_a_feature_set_comes_back_as_it_was_saved(planted, tmp_path):
    planted.save(tmp_path / "f.npz")
    again = FeatureSet.load(tmp_path / "f.npz")
    assert torch.equal(again.features, planted.features)
    assert (again.labels == planted.labels).all() and (again.split == planted.split).all()


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"features": np.eye(2)}, "no array named labels"),
        ({"features": np.eye(2), "labels": [1]}, "2 rows"),
        ({"features": [[0], [np.inf]], "labels": [1, 2]}, "rows 1"),
        ({"features": np.ones(2), "labels": [1, 2]}, "shape"),
        ({"features": np.eye(2), "labels": np.array(["a", "b"], object)}, r"astype\(str\)"),
        ({"features": np.eye(2), "labels": [1, 2], "split": ["base", "later"]}, "'later'"),
        ({"features": np.eye(2), "labels": [1, 1], "split": ["base", "novel"]}, "several parts"),
        ({"features": np.eye(2), "labels": [1, 2], "meta": '{"version": 99}'}, "Upgrade"),
    ],
)
def test_a_bad_feature_set_is_refused_with_its_cause(tmp_path, arrays, cause):
    np.savez(tmp_path / "f.npz", **arrays)
    with pytest.raises(ValueError, match=cause):
        FeatureSet.load(tmp_path / "f.npz")


@pytest.mark.parametrize(
    ("image", "name", "seen"),
    [
        (Image.new("L", (4, 4), 100), "a.png", (100, 100, 100)),
        (Image.new("RGB", (4, 4), "blue").convert("P"), "a.gif", (0, 0, 255)),
        (Image.new("RGBA", (4, 4), (0, 0, 0, 0)), "a.png", (255, 255, 255)),
        (Image.new("CMYK", (4, 4), (0, 255, 255, 0)), "a.tif", (255, 0, 0)),
        (Image.fromarray(np.full((4, 4), 257 * 100, np.uint16)), "a.png", (100, 100, 100)),
    ],
)
def test_an_image_is_the_picture_that_a_person_sees(tmp_path, image, name, seen):
    image.save(tmp_path / name)
    assert open_image(tmp_path / name).getpixel((0, 0)) == seen


def test_a_changed_image_is_decoded_again(tmp_path):
    red = decode([picture(tmp_path / "a.png")], 4, tmp_path)
    blue = decode([picture(tmp_path / "a.png", "blue")], 4, tmp_path)
    assert red[0, :, 0, 0].tolist() == [255, 0, 0] and blue[0, :, 0, 0].tolist() == [0, 0, 255]


def test_a_folder_skips_hidden_files_and_names_the_rest(tmp_path, write):
    for name in ("cat/a.JPG", "cat/._a.JPG", "NA/deep/b.png", ".ipynb_checkpoints/c.png"):
        picture(tmp_path / name)
    write("cat/.DS_Store", "")
    write("cat/notes.txt", "")
    with pytest.warns(UserWarning, match="1 files.*notes.txt"):
        assert read_source(tmp_path).labels == ["NA", "cat"]


def test_parts_with_different_classes_are_a_class_split(toy_benchmark):
    assert set(read_source(toy_benchmark).columns["split"]) == {"base", "val", "novel"}


@pytest.mark.parametrize(
    "text",
    [
        'id,label,text\n007,NA,"one, two"\n8,yes,"three\nfour"\n',
        '\ufeffTickets\r\n\r\nID; Label ;TEXT\r\n007;NA;one, two\r\n;;\r\n8;yes;"three\r\nfour"\r\n',
        'text\tid\tlabel\none, two\t007\tNA\n"three\nfour"\t8\tyes',
    ],
)
def test_a_table_of_texts_as_people_save_it(write, text):
    source = read_source(write("t.csv", text))
    assert (source.labels, source.items) == (["NA", "yes"], ["one, two", "three\nfour"])
    assert source.columns["ids"] == ["007", "8"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("class,text\na,b\n", "columns label and path or text"),
        ("label,text\n,b\n", "no label on lines 2"),
        ("label,text\na,one, two\n", "Line 2 has more cells"),
        ("label,path\na,lost.png\n", r"lost.png \(line 2\)"),
        ("label,text\n", "no rows"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(write, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_source(write("t.csv", text))
