"""Time `crowddesk aggregate`, importing and exporting, each as a whole process.

python -m benchmarks.exchange [--peer PYTHON] [--images N] [--answers N] [--classes N]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import data_folder

CROWD_KIT = """
import sys
import pandas as pd
from crowdkit.aggregation import DawidSkene

model = DawidSkene().fit(pd.read_csv(sys.argv[1]))
pd.DataFrame({"label": model.labels_, "confidence": model.probas_.max(axis=1)}).to_csv(sys.argv[2])
"""
RUNS = 5
ANNOTATORS = 50


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} | {self.cpu_seconds:.2f} | {self.megabytes:.0f}"


def measure(*command: object) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(errors.decode())
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)


def crowddesk(*arguments: object) -> Cost:
    return measure(sys.executable, "-m", "crowddesk", *arguments)


def compare_aggregate(peer: str, folder: Path) -> None:
    answers, out = data_folder() / "labels" / "cifar10n" / "answers.csv", folder / "labels.csv"
    runs = [
        (crowddesk("aggregate", answers, "-o", out), measure(peer, "-c", CROWD_KIT, answers, out))
        for _ in range(RUNS)
    ]
    ours, theirs = (
        Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*runs, strict=True)
    )
    print(f"| `crowddesk aggregate`, cifar10n | {ours} |\n| pandas and Crowd-Kit's Dawid-Skene | {theirs} |")
    print(f"| ratio | {Cost(*(b / a for a, b in zip(ours, theirs, strict=True)))} |")


def make_inputs(folder: Path, images: int, answers: int, classes: int) -> None:
    """Images of one pixel, and simulated annotators who are right four times in five."""
    import numpy as np

    paths = [f"site{number // 1000}/IMG_{number:06}.bmp" for number in range(images)]
    header = bytes.fromhex("424d3a000000000000003600000028000000010000000100000001001800" + "00" * 24)
    for number, path in enumerate(paths):
        if not number % 1000:
            (folder / "images" / path).parent.mkdir(parents=True)
        (folder / "images" / path).write_bytes(header + number.to_bytes(4, "little"))
    random = np.random.default_rng(0)
    truth, first = random.integers(classes, size=images), random.integers(ANNOTATORS, size=images)
    with (folder / "answers.csv").open("w") as stream:
        stream.write("task,worker,label\n")
        for turn in range(answers // images):
            labels = np.where(random.random(images) < 0.8, truth, random.integers(classes, size=images))
            rows = zip(paths, ((first + turn) % ANNOTATORS).tolist(), labels.tolist(), strict=True)
            stream.writelines(f"{path},person {who},class {label}\n" for path, who, label in rows)


def time_exchange(folder: Path, images: int, answers: int, classes: int) -> None:
    # In a process of its own, since a child's peak memory starts at its parent's.
    making = f"make_inputs(Path({str(folder)!r}), {images}, {answers}, {classes})"
    measure(sys.executable, "-c", f"from benchmarks.exchange import Path, make_inputs; {making}")
    project = folder / "large.crowddesk"
    crowddesk("new", project, folder / "images")
    for title in (f"import {answers:,} answers, {images:,} images, {classes} classes", "the same again"):
        print(
            f"| {title} | {crowddesk('import', project, folder / 'answers.csv', '--job', 'kinds')} |",
            flush=True,
        )
    for what, name in (("labels", "l.csv"), ("answers", "a.csv"), ("report", "r.html")):
        print(f"| export {what} | {crowddesk('export', project, what, '-o', folder / name)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON", help="a Python that has crowd-kit")
    parser.add_argument("--images", type=int, default=100_000)
    parser.add_argument("--answers", type=int, default=1_000_000, help="0 skips importing and exporting")
    parser.add_argument("--classes", type=int, default=10)
    options = parser.parse_args()
    print("| work | seconds | CPU seconds | peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        os.environ["CROWDDESK_HOME"] = name
        if options.peer:
            compare_aggregate(options.peer, Path(name))
        if options.answers:
            time_exchange(Path(name), options.images, options.answers, options.classes)


if __name__ == "__main__":
    main()
