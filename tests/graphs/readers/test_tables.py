import pytest

from fsgraph import LabelGraph


def test_merged_cells_are_not_read_as_roots(write):
    path = write("g.csv", "group,kind\ntool,saw\n,drill\nfruit,fig\n,plum")
    with pytest.raises(ValueError, match=r"Rows 3, 5 have no group.*merged"):
        LabelGraph.read(path, columns="group,kind")


def test_an_unknown_top_rank_is_skipped(write):
    path = write("g.csv", "group,kind\ntool,saw\n,fig\n,plum\ntool,drill")
    with pytest.warns(UserWarning, match="start new roots"):
        assert len(LabelGraph.read(path, columns="group,kind").roots) == 3
