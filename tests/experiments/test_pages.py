"""The saved outputs of the results and speed pages, against the files in results/."""

import json
import re
from pathlib import Path

import pytest

from fsgraph.experiments.catalog import EXPERIMENTS

ROOT = Path(__file__).parents[2]
DATA_FLAGS = {
    "synthetic": "",
    "backbone": " --mini-features demo/mini-imagenet.npz",
    "contests": " --data data --peers .tools",
    "walks": " --mini-features demo/mini-imagenet.npz",
    "wrong-graphs": " --data data --mini-features demo/mini-imagenet.npz",
    "by-class": " --data data --mini-features demo/mini-imagenet.npz",
}


def read_json(path):
    return json.loads((ROOT / path).read_bytes())


def markdown_outputs(pattern):
    texts = []
    pages = sorted(ROOT.glob(f"nbs/{pattern}.ipynb"))
    for cell in (cell for page in pages for cell in read_json(page)["cells"]):
        for output in cell.get("outputs", []):
            text = "".join(output.get("data", {}).get("text/markdown", []))
            texts.append(text.replace("\u00a0", " "))
    return texts


def recorded_tables():
    """Every table of every file in results/, but for those of a smoke or paper run."""
    tables = []
    for path in sorted((ROOT / "results").glob("*.json")):
        record = read_json(path)
        if record.get("scale") == "cpu":
            tables += [(path.stem, table) for table in record["tables"]]
    return tables


def shown_table(experiment, table):
    caption = f"Table `{table}` of [`fsgraph reproduce {experiment} "
    found = [text for text in markdown_outputs("results/*") if caption in text]
    assert len(found) == 1, f"The results pages must show {table} of {experiment} once."
    return found[0]


def figures_of(row):
    """A row's estimates as a page prints them, without signs. A search has bare accuracies."""
    if isinstance(row.get("accuracy"), float):
        return {f"{row['accuracy']:.2f}"}
    estimates = [value for value in row.values() if isinstance(value, dict) and "mean" in value]
    if not estimates and "ece" in row:  # as with no examples
        return {f"{row['ece']:.3g}"}
    return {f"{abs(found['mean']):.2f} ± {found['ci95']:.2f}" for found in estimates}


def test_every_experiment_has_recorded_tables():
    assert {experiment for experiment, _ in recorded_tables()} == set(EXPERIMENTS)


@pytest.mark.parametrize(("experiment", "table"), recorded_tables())
def test_a_recorded_table_is_shown_as_it_was_recorded(experiment, table):
    shown = shown_table(experiment, table)
    recorded = set()
    for row in read_json(f"results/{experiment}.json")["tables"][table]:
        assert any(figure in shown for figure in figures_of(row)), row
        recorded |= figures_of(row)
    assert set(re.findall(r"[\d.]+ ± [\d.]+", shown)) <= recorded


@pytest.mark.parametrize(("experiment", "table"), recorded_tables())
def test_a_table_links_to_its_command_beside_its_hardware(experiment, table):
    caption = shown_table(experiment, table).splitlines()[-1]
    command, page, hardware = re.search(r"\[`(.+)`\]\((.+)\) \((.+)\)", caption).groups()

    data = DATA_FLAGS.get(experiment, " --data data")
    assert command == f"fsgraph reproduce {experiment}{data} --scale cpu"
    assert f"def {experiment.replace('-', '_')}(" in (ROOT / "nbs/results" / page).read_text(
        encoding="utf-8"
    )
    assert read_json(f"results/{experiment}.json")["hardware"]["cpu"] in hardware


@pytest.mark.parametrize(("experiment", "table"), recorded_tables())
def test_a_published_figure_stands_beside_one_of_ours_in_the_first_columns(experiment, table):
    heading, _rule, *rows, _blank, _caption = shown_table(experiment, table).splitlines()
    names = heading.strip("| ").split(" | ")
    assert len({name.strip() for name in names}) == len(names)
    if "*published*" in names:
        place = names.index("*published*")
        assert place < 5  # a phone shows five columns
        assert any("±" in row.split("|")[place] for row in rows)


@pytest.mark.parametrize("experiment", [f"table{number}" for number in range(1, 7)])
def test_both_arms_of_every_row_had_one_grid(experiment):
    tables = read_json(f"results/{experiment}.json")["tables"]
    tables.pop("two backbones", None)  # it compares no arms
    for rows in tables.values():
        for row in rows:
            with_graph = row["search"]["graph"]["grid"]
            shared = {name: values for name, values in with_graph.items() if name != "strength"}
            assert row["search"]["baseline"]["grid"] == shared


def test_the_speed_table_has_every_row_and_links_to_its_command():
    record = read_json("results/benchmarks.json")
    (shown,) = markdown_outputs("speed")
    _heading, _rule, *lines, _blank, caption = shown.replace("`", "").splitlines()

    assert len(lines) == len(record["rows"])
    for line, row in zip(lines, record["rows"]):
        work, amount, *_ = line.strip("| ").split(" | ")
        assert work == row["work"]
        rounding = 0.01 if row["unit"] == "s" else 1
        assert float(amount.split()[0]) == pytest.approx(row["ours"], abs=rounding)

    page, machines = re.search(r"\[make bench\]\((.+)\): (.+)", caption).groups()
    assert "make bench" in (ROOT / "nbs" / page).read_text(encoding="utf-8")
    for part in {row["benchmark"] for row in record["rows"]}:
        machine = re.search(rf"{part}[^(]*\(([^,]*)", machines).group(1)
        assert machine == record["hardware"][part]["cpu"]
