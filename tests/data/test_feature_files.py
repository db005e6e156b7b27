"""Feature sets as other code writes them."""

import json
import pickle
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch

from fsgraph import FeatureSet
from fsgraph.basics.errors import InputError
from fsgraph.data.columns import Columns
from fsgraph.data.feature_files import is_feature_file
from fsgraph.data.features import has_integer_labels
from fsgraph.data.sources import open_features, open_source

X = np.arange(1, 25, dtype=np.float32).reshape(6, 4)
NAMES = ["cat", "cat", "cat", "train", "train", "überall"]
CODES = np.array([0, 0, 0, 1, 1, 2])
BY_NAME = {name: X[np.equal(NAMES, name)] for name in NAMES}
BY_CODE = dict(enumerate(BY_NAME.values()))
TENSOR = torch.from_numpy(X)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    """Writes a file as the library of its extension does, and gives its path."""
    path = Path(name)
    if ".parquet" in name:
        pd.DataFrame(content).to_parquet(path)
    elif path.suffix.lower() in (".h5", ".hdf5"):
        with h5py.File(path, "w") as file:
            file.update(content)
    elif path.suffix in (".pt", ".pth"):
        torch.save(content, path)
    elif path.suffix == ".npz":
        np.savez(path, **content)
    elif path.suffix == ".npy":
        np.save(path, content)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else pickle.dumps(content))
    return path


def padded(array):
    return np.concatenate([array, np.zeros_like(array[:2])])


def refusal(path):
    with pytest.raises(InputError) as caught:
        FeatureSet.load(path)
    return str(caught.value)


NAMED = [
    ("f.parquet", {"Embedding": list(X), "Label": NAMES}),
    ("f.parquet", {"dino": list(X), "label": pd.Categorical(NAMES)}),
    ("f.parquet", {"vector": list(X.astype(np.int8)), "labels": [[name] for name in NAMES]}),
    ("f.parquet", pd.DataFrame(X, index=[9, 3, 4, 1, 0, 7]).add_prefix("f").assign(label=NAMES)),
    ("f.parquet", pd.DataFrame(X, columns=list("wxyz")).assign(label=NAMES)),
    ("f.parquet.gzip", {"embedding": list(X), "class_name": NAMES}),
    ("f.H5", {"features": X, "labels": NAMES, "logits": X[:, :3]}),
    ("f.h5", {"val/features": X[:, :, None, None], "val/labels": NAMES}),
    ("f.h5", BY_NAME),
    ("f.h5", {f"{name}/features": rows for name, rows in BY_NAME.items()}),
    ("f.h5", {f"{name}/{row}.jpg": X[row] for row, name in enumerate(NAMES)}),
    ("f.pt", {"feats": TENSOR.bfloat16(), "labels": NAMES, "model": "resnet"}),
    ("f.pt", (TENSOR.clone().requires_grad_(), NAMES)),
    ("f.pt", {name: torch.from_numpy(rows) for name, rows in BY_NAME.items()}),
    ("f.pth", {name: list(torch.from_numpy(rows)) for name, rows in BY_NAME.items()}),
    ("f.npz", {"X_train": X, "y_train": NAMES}),
    ("f.npz", BY_NAME),
]
NUMBERED = [
    ("f.parquet", {"features": list(X), "label": CODES}),
    ("f.hdf5", {"all_feats": padded(X), "all_labels": padded(CODES), "count": [6]}),
    ("f.hdf5", {"features": padded(X), "labels": padded(CODES), "count": 6}),
    ("f.hdf5", {"data": X, "label": CODES[:, None], "count": 3}),
    ("f.pt", {"features": list(TENSOR.split(4)), "targets": torch.from_numpy(CODES)}),
    ("f.pt", {"features": list(TENSOR), "labels": list(torch.from_numpy(CODES))}),
    ("f.pt", {"features": list(TENSOR.split(4)), "y": list(torch.from_numpy(CODES).split(4))}),
    ("f.pt", [torch.from_numpy(CODES), TENSOR]),
    ("f.pt", {code: torch.from_numpy(rows) for code, rows in BY_CODE.items()}),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "content"), NAMED)
