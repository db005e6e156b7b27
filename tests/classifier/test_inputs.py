import pytest

from fsgraph.classifier.inputs import Item, read_items


def test_a_table_without_ids_numbers_its_texts_and_names_its_images(write):
    table = write("in.csv", "text,path\nit barks,a/dog.png\n\nit purrs,cat.png\n")
    assert list(read_items(str(table), "text")) == [Item("1", "it barks"), Item("2", "it purrs")]
    first, _ = read_items(str(table), "image")
    assert first == Item("a/dog.png", str(table.parent / "a/dog.png"))


def test_a_text_too_long_for_a_file_name_is_a_text():
    text = "word " * 100 + "notes.csv"
    assert list(read_items(text, "text")) == [Item(text, text)]


@pytest.mark.parametrize(
    ("name", "modality", "cause"),
    [
        ("gap.csv", "text", "no text on line 3"),
        ("dog.png", "text", "classifies text, but was given image"),
        ("lost.png", "image", "no image at"),
        ("empty", "image", "no image at"),
    ],
)
def test_a_mistake_is_named(write, tmp_path, name, modality, cause):
    write("gap.csv", "id,text\n1,fine\n2,\n")
    write("dog.png", b"")
    (tmp_path / "empty").mkdir()
    with pytest.raises(ValueError, match=cause):
        list(read_items(str(tmp_path / name), modality))


def test_a_file_is_never_silently_classified_as_its_own_name(write, tmp_path):
    with pytest.raises(ValueError, match="There is no file at"):
        list(read_items(str(tmp_path / "ntoes.txt"), "text"))
    assert len(list(read_items("https://example.org/robots.txt", "text"))) == 1
    with pytest.warns(UserWarning, match="is classified as a text itself"):
        list(read_items(str(write("notes.json", "[]")), "text"))
