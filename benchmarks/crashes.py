"""Kill a process at random moments while it answers, imports and merges, and see what its file holds.

python -m benchmarks.crashes [--kills 200]
"""

import argparse
import multiprocessing
import os
import random
import shutil
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from PIL import Image

from crowddesk import Project
from crowddesk.errors import CrowdDeskError
from crowddesk.project.imported import add_answers
from crowddesk.project.team.check import check
from crowddesk.project.team.merge import merge

IMAGES, PEOPLE = 40, 50
BATCH = IMAGES * PEOPLE
ACTIVITIES = ("answering", "importing", "merging")
LONGEST_LIFE_SECONDS = 0.12


@dataclass
class Outcome:
    kills: Counter[str] = field(default_factory=Counter)
    in_transaction: int = 0
    """The kills that left a journal behind, so came in the middle of a write."""
    confirmed: int = 0
    faults: list[str] = field(default_factory=list)


def add_batch(project: Project, tag: str, people: int) -> None:
    """Import one answer on every image from each of some new people."""
    job, images = project.jobs.get("kinds"), project.images.index().ids
    classes = np.array([each.id for each in project.jobs.classes(job).all()])
    annotator = np.repeat(np.arange(people), len(images))
    shown = np.tile(images, people)[:, None]
    names = [f"{tag} {number}" for number in range(people)]
    add_answers(project, job, tag, names, annotator, shown, classes[shown[:, 0] % len(classes)])


def labelling_project(folder: Path, images: int) -> Project:
    (folder / "images").mkdir()
    for number in range(images):
        Image.new("RGB", (8, 8), (number % 256, number // 256, 0)).save(folder / "images" / f"{number}.png")
    project = Project.create(folder / "start.crowddesk", folder / "images")
    project.add_job("kinds", "label", ["a", "b"], overlap=10_000)
    return project


def work_until_killed(path: Path, activity: str, others: list[Path], pipe: Connection) -> None:
    """Sends the number of answers in the file each time a call has returned."""
    project = Project.open(path)
    pipe.send(len(project.store.answers))
    for step in range(10**6):
        if activity == "answering":
            project.answer(project.next_question("kinds", f"person {step // IMAGES}"), "a")
        elif activity == "importing":
            add_batch(project, f"import {step}", PEOPLE)
        else:
            merge(project, [others[step % len(others)]])
        pipe.send(len(project.store.answers))


def run(folder: Path, kills: int, seed: int) -> Outcome:
    rng, outcome = random.Random(seed), Outcome()
    with labelling_project(folder, IMAGES) as start:
        add_batch(start, "earlier", PEOPLE)
    others = [shutil.copyfile(start.path, folder / f"other{number}.crowddesk") for number in range(16)]
    for other in others:
        with Project.open(other) as project:
            add_batch(project, other.stem, PEOPLE)
    untouched = [other.read_bytes() for other in others]
    context = multiprocessing.get_context("spawn")
    for number in range(kills):
        activity = ACTIVITIES[number % len(ACTIVITIES)]
        path = shutil.copyfile(start.path, folder / f"victim{number}.crowddesk")
        here, there = context.Pipe(duplex=False)
        process = context.Process(target=work_until_killed, args=(path, activity, others, there))
        process.start()
        there.close()
        here.recv()
        confirmed = here.recv()
        time.sleep(rng.uniform(0, LONGEST_LIFE_SECONDS))
        if not process.is_alive():
            outcome.faults.append(f"kill {number}, {activity}: the process had failed by itself")
        process.kill()
        process.join()
        with here, suppress(EOFError, OSError):
            while True:
                confirmed = here.recv()
        outcome.kills[activity] += 1
        outcome.in_transaction += Path(f"{path}-journal").exists()
        outcome.confirmed += confirmed - BATCH
        if fault := _fault(path, confirmed, 1 if activity == "answering" else BATCH):
            outcome.faults.append(f"kill {number}, {activity}: {fault}")
        path.unlink()
    if untouched != [other.read_bytes() for other in others]:
        outcome.faults.append("a merged file was changed")
    return outcome


def _fault(path: Path, confirmed: int, step: int) -> str | None:
    """The step that was under way must be there whole or not at all."""
    try:
        with Project.open(path) as project:
            standing = len(project.snapshot("kinds").answers)
            project.answer(project.next_question("kinds", "afterwards"), "b")
        check(path)
    except CrowdDeskError as error:
        return str(error)
    return None if standing in (confirmed, confirmed + step) else f"{standing} answers, {confirmed} confirmed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CROWDDESK_HOME"] = str(Path(folder, "home"))
        outcome = run(Path(folder), arguments.kills, arguments.seed)
    print(", ".join(f"{count} kills while {activity}" for activity, count in outcome.kills.items()))
    print(f"{outcome.in_transaction} in the middle of a write, {outcome.confirmed:,} answers confirmed")
    print(f"{len(outcome.faults)} faults", *outcome.faults, sep="\n")
    raise SystemExit(bool(outcome.faults))


if __name__ == "__main__":
    main()
