"""Merging speed, the size of hand-outs, and six processes working through a shared folder.

python -m benchmarks.team [merge] [size] [together]
"""

import argparse
import multiprocessing
import os
import shutil
import tempfile
import time
from multiprocessing.synchronize import Barrier
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.crashes import add_batch, labelling_project
from benchmarks.crowds import human_like_groups
from benchmarks.data import data_folder
from crowddesk import Project
from crowddesk.images.decode import decode
from crowddesk.project.results import cluster_results
from crowddesk.project.status import job_status
from crowddesk.project.team.hand_out import hand_out
from crowddesk.project.team.merge import merge
from crowddesk.project.team.shared import SharedFolder

CAMERA_PHOTOS = (
    *("pillow-heif/pug.heic", "pillow-heif/arrow.heic"),
    *("exif-orientation/Landscape_1.jpg", "exif-orientation/Portrait_1.jpg"),
)
GROUPS = [30, 30, 30, 30]


def report_merge(folder: Path, arguments: argparse.Namespace) -> None:
    """Each copy has its own answers, so all are new. The time includes the backup and the summary."""
    labelling_project(folder, 10_000).close()
    for people in (1, 10, 40):
        paths = [shutil.copyfile(folder / "start.crowddesk", folder / f"{people}-{n}") for n in range(6)]
        for path in paths[1:]:
            with Project.open(path) as copy:
                add_batch(copy, path.name, people)
        started, cpu = time.perf_counter(), time.process_time()
        with Project.open(paths[0]) as project:
            new = sum(merge(project, paths[1:]).answers.values())
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
        print(f"5 copies of {new // 5:,} answers: {seconds:.2f} s ({cpu:.2f} s of CPU)")


def report_size(folder: Path, arguments: argparse.Namespace) -> None:
    """The photos are random crops of four camera photos, each at least 1280 pixels long."""
    rng, originals = np.random.default_rng(0), [decode(data_folder() / "formats" / n) for n in CAMERA_PHOTOS]
    (folder / "images").mkdir()
    for number in range(arguments.photos):
        photo = originals[number % len(originals)]
        width, height = (np.array(photo.size) * rng.uniform(0.75, 1)).astype(int)
        left, top = rng.integers(photo.width - width + 1), rng.integers(photo.height - height + 1)
        photo.crop((left, top, left + width, top + height)).save(folder / f"images/{number}.jpg", quality=92)
    with Project.create(folder / "p.crowddesk", folder / "images") as project:
        project.add_job("kinds", "label", ["a", "b"], overlap=2)
        for size in ("small", "normal"):
            started = time.perf_counter()
            [path] = hand_out(project, ["Ana", "Ben", "Cy"], folder / f"{size}.crowddesk", pictures=size)
            megabytes, seconds = path.stat().st_size / 1e6, time.perf_counter() - started
            print(f"{arguments.photos:,} photos, {size}: {megabytes:.1f} MB in {seconds:.0f} s")


def annotate(
    path: Path, shared: Path | None, name: str, seed: int, pace: float, start: Barrier | None
) -> None:
    """A simulated person who stops when first told that there is nothing to ask."""
    crowd, rng = human_like_groups(GROUPS, seed)[0], np.random.default_rng([seed, *name.encode()])
    with Project.open(path) as project:
        folder = shared and SharedFolder(shared, project.store.project_id)
        if start:
            start.wait()
        synced = time.monotonic() - rng.uniform(0, SharedFolder.ROUND_SECONDS)
        while question := project.next_question("groups", name):
            answered = time.monotonic() + pace * rng.uniform(0.5, 1.5)
            while folder and synced + folder.ROUND_SECONDS < answered:
                time.sleep(max(synced + folder.ROUND_SECONDS - time.monotonic(), 0))
                synced = time.monotonic()
                folder.sync(project)
            time.sleep(max(answered - time.monotonic(), 0))
            items = [int(Path(image).stem) for image in question.images]
            pick = (
                crowd.odd_one_out(*items)
                if question.kind == "triplet"
                else crowd.nearest(items[0], items[1:])
            )
            project.answer(question, f"{pick}.png")
        if folder:
            folder.leave(project)


def report_together(folder: Path, arguments: argparse.Namespace) -> None:
    (folder / "images").mkdir()
    for number in range(sum(GROUPS)):
        Image.new("RGB", (8, 8), (number, 0, 0)).save(folder / "images" / f"{number}.png")
    context = multiprocessing.get_context("spawn")
    for seed in range(arguments.runs):
        with Project.create(folder / f"{seed}.crowddesk", folder / "images") as lead:
            lead.add_job("groups", "cluster")
            alone, *copies = (shutil.copyfile(lead.path, folder / f"{seed}-{n}") for n in range(7))
            annotate(alone, None, "alone", seed, 0, None)
            start = context.Barrier(len(copies))
            processes = [
                context.Process(target=annotate, args=(path, folder, path.name, seed, arguments.pace, start))
                for path in copies
            ]
            for process in processes:
                process.start()
            for process in processes:
                process.join()
            if any(process.exitcode for process in processes):
                raise SystemExit("A process failed.")
            SharedFolder(folder, lead.store.project_id).sync(lead)
            lost = merge(lead, copies).answers
            with Project.open(alone) as one:
                print(f"seed {seed}: one alone {_outcome(one, seed)}; six {_outcome(lead, seed)}", end="; ")
                print(f"ratio {len(lead.store.answers) / len(one.store.answers):.3f}", end="; ")
            print(f"{sum(lost.values())} answers missing from the folder")


def adjusted_rand(one: np.ndarray, other: np.ndarray) -> float:
    def pairs(*columns: np.ndarray) -> int:
        counts = np.unique(np.column_stack(columns), axis=0, return_counts=True)[1]
        return int((counts * (counts - 1) // 2).sum())

    by_chance = pairs(one) * pairs(other) / (len(one) * (len(one) - 1) / 2)
    return (pairs(one, other) - by_chance) / ((pairs(one) + pairs(other)) / 2 - by_chance)


def _outcome(project: Project, seed: int) -> str:
    snapshot = project.snapshot("groups")
    truth = human_like_groups(GROUPS, seed)[1][[int(Path(path).stem) for path in snapshot.paths()]]
    rand = adjusted_rand(truth, cluster_results(snapshot).assignments)
    finished = "finished" if job_status(snapshot).finished else "NOT finished"
    return f"{len(snapshot.answers)} answers, {finished}, adjusted Rand index {rand:.2f}"


def main() -> None:
    reports = {"merge": report_merge, "size": report_size, "together": report_together}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(reports))
    parser.add_argument("--photos", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--pace", type=float, default=1.0, help="seconds per answer")
    arguments = parser.parse_args()
    for part in arguments.parts or reports:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["CROWDDESK_HOME"] = str(Path(folder, "home"))
            reports[part](Path(folder), arguments)


if __name__ == "__main__":
    main()
