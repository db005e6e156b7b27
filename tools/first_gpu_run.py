"""Make the most of some minutes on a GPU: its tests, its benchmark, and then the backbone.

It runs from a clone, with no installation. Each part is a process of its own, so that one which
fails or hangs costs only its share of the time. The same command goes on where it stopped.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GPU_TESTS = [
    "tests/learners/test_conformance.py::test_a_gpu_agrees_with_the_cpu",
    "tests/training/test_gpu.py",
]
TO_PACK = 15  # seconds, at the end of a call, in which the results are written
TO_START_AND_SAVE = 20  # seconds of a `reproduce` that its own limit does not count
LARGEST_FILE = 15 * 2**20  # bytes
KEPT_PER_CLASS = 100  # of ResNet-12's features, as float16: 12 MiB


@dataclass(frozen=True)
class Part:
    name: str
    command: list[object]  # after `python`
    share: float | None = None  # its seconds over all calls; with none, it takes `--minutes`


def parts_of(args: argparse.Namespace, results: Path) -> list[Part]:
    """In order of worth. Two learners come before all the others, some of which are slow."""
    benchmark = ["benchmarks/gpu.py", results / "benchmarks-gpu.json", args.scale]
    backbone = ["-m", "fsgraph", "reproduce", "backbone", "--scale", args.scale]
    backbone += ["--data", args.data, "--work", args.work, "-o", results]
    return [
        Part("tests", ["-m", "pytest", "-v", "-p", "no:cacheprovider", *GPU_TESTS], share=4 * 60),
        Part("benchmark", benchmark, share=5 * 60),
        Part("backbone", [*backbone, "--only", "centroid", "--only", "prior"]),
        Part("every learner", backbone),
    ]


def run_part(part: Part, seconds: float, log: Path) -> str:
    """What came of it: done, failed, or stopped."""
    command = [sys.executable, "-u", *part.command]
    if part.share is None:
        command += ["--minutes", max(0, seconds - TO_START_AND_SAVE) / 60]
    paths = filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}

    with log.open("a+", encoding="utf-8", errors="replace") as output:
        print(f"\n== {part.name}", file=output, flush=True)
        start = output.tell()
        options = {"cwd": ROOT, "env": environment, "stdout": output, "stderr": output}
        try:
            status = subprocess.run([*map(str, command)], timeout=seconds, **options).returncode
        except subprocess.TimeoutExpired:
            return "stopped"
        if status != 0:
            return "failed"
        output.seek(start)
        return "stopped" if "Stopped in time" in output.read() else "done"


def run_parts(
    parts: list[Part], deadline: float, folder: Path, pack: Callable[[], None]
) -> dict[str, str]:
    """Each part's state. One that is not done is tried again by the next call, within its share."""
    file = folder / "progress.json"
    progress = {part.name: {"state": "not begun", "seconds": 0} for part in parts}
    if file.exists():
        progress |= json.loads(file.read_bytes())

    for part in parts:
        entry = progress[part.name]
        seconds = deadline - time.monotonic()
        if part.share is not None:
            seconds = (
                0 if entry["state"] == "failed" else min(seconds, part.share - entry["seconds"])
            )
        if entry["state"] == "done" or seconds <= 0:
            continue

        print(f"{part.name}, for at most {seconds / 60:.1f} minutes", flush=True)
        started = time.monotonic()
        entry["state"] = run_part(part, seconds, folder / "log.txt")
        entry["seconds"] += time.monotonic() - started
        file.write_text(json.dumps(progress))
        pack()
        if part.share is None and entry["state"] != "done":  # the next one needs it
            break
    return {name: entry["state"] for name, entry in progress.items()}


def write_in_parts(content: bytes, path: Path) -> None:
    """`cat NAME.part* > NAME` joins them."""
    for number, start in enumerate(range(0, len(content), LARGEST_FILE)):
        Path(f"{path}.part{number}").write_bytes(content[start : start + LARGEST_FILE])


def pack_run(run: Path, out: Path) -> None:
    """A run's log, its best weights so far as float16, and some features of each class."""
    from fsgraph import FeatureSet
    from fsgraph.basics.storage import load_tensors, save_tensors
    from fsgraph.experiments.running.networks import places_in_class

    shutil.copy(run / "metrics.csv", out)
    tensors, header = load_tensors(run / "best.safetensors", "checkpoint")
    halved = {name: each.half() if each.ndim > 1 else each for name, each in tensors.items()}
    save_tensors(run / "float16.safetensors", "checkpoint", halved, header)
    write_in_parts((run / "float16.safetensors").read_bytes(), out / "backbone.safetensors")

    if (run / "features.npz").exists():
        features = FeatureSet.load(run / "features.npz")
        features[places_in_class(features.labels) < KEPT_PER_CLASS].save(out / "features.npz")


def pack(results: Path, run: Path, out: Path) -> None:
    """All that there is so far, in at most eight files."""
    out.mkdir(parents=True, exist_ok=True)
    for file in [*results.glob("log.txt"), *results.glob("b*.json")]:
        shutil.copy(file, out)
    if (run / "metrics.csv").exists():
        pack_run(run, out)


def main() -> None:
    started = time.monotonic()
    parser = argparse.ArgumentParser(description=__doc__)
    folder = {"type": lambda name: Path(name).resolve(), "metavar": "DIR"}
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("-o", "--out", **folder, required=True, help="for the small results")
    parser.add_argument("--data", **folder, default="data", help="holds mini-imagenet")
    parser.add_argument("--work", **folder, default="runs", help="keep it between calls")
    parser.add_argument("--scale", choices=["gpu", "smoke"], default="gpu", help="smoke: on a CPU")
    args = parser.parse_args()

    sys.path.insert(0, str(ROOT))
    import torch

    if args.scale == "gpu" and not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU. --scale smoke rehearses the command without one.")

    results = args.work / args.scale / "first-run"
    results.mkdir(parents=True, exist_ok=True)
    pack_all = partial(pack, results, args.work / args.scale / "mini-imagenet-rotation", args.out)
    pack_all()
    deadline = started + 60 * args.minutes - TO_PACK
    states = run_parts(parts_of(args, results), deadline, results, pack_all)

    for name, state in states.items():
        print(f"{name}: {state}")
    print(f"The results are in {args.out}, and log.txt there says what each part printed.")
    sys.exit(1 if "failed" in states.values() else 0)


if __name__ == "__main__":
    main()