def test_each_layout_gives_the_same_set(name, content):
    assert is_feature_file(save(name, content))
    data = FeatureSet.load(name)
    assert data.features.tolist() == X.tolist()
    assert data.labels.tolist() == NAMES


@pytest.mark.parametrize(("name", "content"), NUMBERED)
def test_integer_labels_stay_integers_and_padding_is_left_out(name, content):
    data = FeatureSet.load(save(name, content))
    assert data.features.tolist() == X.tolist()
    assert data.labels.tolist() == CODES.astype(str).tolist()
    assert has_integer_labels(data)


@pytest.mark.parametrize("content", [TENSOR.reshape(3, 2, 4), list(TENSOR.split(2))])
def test_matrices_with_no_names_are_numbered_with_a_warning(content):
    with pytest.warns(UserWarning, match="each of its 3 matrices is read as a class"):
        assert FeatureSet.load(save("f.pt", content)).labels.tolist() == list("001122")


@pytest.mark.parametrize(
    ("name", "list_name", "content"),
    [
        ("pets.npy", "pets_labels.txt", "\ufeff" + "\r\n".join(NAMES) + "\r\n\r\n"),
        ("pets.npy", "pets.labels.csv", "Id;Label\n" + "".join(f"7;{one}\n" for one in NAMES)),
        ("val_features.npy", "val_labels.npy", np.array(NAMES)),
        ("embeddings.npy", "labels.TXT", "\n".join(NAMES)),
        ("X_train.npy", "y_train.npy", np.array(NAMES)),
        ("trainfeat.pth", "trainlabels.pth", NAMES),
    ],
)
def test_a_bare_matrix_has_its_labels_beside_it(name, list_name, content):
    save(name, X if name.endswith("npy") else TENSOR)
    save("test_labels.txt", "of\nother\nrows")
    assert Path(list_name).stem in refusal(name)
    save(list_name, content)
    assert FeatureSet.load(name).labels.tolist() == NAMES


def test_a_list_of_another_length_or_a_second_list_is_refused():
    save("pets.npy", X)
    save("pets_labels.txt", "\n".join(["label", *NAMES]))
    assert "has 6 rows, but pets_labels.txt has 7 labels" in refusal("pets.npy")
    save("pets_labels.npy", CODES)
    assert "Found: pets_labels.npy, pets_labels.txt" in refusal("pets.npy")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("f.h5", {"image_features": X, "text_features": X}, "in image_features, text_features"),
        ("f.h5", {"train": X, "test": X}, "in test, train"),
        ("f.h5", {"train/cat": X, "train/dog": X, "test/cat": X}, "train/cat [6, 4]"),
        ("f.h5", {"cat": X, "dog": X[:, :3]}, "cat [6, 4], dog [6, 3]"),
        ("f.h5", {"a.jpg": X[0], "b.jpg": X[1]}, "has no features"),
        ("f.h5", {"x": X, "fine_labels": CODES, "coarse_labels": CODES}, "labels in coarse_labels"),
        ("f.npz", {"X_train": X, "y_train": CODES, "X_test": X, "y_test": CODES}, "X_test"),
        ("f.pt", torch.nn.Linear(4, 3).state_dict(), "has no labels. It holds: weight [3, 4]"),
        ("f.pt", {"features": TENSOR, "labels": torch.eye(6)}, "holds 6 labels"),
        ("f.pt", {"features": TENSOR.reshape(6, 2, 2), "labels": NAMES}, "[examples, dim]"),
        ("f.pt", {"cat": list(TENSOR), "dog": [TENSOR[0], TENSOR[0, :2]]}, "different lengths"),
        ("f.parquet", {"clip": list(X), "dino": list(X), "label": NAMES}, "in clip, dino"),
        ("f.parquet", {"x": [X[0], None, X[1, :2], X[2]], "label": CODES[:4]}, "rows 1, 2"),
        ("f.parquet", {"text": NAMES, "label": NAMES}, "fsgraph embed"),
        ("f.csv", "label,text\na,b\n", "fsgraph embed"),
    ],
)
def test_a_file_with_two_readings_or_none_is_refused_with_the_cause(name, content, cause):
    message = refusal(save(name, content))
    assert cause in message
    assert "damaged" not in message


