"""`fsgraph data`, on tiny files in the publishers' layouts and on a local server."""

import codecs
import hashlib
import io
import json
import os
import pickle
import re
import shutil
import tarfile
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pooch
import pyarrow.parquet
import pytest
from PIL import Image

from fsgraph.basics.errors import InputError
from fsgraph.basics.outputs import alone_in
from fsgraph.commands.parser import DATA
from fsgraph.data.benchmarks import listed_classes, read_benchmark
from fsgraph.data.publishers import pictures, texts
from fsgraph.data.publishers.catalog import DATA_SETS, digest
from fsgraph.data.publishers.supply import CHECKSUMS, read_pickle
from fsgraph.experiments.ours.contest_data import SOURCES, read_contest
from fsgraph.experiments.running.bench import Bench

PART_OF = listed_classes("mini-imagenet")
FOLDER_OF = {"base": "train", "val": "val", "novel": "test"}


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    """An empty working folder, and no host but this one."""
    retrieve = pooch.retrieve

    def retrieve_locally(url, *args, **options):
        if not url.startswith("http://127.0.0.1:"):
            raise ConnectionError("no network")
        return retrieve(url, *args, **options)

    monkeypatch.setattr(pooch, "retrieve", retrieve_locally)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        """The command's messages are the only ones."""


