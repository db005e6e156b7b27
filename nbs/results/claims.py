"""The two papers' claims, each with the verdict that the files in results/ give it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fsgraph.basics.intervals import Estimate, over_classes

Rows = Callable[[str, str], list[dict]]  # from an experiment and one of its tables
PUBLISHED = ", as published"
WITH_THEIR_OWN_GRAPH = ("KGTN", "KTCH")


def verdict_of(differences: Sequence[Estimate]) -> str:
    """Of a claim that all these differences are above zero."""
    in_favour = [difference.mean > difference.ci95 for difference in differences]
    against = [difference.mean < -difference.ci95 for difference in differences]
    if any(against):
        return "Mixed" if any(in_favour) else "Failed"
    if any(in_favour):
        return "Held" if all(in_favour) else "Partly"
    return "Not shown"


@dataclass(frozen=True)
class Claim:
    text: str
    page: str
    differences: dict[str, Estimate]  # by case; the claim is that each is above zero

    def cells(self) -> dict[str, str]:
        figures = []
        for case, difference in self.differences.items():
            decimals = 3 if difference.ci95 < 0.05 else 2
            figure = f"{difference.mean:+.{decimals}f} ± {difference.ci95:.{decimals}f}"
            is_clear = abs(difference.mean) > difference.ci95
            figures.append(f"{case}: **{figure}**" if is_clear else f"{case}: {figure}")
        return {
            "Claim": f"[{self.text}](results/{self.page})",
            "Verdict": verdict_of(list(self.differences.values())),
            "The differences that it rests on": "; ".join(figures),
        }


def find(rows: list[dict], **columns: object) -> dict:
    (row,) = [row for row in rows if columns.items() <= row.items()]
    return row


def over_its_classes(row: dict, column: str = "gain") -> Estimate:
    return Estimate(row[column]["mean"], row["ci95_classes"])


def contrast(added: list[tuple[dict, str]], taken: list[tuple[dict, str]]) -> Estimate:
    """The accuracies of some rows' arms less those of others, with its interval over classes."""
    mean = sum(row[arm]["mean"] for row, arm in added) - sum(row[arm]["mean"] for row, arm in taken)
    by_class = np.sum([row["by_class"][arm] for row, arm in added], axis=0)
    by_class -= np.sum([row["by_class"][arm] for row, arm in taken], axis=0)
    return Estimate(mean, over_classes(by_class, np.arange(len(by_class))).ci95)


def lead(row: dict, other: dict, other_arm: str = "graph") -> Estimate:
    return contrast([(row, "graph")], [(other, other_arm)])


def greater_gain(row: dict, other: dict) -> Estimate:
    return contrast([(row, "graph"), (other, "baseline")], [(row, "baseline"), (other, "graph")])


def apart(first: dict, second: dict) -> Estimate:
    """The difference of two independent estimates."""
    return Estimate(first["mean"] - second["mean"], math.hypot(first["ci95"], second["ci95"]))


def at(shot: int) -> str:
    return "1 shot" if shot == 1 else f"{shot} shots"


def least_leads(
    rows: list[dict], method: str, rivals: Sequence[str], shots: Sequence[int]
) -> dict[str, Estimate]:
    """At each shot, the least clear lead. A rival has a graph only if it came with one."""
    least = {}
    for shot in shots:
        ours = find(rows, method=method, shot=shot)
        leads = {}
        for rival in rivals:
            arm = "graph" if rival in WITH_THEIR_OWN_GRAPH else "baseline"
            leads[rival] = lead(ours, find(rows, method=rival, shot=shot), arm)
        closest = min(rivals, key=lambda rival: leads[rival].mean - leads[rival].ci95)
        least[f"over {closest} at {at(shot)}"] = leads[closest]
    return least


def on_mini_imagenet(rows_of: Rows) -> list[Claim]:
    table1, table2, table4, table5 = (rows_of(f"table{n}", "Mini-ImageNet") for n in (1, 2, 4, 5))
    table3 = rows_of("table3", "top-5 among novel")
    learners = ("ProtoNet", "LEO", "Baseline++")
    page = "01_mini_imagenet.ipynb"

    def gains(shot: int, suffix: str = "") -> dict[str, Estimate]:
        return {
            name: over_its_classes(find(table2, method=name + suffix, shot=shot))
            for name in learners
        }

    def searched_gains(shot: int) -> dict[str, Estimate]:
        many_way = over_its_classes(find(table3, method="ProtoNet", shot=shot))
        return gains(shot) | {"ProtoNet, 60-way": many_way}

    by_shot = {}
    for name in learners:
        by_shot[name] = greater_gain(*(find(table2, method=name, shot=shot) for shot in (1, 5)))
    over_adaptation = {}
    for name in ("ProtoNet", "LEO"):
        over_adaptation[name] = over_its_classes(find(table4, method=name, shot=1))
    over_start = {}
    for shot in (1, 5):
        start_b = find(table5, method="B: nearest base class", shot=shot)
        over_start[at(shot)] = lead(find(table5, method="C: graph loss", shot=shot), start_b)
        start_c, start_b = (find(table5, method=start + PUBLISHED, shot=shot) for start in "CB")
        over_start[f"published, {at(shot)}"] = lead(start_c, start_b)
    others = ("SimpleShot", "Qiao", "Matching", "KGTN", "ProtoNet", "LEO")
    return [
        Claim("The graph loss helps any learner at 1 shot", page, searched_gains(1)),
        Claim("It does with the published settings", page, gains(1, PUBLISHED)),
        Claim("It helps any learner at 5 shots", page, searched_gains(5)),
        Claim("It does with the published settings", page, gains(5, PUBLISHED)),
        Claim("It gains more at 1 shot than at 5", page, by_shot),
        Claim("At 1 shot it gains over adaptation alone", page, over_adaptation),
        Claim("It gives more than a good start", page, over_start),
        Claim(
            "With it, fine-tuning beats KGTN",
            page,
            least_leads(table1, "Baseline++", ["KGTN"], (1, 5)),
        ),
        Claim(
            "With it, fine-tuning beats every other method",
            page,
            least_leads(table1, "Baseline++", others, (1, 5)),
        ),
    ]


