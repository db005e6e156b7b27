import json
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import sparse

from fsgraph.basics.records import Reader, Writer


@dataclass(frozen=True)
class Shelf:
    sizes: np.ndarray
    contents: dict


@dataclass(frozen=True)
class PrivateShelf(Shelf):
    owner: str


def test_a_tree_comes_back_without_what_a_subclass_adds():
    sizes = np.arange(3.0)
    contents = {"record": [sizes, sparse.csr_array(np.eye(2)), np.float32(0.5), None]}
    write = Writer([Shelf], shared={})
    text = json.dumps(write(PrivateShelf(sizes, contents, owner="the owner")))
    assert "owner" not in text

    shelf = Reader([Shelf], {}, dict(enumerate(write.arrays)))(json.loads(text))
    same_sizes, matrix, *plain = shelf.contents["record"]
    assert type(shelf) is Shelf
    assert same_sizes is shelf.sizes
    assert matrix.toarray().tolist() == [[1, 0], [0, 1]]
    assert plain == [0.5, None]


def test_a_type_that_is_not_listed_is_neither_written_nor_read():
    with pytest.raises(TypeError, match="Shelf is no record"):
        Writer([], shared={})(Shelf(np.zeros(1), {}))
    with pytest.raises(KeyError):
        Reader([Shelf], {}, {})({"record": "Path", "fields": {}})