@pytest.fixture
def mirror(tmp_path):
    """The URL of the folder `served`."""
    handler = partial(QuietHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def pin(monkeypatch):
    """Makes a made-up file the one whose checksum is known."""

    def pin(file):
        checksum = hashlib.md5(file.read_bytes()).hexdigest()
        monkeypatch.setitem(CHECKSUMS, file.name, f"md5:{checksum}")

    return pin


def put(path, content=b""):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def put_zip(path, members):
    with zipfile.ZipFile(put(path), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return Path(path)


def rows_of(path):
    return pd.read_csv(path, dtype=str, na_filter=False).to_numpy().tolist()


def put_intents(root, name="BANKING77"):
    for part in ("train_5", "train_10", "test"):
        put(f"{root}/{name}/{part}/seq.in", f'"hello, {part}\nmy  card\n')
        put(f"{root}/{name}/{part}/label", "yes\nno\n")


def put_wos(root, monkeypatch):
    rows = [(f"abstract {number}", [number % 2, 7 + number % 2]) for number in range(20)]
    sample = {texts.row_hash(text, f"a{area}") for text, (_, area) in rows}
    monkeypatch.setattr(texts, "wos_sample", lambda: sample)
    rows.append(("abstract 0", [3, 9]))  # not in the sample
    for first, name in enumerate(["1_550", "2_354", "4_171", "8_171", "16_550"]):
        context, labels = zip(*rows[first:])
        retrieved = {"context": [list(context)], "labels": [list(labels)]}
        put(f"{root}/_{name.replace('_', 'shot_none_')}_1.pkl", pickle.dumps(retrieved))
    put(f"{root}/wos_best_samples/label.txt", "domain\n" * 7 + "Cryptography\nAsthma\nMotors")


def put_occupations(root):
    header = "conceptUri,code,preferredLabel,altLabels,description\n"
    groups = "g0,0,Armed forces,,\ng01,01,Officers,,They lead.\n"
    jobs = 'pilot,01.10.2,pilot,"flyer\naviator",\nofficer,01.10,officer,,\n'
    put(f"{root}/isco_bundle_occupations_1.0.8/ISCOGroups_en.csv", header + groups)
    put(f"{root}/esco_bundle_occupations_1.0.8/occupations_en.csv", header + jobs)
    matches = {
        "Pilots": {"officer": "narrowMatch", "pilot": "exactMatch"},
        "Leaders": {"officer": "exactMatch", "g01": "exactISCO"},
        "Vague": {"pilot": "broadMatch"},
        "Ambiguous": {"pilot": "exactMatch", "officer": "exactMatch"},
        "Newer": {"drone": "exactMatch"},
    }
    crosswalk = {title: {"title": title, "matches": matches[title]} for title in matches}
    put(f"{root}/usa_en/crosswalk.json", json.dumps(crosswalk))


def put_naics(root):
    codes = {code: {"title": f"Title {code}"} for code in ["31-33", "321", "3211", "321119"]}
    codes["32111"] = {"title": "Mills", "description": ["See industry description for 321113."]}
    codes["321113"] = {
        "title": "Sawmills",
        "index": ["Planks", "Boards", "Wood", "Planks"],
        "description": ["They saw.  Logs too.", "And more."],
        "crossrefs": [{"text": "Felling--is elsewhere;"}, {"text": "So is paint."}],
    }
    codes["321114"] = {"title": "Preserving", "index": ["Wood", "Creosoting"]}
    put(f"{root}/codes-2012.json", json.dumps(codes))


def put_onet(root):
    tools = ["O*NET-SOC Code\tExample\tCommodity Code"]
    tools += ['1\t"Big" saws\t271101', "2\tAxes\t271101", "1\tTools\t271101", "2\tTools\t271102"]
    levels = ["Commodity", "Class", "Family", "Segment"]
    unspsc = ["\t".join(f"{level} Code\t{level} Title" for level in levels)]
    for code in ("271101", "271102", "271103"):
        unspsc.append(f"{code}\tTool {code}\t271100\tCutting\t271000\tHand\t270000\tAll")
    members = {
        "db_27_0_text/Tools Used.txt": "\r\n".join(tools),
        "db_27_0_text/UNSPSC Reference.txt": "\r\n".join(unspsc),
    }
    put_zip(f"{root}/db_27_0_text.zip", members)


@pytest.fixture
def served(monkeypatch, pin):
    """The files of all six contests."""
    put_intents("served")
    put_intents("served", "CLINC150")
    pin(put("served/data_full.json", "{}"))
    pin(put("served/domains.json", '{"meta": ["yes", "no"]}'))
    put_wos("served", monkeypatch)
    put_occupations("served")
    put_naics("served")
    put_onet("served")


def test_the_help_lists_the_data_sets():
    assert sorted(re.split(", | or ", DATA[0].options["help"])) == sorted(DATA_SETS)


def test_the_contests_read_what_a_server_gave(cli, served, mirror):
    assert cli("data", "contests", "--from", mirror, "-o", "data").count("Wrote") == 8
    assert sorted(os.listdir("data")) == ["clinc150", "contests", "long-tail"]
    bench = Bench(data=Path("data"))
    sizes = {"BANKING77": 5, "CLINC150": 10, "Web of Science": 4}
    classes = {name: read_contest(bench, name, sizes.get(name)).classes for name in SOURCES}
    assert classes == {
        "BANKING77": ["no", "yes"],
        "CLINC150": ["no", "yes"],
        "Web of Science": ["a7", "a8"],
        "Occupations": ["01.10", "01.10.2"],
        "NAICS": ["321113", "321114"],
        "O*NET": ["271101"],
    }


def test_a_server_a_folder_and_an_archive_give_the_same(cli, served, mirror):
    archive = shutil.make_archive("all", "gztar", ".", "served")
    for out, origin in {"a": mirror, "b": "served", "c": archive}.items():
        cli("data", "contests", "--from", origin, "-o", out)
    assert digest(Path("a")) == digest(Path("b")) == digest(Path("c"))


def test_intents_keep_their_quotes_and_spaces(cli):
    put_intents("clone/Datasets")
    with open("clone/Datasets/BANKING77/train_10/seq.in", "a") as file:
        file.write("\n \n\n")
    cli("data", "banking77", "--from", "clone", "-o", "data")
    rows = rows_of("data/contests/banking77/train-10.csv")
    assert rows == [['"hello, train_10', "yes"], ["my  card", "no"]]


def test_the_abstracts_are_dealt_in_the_order_of_one_shuffle(cli, monkeypatch):
    put_wos("clone", monkeypatch)
    cli("data", "wos", "--from", "clone", "-o", "data")
    folder = Path("data/contests/wos")
    assert rows_of(folder / "train-1.csv") == [["abstract 8", "a7"], ["abstract 1", "a8"]]
    train, test = rows_of(folder / "train-8.csv"), rows_of(folder / "test.csv")
    assert (len(train), len(test), len(dict(train + test))) == (16, 4, 20)
    areas = [["a7", "d0", "Cryptography"], ["a8", "d1", "Asthma"]]
    assert rows_of(folder / "taxonomy.csv")[7:] == areas


def test_the_sample_of_abstracts_has_its_size():
    assert len(texts.wos_sample()) == 3223


def test_a_job_title_needs_one_closest_match(cli):
    put_occupations("clone")
    cli("data", "occupations", "--from", "clone", "-o", "data")
    folder = Path("data/contests/occupations")
    assert rows_of(folder / "test.csv") == [["Pilots", "01.10.2"], ["Leaders", "01"]]
    assert rows_of(folder / "taxonomy.csv") == [
        ["0", "", "Armed forces", "", ""],
        ["01", "0", "Officers", "", "They lead."],
        ["01.10.2", "01.10", "pilot", "flyer\naviator", ""],
        ["01.10", "01", "officer", "", ""],
    ]


def test_naics_has_the_industries_with_entries(cli):
    put_naics(".")
    cli("data", "naics", "--from", "codes-2012.json", "-o", "data")
    assert rows_of("data/long-tail/naics/examples.csv") == [
        ["Boards", "321113", "train"],
        ["Creosoting", "321114", "train"],
        ["Planks", "321113", "test"],
    ]
    nodes = {code: rest for code, *rest in rows_of("data/contests/naics/taxonomy.csv")}
    assert list(nodes) == ["31-33", "321", "3211", "32111", "321113", "321114"]
    assert nodes["321"][0] == "31-33"
    assert nodes["32111"] == ["3211", "Mills", "", ""]
    notes = "Felling--is elsewhere;\nSo is paint."
    assert nodes["321113"][2:] == ["They saw. Logs too. And more.", notes]


def test_a_commodity_outlives_its_dropped_tools(cli):
    put_onet(".")
    cli("data", "onet-tools", "--from", "db_27_0_text.zip", "-o", "data")
    folder = Path("data/long-tail/onet-tools")
    assert [row[0] for row in rows_of(folder / "examples.csv")] == ['"Big" saws', "Axes"]
    codes = [row[0] for row in rows_of(folder / "taxonomy.csv")]
    assert codes == ["270000", "271000", "271100", "271101", "271102"]


def test_data_are_compared_with_ours_and_never_replaced(cli, monkeypatch):
    put_intents("clone")
    assert "NOT the same" in cli("data", "banking77", "--from", "clone", "-o", "data")

    folder = Path("data/contests/banking77")
    ours = replace(DATA_SETS["banking77"][0], measured=digest(folder))
    monkeypatch.setitem(DATA_SETS, "banking77", [ours])
    assert "It is the same" in cli("data", "banking77", "-o", "data")

    edited = put(folder / "test.csv", "mine")
    output = cli("data", "banking77", "--from", "clone", "-o", "data")
    assert output.startswith("Kept") and "NOT the same" in output
    assert edited.read_text() == "mine"


def test_a_failed_download_names_what_to_fetch_and_leaves_nothing(cli, mirror):
    put_intents("served")
    Path("served/BANKING77/test/label").unlink()
    message = cli("data", "banking77", "--from", mirror, "-o", "data", fails=True)
    assert "404" in message
    assert re.search("Fetch https://raw.githubusercontent.com/.*/BANKING77/test/label", message)
    assert os.listdir("data") == []

    put("mine/BANKING77/test/label", "yes\nno\n")
    assert "Wrote" in cli("data", "banking77", "--from", mirror, "mine", "-o", "data")


@pytest.mark.parametrize(
    ("name", "file"), [("clinc150", "data_full.json"), ("omniglot", "images_background.zip")]
)
def test_a_wrong_checksum_is_refused_wherever_the_file_is_from(cli, mirror, name, file):
    put(f"served/{file}", "{}")
    for origin in (mirror, "served", f"served/{file}"):
        assert "should be" in cli("data", name, "--from", origin, "-o", "data", fails=True)
    assert os.listdir("data") == []


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("mnist", "Choose from: banking77"),
        ("naics --from lost", "no file or folder"),
        ("naics --from a b", "differ"),
        ("naics --from a", "not as their publisher gives them"),
        ("naics --from cut.tar.gz", "cannot be unpacked"),
        ("naics --from http://127.0.0.1/a http://127.0.0.1/b", "one URL"),
        ("mini-imagenet --from a", "No form of Mini-ImageNet"),
        ("mini-imagenet --from part", "are missing: n01558993"),
        ("mini-imagenet --from part other", "are one class"),
        ("imagenet-fs", "https://image-net.org"),
        ("imagenet-fs --from ILSVRC2012_img_train.tar", "into class folders"),
    ],
)
def test_a_mistake_gets_one_message(cli, line, complaint):
    put("a/codes-2012.json", "<html>")
    put("b/codes-2012.json", "{}")
    put("cut.tar.gz", b"\x1f\x8b\x08")
    put("part/n01532829/a.jpg")
    put("other/n01532829/b.jpg")
    put("ILSVRC2012_img_train.tar")
    assert complaint in cli("data", *line.split(), "-o", "data", fails=True)
    assert list(Path().glob("data/*")) == []