@pytest.mark.parametrize(
    ("content", "columns", "is_features"),
    [
        ({"text": NAMES, "embedding": list(X)}, Columns(), False),
        ({"title": NAMES, "embedding": list(X)}, Columns(), True),
        ({"title": NAMES, "embedding": list(X)}, Columns({"text": ["Title"]}), False),
        ({"title": NAMES, "embedding": list(X)}, Columns(remembered={"text": ["Title"]}), False),
        ({"title": NAMES, "price": X[:, 0], "weight": X[:, 1]}, Columns(), False),
        ({"sentence": NAMES, "input_ids": [[1, 2]] * 6}, Columns(), False),
        ({"image": [{"width": 1.0}] * 6}, Columns(), False),
        (pd.DataFrame(np.tile(X, 4)).add_prefix("f").assign(file=NAMES), Columns(), True),
    ],
)
def test_parquet_is_a_table_if_it_has_inputs(content, columns, is_features):
    path = save("f.parquet", pd.DataFrame(content).assign(label=NAMES))
    assert is_feature_file(path, columns) == is_features


def test_a_serial_number_is_no_feature_and_is_named():
    table = pd.DataFrame(X).add_prefix("f").assign(label=NAMES, label_id=CODES)
    with pytest.warns(UserWarning, match="Passed over the columns label_id"):
        assert FeatureSet.load(save("f.parquet", table)).features.tolist() == X.tolist()


def test_parquet_has_ids_parts_and_headings_of_its_own():
    ids = ["007", *"abcde"]
    parts = ["Train", "train", "test", "train", "test", "train"]
    table = pd.DataFrame({"x": list(X), "Kind": NAMES, "SKU": ids, "split": parts})
    path = save("f.parquet", table.set_index("SKU"))
    columns = Columns({"label": ["kind"], "id": ["sku"]})
    assert open_source(path, "train", columns).ids.tolist() == ["007", "a", "c", "e"]
    assert open_source(path, "test", columns).labels.tolist() == ["cat", "train"]


def test_the_hubs_numbers_are_read_as_its_names():
    notes = {"info": {"features": {"label": {"names": ["owl", "gull"], "_type": "ClassLabel"}}}}
    for inputs in ({"text": NAMES[:3]}, {"embedding": list(X[:3])}):
        table = pa.table(
            inputs | {"label": [1, 0, -1]}, metadata={"huggingface": json.dumps(notes)}
        )
        pq.write_table(table, "f.parquet")
        assert list(open_source(Path("f.parquet")).labels) == ["gull", "owl", ""]


def test_features_to_be_answered_need_no_labels():
    for path in (save("f.npy", X), save("f.parquet", {"x": list(X)}), save("f.pt", TENSOR)):
        assert open_features(path, Columns(), with_labels=False).features.tolist() == X.tolist()
        assert "has no labels" in refusal(path)


@pytest.mark.parametrize("way", ["link", "storage", "virtual"])
def test_hdf5_does_not_lead_to_other_files(way):
    save("other.h5", {"x": X})
    X.tofile("other.bin")
    with h5py.File("f.h5", "w") as file:
        file["labels"] = CODES
        if way == "link":
            file["features"] = h5py.ExternalLink("other.h5", "x")
        elif way == "storage":
            file.create_dataset("features", X.shape, X.dtype, external="other.bin")
        else:
            layout = h5py.VirtualLayout(X.shape, X.dtype)
            layout[:] = h5py.VirtualSource("other.h5", "x", X.shape)
            file.create_virtual_dataset("features", layout)
    assert "keeps 'features' in another file" in refusal("f.h5")


