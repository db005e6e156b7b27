import pandas as pd

from fsgraph.experiments.running.tables import as_frame, as_markdown, hardware_text


def test_rows_may_have_different_columns_and_their_settings_are_left_out():
    table = as_frame([{"ece": 0.04236, "chosen": {"baseline": {"lr": 1}}}, {"episodes": 600}])
    assert table.to_dict("list") == {"ece": ["0.0424", ""], "episodes": ["", "600"]}


def test_a_markdown_column_is_as_wide_as_its_cells_up_to_a_limit():
    table = pd.DataFrame({"n": [1], "gain": ["1.0 ± 0.5"], "work": ["x" * 50]})
    heading, rule, row = as_markdown(table).splitlines()
    assert heading == "| n | gain | work |"
    assert [len(dashes) for dashes in rule.strip("| ").split(" | ")] == [5, 11, 32]
    assert "1.0\u00a0±\u00a00.5" in row


def test_a_record_that_says_nothing_of_bfloat16_gets_no_word_on_it():
    assert hardware_text({"cpu": "Xeon", "threads": 1, "gpu": "H100"}) == "Xeon, 1 thread, H100"