def test_a_second_run_in_the_folder_is_refused(cli):
    with alone_in(Path("data")):
        assert "Another run" in cli("data", "naics", "-o", "data", fails=True)


def test_an_archive_cannot_write_outside_its_folder(cli, tmp_path):
    way_out = "../../../escaped"
    with tarfile.open("bad.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo(way_out), io.BytesIO())
    assert "outside" in cli("data", "naics", "--from", "bad.tar", "-o", "data", fails=True)
    put_zip("bad.zip", {way_out: ""})
    cli("data", "naics", "--from", "bad.zip", "-o", "data", fails=True)
    assert list(tmp_path.rglob("escaped")) == []


class Calling:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


@pytest.mark.parametrize("call", [(os.mkdir, "made"), (open, "made", "w"), (np.save, "made", 1)])
def test_a_pickle_calls_nothing_else(cli, call):
    file = put("mini-imagenet-cache-test.pkl", pickle.dumps({"class_dict": Calling(*call)}))
    assert "it would run" in cli("data", "mini-imagenet", "--from", file, "-o", "data", fails=True)
    assert list(Path().glob("made*")) == []


def test_a_pickle_chooses_no_codec():
    file = put("a.pkl", pickle.dumps(Calling(codecs.encode, "abc", "rot13")))
    assert read_pickle(file) == b"abc"


@pytest.mark.parametrize("protocol", range(2, 6))
def test_a_pickle_gives_its_arrays(protocol):
    whole = pickle.dumps([np.arange(200, 203, dtype=np.uint8), np.int64(4)], protocol)
    array, number = read_pickle(put("a.pkl", whole))
    assert (array.tolist(), number) == ([200, 201, 202], 4)
    with pytest.raises(InputError, match="not a whole pickle"):
        read_pickle(put("a.pkl", whole[:-9]))


def test_an_array_from_python_2_is_read():
    stored = (
        b"\x80\x02cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\x00\x85U\x01b\x87R"
        b"(K\x01K\x02\x85cnumpy\ndtype\nU\x02u1K\x00K\x01\x87R"
        b"(K\x03U\x01|NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb\x89U\x02\x07\xfftb."
    )
    assert read_pickle(put("a.pkl", stored)).tolist() == [7, 255]


def pixels_of(wnid):
    """A picture of its own for each class."""
    return np.full((2, 2, 3), list(PART_OF).index(wnid), np.uint8)


def png_of(wnid):
    buffer = io.BytesIO()
    Image.fromarray(pixels_of(wnid)).save(buffer, "png")
    return buffer.getvalue()


def classes_in(part):
    return [wnid for wnid in PART_OF if PART_OF[wnid] == part]


def put_lists(root, place=1):
    for part, name in FOLDER_OF.items():
        rows = [f"{wnid}{place:08}.jpg,{wnid}\n" for wnid in classes_in(part)]
        put(f"{root}/{name}.csv", "filename,label\n" + "".join(rows))


def in_parts(root):
    for wnid, part in PART_OF.items():
        put(f"{root}/{FOLDER_OF[part]}/{wnid}/a.png", png_of(wnid))
    return [root]


def in_archives(root):
    in_parts(root)
    formats = {"train": "xztar", "val": "zip", "test": "tar"}
    return [shutil.make_archive(name, formats[name], root, name) for name in formats]


def with_no_split(root):
    for wnid in PART_OF:
        put(f"{root}/{wnid}/{wnid}_7.JPEG", png_of(wnid))
    return [root]


def flat(root):
    put_lists(root)
    for wnid in PART_OF:
        put(f"{root}/images/{wnid}00000001.jpg", png_of(wnid))
    return [root]


def as_ren_pickles(root, validation="validation"):
    for part, name in (FOLDER_OF | {"val": validation}).items():
        wnids = classes_in(part)
        rows = {wnid: [row] for row, wnid in enumerate(wnids)}
        stored = {"image_data": np.stack([pixels_of(wnid) for wnid in wnids]), "class_dict": rows}
        put(f"{root}/mini-imagenet-cache-{name}.pkl", pickle.dumps(stored))
    return [root]


def as_ren_archive(root):
    as_ren_pickles(root, "val")
    return [shutil.make_archive("mini-imagenet", "gztar", root)]


def as_gidaris_pickles(root):
    for part, name in (FOLDER_OF | {"base": "train_phase_train"}).items():
        numbers = {wnid: list(PART_OF).index(wnid) for wnid in classes_in(part)}
        data = np.stack([pixels_of(wnid) for wnid in numbers])
        stored = {"data": data, "labels": list(numbers.values()), "catname2label": numbers}
        put(f"{root}/miniImageNet_category_split_{name}.pickle", pickle.dumps(stored, 2))
    put(f"{root}/miniImageNet_category_split_train_phase_val.pickle", "more of the base classes")
    return [root]


def as_parquet(root):
    wnids = sorted(PART_OF)
    about = json.dumps({"info": {"features": {"label": {"names": wnids}}}})
    rows = [{"image": {"bytes": png_of(wnid)}, "label": wnids.index(wnid)} for wnid in wnids]
    for name, some in {"train": rows[:70], "test": rows[70:]}.items():
        table = pyarrow.Table.from_pylist(some, metadata={"huggingface": about})
        pyarrow.parquet.write_table(table, put(f"{root}/data/{name}-00000-of-00001.parquet"))
    return [root]


def require_mini_imagenet():
    table = read_benchmark(Path("data/mini-imagenet")).table
    assert sorted(zip(table.label, table.split)) == sorted(PART_OF.items())
    for row in table.itertuples():
        with Image.open(row.path) as image:
            assert np.array_equal(image, pixels_of(row.label))


@pytest.mark.parametrize(
    "form",
    [in_parts, in_archives, with_no_split, flat, as_ren_archive, as_gidaris_pickles, as_parquet],
)
def test_each_form_of_mini_imagenet_gives_the_same_images(cli, form):
    cli("data", "mini-imagenet", "--from", *form("mine"), "-o", "data")
    require_mini_imagenet()


def test_mini_imagenet_is_downloaded_if_nothing_is_at_hand(cli, mirror):
    as_ren_pickles("served")
    cli("data", "mini-imagenet", "--from", mirror, "-o", "data")
    require_mini_imagenet()


def test_folders_of_images_are_linked(cli):
    cli("data", "mini-imagenet", "--from", *with_no_split("mine"), "-o", "data")
    assert Path("data/mini-imagenet/train/n01532829").readlink() == Path("mine/n01532829").resolve()


def test_mini_imagenet_is_cut_from_ilsvrc_in_the_order_of_numbers(cli, mirror, monkeypatch):
    monkeypatch.setattr(pictures, "_ILSVRC_SMALLEST_CLASS", 3)
    monkeypatch.setattr(pictures, "_ILSVRC_CLASSES", 100)
    for wnid in PART_OF:
        put(f"ilsvrc/val/{wnid}/ILSVRC2012_val_00000001.JPEG")
        for number in (9, 30, 100):
            put(f"ilsvrc/train/{wnid}/{wnid}_{number}.JPEG", png_of(wnid) if number == 100 else "")
    line = ["data", "mini-imagenet", "--from", "ilsvrc", mirror, "-o", "data"]
    put_lists("served", place=4)
    assert "lacks some" in cli(*line, fails=True)
    put_lists("served", place=3)
    cli(*line)
    require_mini_imagenet()


def test_tiny_imagenet_keeps_the_measured_images(cli, mirror, pin):
    folder = "tiny-imagenet-200/train/n01443537"
    members = [f"{folder}/images/n01443537_{number}.JPEG" for number in (20, 199, 200, 299, 300)]
    members += [f"{folder}/n01443537_boxes.txt", "tiny-imagenet-200/val/images/val_200.JPEG"]
    pin(put_zip("served/tiny-imagenet-200.zip", dict.fromkeys(members, "")))
    cli("data", "tiny-imagenet", "--from", mirror, "-o", "data")
    paths = read_benchmark(Path("data/tiny-imagenet")).table.path
    assert [path.name for path in paths] == ["n01443537_200.JPEG", "n01443537_299.JPEG"]


def test_omniglot_fills_an_empty_folder(cli, mirror, pin):
    for half in ("images_background", "images_evaluation"):
        pin(put_zip(f"served/{half}.zip", {f"{half}/{half[7]}/character01/1.png": ""}))
    Path("data/omniglot").mkdir(parents=True)
    cli("data", "omniglot", "--from", mirror, "-o", "data")
    labels = read_benchmark(Path("data/omniglot")).table.label
    assert list(labels) == ["b/character01", "e/character01"]


def test_imagenet_fs_links_ilsvrc_and_fetches_its_splits(cli, mirror, pin):
    wnids = ["n00000001", "n00000002", "n00000003"]
    for wnid in wnids:
        put(f"ilsvrc/train/{wnid}/a.JPEG")
        put(f"ilsvrc/val/{wnid}/b.JPEG")
    index = {"label_names": wnids, "novel_classes_1": [1], "novel_classes_2": [2]}
    index |= {"base_classes": [0], "base_classes_1": [0], "base_classes_2": [0]}
    pin(put("served/label_idx.json", json.dumps(index)))
    for draw in range(1, 6):
        pin(put(f"served/splitfile_{draw}.json", "[[0], [1], [2]]"))
    assert "nothing to compare" in cli("data", "imagenet-fs", "--from", "ilsvrc", mirror, "-o", "d")
    assert Path("d/imagenet-fs/train").is_symlink()
    assert set(read_benchmark(Path("d/imagenet-fs")).table.split) == {"base", "val", "novel"}