def with_many_classes(rows_of: Rows) -> list[Claim]:
    table3 = rows_of("table3", "top-5 among novel")
    table6 = rows_of("table6", "top-5 among novel")
    shots = (1, 2, 5)
    page = "02_many_classes.ipynb"
    baselines = ("Matching, full context", "ProtoNet", "PMN")

    def gains(method: str) -> dict[str, Estimate]:
        return {
            at(shot): over_its_classes(find(table3, method=method, shot=shot)) for shot in shots
        }

    def over_ablations(*names: str) -> dict[str, Estimate]:
        searched = find(table6, method="random walks")
        published = find(table6, method="SGM" + PUBLISHED)
        leads = {name: lead(searched, find(table6, method=name)) for name in names}
        for name in names:
            leads[f"published, {name}"] = lead(published, find(table6, method=name + PUBLISHED))
        return leads

    return [
        Claim("It helps SGM with many classes at once", page, gains("SGM")),
        Claim("It does with the published settings", page, gains("SGM" + PUBLISHED)),
        Claim(
            "With it, SGM beats KGTN and KTCH",
            page,
            least_leads(table3, "SGM", WITH_THEIR_OWN_GRAPH, shots),
        ),
        Claim(
            "With it, SGM beats every baseline", page, least_leads(table3, "SGM", baselines, shots)
        ),
        Claim(
            "Walks beat simpler uses of the graph",
            page,
            over_ablations("child-parent loss", "soft targets"),
        ),
        Claim(
            "A graph with fewer levels gives less",
            page,
            over_ablations("without 5 levels", "without 10 levels"),
        ),
    ]


def on_synthetic_trees(rows_of: Rows) -> list[Claim]:
    page = "03_synthetic.ipynb"

    def by_shot(column: str) -> dict[str, Estimate]:
        rows = rows_of("synthetic", "by shot")
        chosen = [row for row in rows if row["shot"] in (1, 3, 10)]
        return {f"{row['settings']}, {at(row['shot'])}": Estimate(**row[column]) for row in chosen}

    def more_fall(table: str, column: str, more: int, less: int) -> dict[str, Estimate]:
        differences = {}
        for settings in ("published", "searched"):
            rows = [row for row in rows_of("synthetic", table) if row["settings"] == settings]
            falls = {row[column]: row["loss_fall"] for row in rows}
            differences[settings] = apart(falls[more], falls[less])
        return differences

    return [
        Claim("On synthetic trees it lowers the loss", page, by_shot("loss_fall")),
        Claim("It raises the accuracy there", page, by_shot("gain")),
        Claim("The loss falls more at 1 shot than at 5", page, more_fall("by shot", "shot", 1, 5)),
        Claim(
            "It falls more in the hardest quarter of tasks than in the easiest",
            page,
            more_fall("by hardness", "hardness quarter", 4, 1),
        ),
    ]


def of_the_gnn(rows_of: Rows) -> list[Claim]:
    page = "04_gnn.ipynb"
    over_protonet = {}
    for shot in (1, 5):
        row = find(rows_of("gnn", "learners"), method="GNN", shot=shot)
        over_protonet[at(shot)] = over_its_classes(row, "minus_protonet")
    semi_supervised = [row for row in rows_of("gnn", "semi_supervised") if row["method"] == "GNN"]
    gains = {f"{row['labelled']} labelled": over_its_classes(row) for row in semi_supervised}
    learned = find(rows_of("gnn", "active"), method="GNN", choice="learned")
    return [
        Claim("The GNN improves on its special case, ProtoNet", page, over_protonet),
        Claim("It gains from unlabelled examples", page, gains),
        Claim(
            "A learned choice of label beats a random one",
            page,
            {"20% labelled": over_its_classes(learned, "minus_random")},
        ),
    ]


def all_claims(rows_of: Rows) -> list[Claim]:
    groups = (on_mini_imagenet, with_many_classes, on_synthetic_trees, of_the_gnn)
    return [claim for group in groups for claim in group(rows_of)]
