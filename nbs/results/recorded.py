"""The files in results/, as the tables of the results pages."""

import json
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from IPython.display import Markdown

from fsgraph.experiments.running.tables import NO_BREAK_SPACE, as_frame, as_markdown, hardware_text

NBS = Path(__file__).resolve().parents[1]
DATA_FLAGS = {
    "synthetic": "",
    "backbone": " --mini-features demo/mini-imagenet.npz",
    "contests": " --data data --peers .tools",
    "walks": " --mini-features demo/mini-imagenet.npz",
    "wrong-graphs": " --data data --mini-features demo/mini-imagenet.npz",
    "by-class": " --data data --mini-features demo/mini-imagenet.npz",
}
CONTESTS = ["NAICS", "Occupations", "O*NET", "Web of Science", "BANKING77", "CLINC150"]
# Top-1 accuracies, by Lin et al.'s ICDA (arXiv:2302.05096) and in MELO (arXiv:2410.08319).
CONTEST_RECORDS = {
    ("BANKING77", "5 a class"): "84.0",
    ("BANKING77", "10 a class"): "89.8",
    ("CLINC150", "5 a class"): "92.6",
    ("CLINC150", "10 a class"): "94.8",
    ("Occupations", "none"): "55.6",
}
SKILLS_RECORD = "63.1"  # R-precision at 5, by D'Oosterlinck et al. (arXiv:2401.12178)
HIDDEN_COLUMNS = ["backbone", "episodes"]  # the pages give them in words
USUAL_HEADINGS = {
    "baseline": "no graph",
    "ci95 classes": "interval over classes",
    "shuffled gain": "gain, shuffled graph",
    "ece": "ECE",
}


def record_of(experiment: str) -> dict:
    return json.loads((NBS.parent / f"results/{experiment}.json").read_bytes())


def rows_of(experiment: str, table: str) -> list[dict]:
    return record_of(experiment)["tables"][table]


def clearly_positive(difference: dict) -> bool:
    return difference["mean"] > difference["ci95"]


def page_of(experiment: str) -> str:
    """The notebook that defines an experiment, as a link from a results page."""
    notebooks = NBS.glob("*_experiments/**/*.ipynb")
    notebooks = [path for path in notebooks if ".ipynb_checkpoints" not in path.parts]
    definition = f'"def {experiment.replace("-", "_")}('.encode()
    (page,) = [path for path in notebooks if definition in path.read_bytes()]
    return f"../{page.relative_to(NBS).as_posix()}"


def source_of(experiment: str, table: str = "") -> str:
    """The command that makes a record, as a link to its page, and the hardware that it ran on."""
    record = record_of(experiment)
    data = DATA_FLAGS.get(experiment, " --data data")
    command = f"fsgraph reproduce {experiment}{data} --scale {record['scale']}"
    own_run = record.get("versions_of_table", {}).get(table, {})  # if the table was made later
    hardware = {key: own_run.get(key, value) for key, value in record["hardware"].items()}
    return f"[`{command}`]({page_of(experiment)}) ({hardware_text(hardware)})"


def with_source(frame: pd.DataFrame, experiment: str, table: str) -> Markdown:
    return Markdown(f"{as_markdown(frame)}\nTable `{table}` of {source_of(experiment, table)}.")


def published_for(rows: list[dict], by_shot: dict[str, dict[int, str]]) -> list[str]:
    """The published figure for each row's method and shot, where there is one."""
    return [by_shot.get(row["method"], {}).get(row["shot"], "") for row in rows]


def in_italics(figure: str) -> str:
    return f"*{figure}*".replace(" →", f"{NO_BREAK_SPACE}→") if figure else ""


def show(
    experiment: str,
    table: str,
    *,
    published: Sequence[str] = (),
    beside: str = "graph",
    last: Sequence[str] = (),
    drop: Sequence[str] = (),
    headings: dict[str, str] | None = None,
) -> Markdown:
    """A recorded table, with the `published` text of each row after our column `beside`.

    The columns in `last` move to the end, so that a phone shows both figures without scrolling.
    """
    frame = as_frame(rows_of(experiment, table))
    frame = frame.drop(columns=[*HIDDEN_COLUMNS, *drop], errors="ignore")
    frame = frame[[*frame.columns.drop(list(last)), *last]]
    if published:
        place = frame.columns.get_loc(beside) + 1
        frame.insert(place, "*published*", [in_italics(figure) for figure in published])
    frame = frame.rename(columns=USUAL_HEADINGS | (headings or {}))
    frame = frame.replace({"method": {"familiarity": "in-scope score"}})
    return with_source(frame, experiment, table)