def test_hdf5_that_declares_too_much_is_refused_unread():
    with h5py.File("f.h5", "w") as file:
        file.create_dataset("features", (10**9, 512), "f4", chunks=True)
    assert "past the limit of 32 GB" in refusal("f.h5")


LISTS = defaultdict(list, {code: list(rows) for code, rows in BY_CODE.items()})
OBJECTS = {"features": X, "labels": CODES.astype(object)}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("novel's.plk", LISTS),
        ("f.pkl", OBJECTS),
        ("f.pickle", pd.DataFrame({"embedding": list(X), "label": CODES})),
        ("f.npy", dict(LISTS)),
        ("f.npz", OBJECTS | {"meta": "{}"}),
        ("f.pt", LISTS),
        ("f.pth", {"features": TENSOR, "labels": CODES}),
    ],
)
def test_a_pickle_is_refused_with_three_lines_that_convert_it(name, content):
    message, *lines = refusal(save(name, content)).splitlines()
    assert "pickle" in message.removeprefix(name)
    assert "damaged" not in message
    assert len(lines) == 3

    exec("\n".join(lines), {})
    (plain,) = Path().glob("*-plain.npz")
    assert plain.name in message
    data = FeatureSet.load(plain)
    assert data.features.tolist() == X.tolist()
    assert data.labels.tolist() == CODES.astype(str).tolist()


def test_so_is_a_pickled_list_of_labels():
    save("f.npy", X)
    save("f_labels.npy", np.array(NAMES, object))
    _, *lines = refusal("f.npy").splitlines()
    exec("\n".join(lines), {})
    assert FeatureSet.load("f.npy").labels.tolist() == NAMES


class Trap:
    def __reduce__(self):
        return Path("sprung").touch, ()


@pytest.mark.parametrize("name", ["f.pkl", "f.npy", "f.npz", "f.pt"])
def test_opening_a_file_runs_no_code(name):
    assert "pickle" in refusal(save(name, {"features": Trap()}))
    assert not Path("sprung").exists()


@pytest.mark.parametrize("kept", [0, 0.1, 0.5, 0.95])
@pytest.mark.parametrize(("name", "content"), [*NUMBERED[:2], NUMBERED[-1], ("f.npy", X)])
def test_a_file_that_is_cut_short_is_damaged(name, content, kept):
    path = save(name, content)
    whole = path.read_bytes()
    path.write_bytes(whole[: int(kept * len(whole))])
    assert "damaged" in refusal(path)
    with pytest.raises(InputError, match="damaged"):
        open_source(path)


def test_a_changed_number_in_torchs_file_is_damage():
    path = save("f.pt", {"features": TENSOR, "labels": NAMES})
    path.write_bytes(path.read_bytes().replace(X[1].tobytes(), X[2].tobytes()))
    assert "damaged" in refusal(path)


def test_an_npz_needs_no_library_of_another_format():
    save("f.npz", {"features": X, "labels": NAMES})
    code = (
        "import sys, fsgraph.data.sources as sources, pathlib;"
        "sources.open_source(pathlib.Path('f.npz'));"
        "print({'h5py', 'pyarrow.parquet'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("name", ["f.npy", "f.npz", "f.pt", "f.h5"])
def test_a_pickle_under_another_extension_is_not_damaged(name):
    assert "holds a pickle" in refusal(save("f.pkl", LISTS).rename(name))


def test_numbered_columns_are_read_in_the_order_of_their_numbers(tmp_path):
    frame = pd.DataFrame({f"f{number}": [float(number)] for number in range(12)})
    frame.assign(label="owl").sort_index(axis=1).to_parquet(tmp_path / "a.parquet")
    assert FeatureSet.load(tmp_path / "a.parquet").features.tolist() == [list(range(12))]


def test_a_price_beside_many_numbered_columns_is_no_feature():
    wide = np.tile(X, 4)
    table = pd.DataFrame(wide).add_prefix("f").assign(price=9.5, label=NAMES)
    assert np.array_equal(FeatureSet.load(save("f.parquet", table)).features, wide)
