"""The steps that need no window. The images are of two kinds, so every method has a right answer to find."""

import csv
import importlib
import pkgutil
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageDraw

import crowddesk
from crowddesk.exchange import batches
from crowddesk.exchange.exporting import export, gather
from crowddesk.exchange.importing import Target, prepare
from crowddesk.exchange.layout import Layout, work_out
from crowddesk.exchange.offers import EXPORTS
from crowddesk.exchange.table import Table
from crowddesk.gui.self_test.runner import Skipped, expect
from crowddesk.images import formats, model
from crowddesk.images.decode import decode
from crowddesk.methods.planning import Settings
from crowddesk.project import results
from crowddesk.project.learning import learn
from crowddesk.project.project import Project
from crowddesk.project.questions import Question
from crowddesk.project.team.check import check
from crowddesk.project.team.hand_out import hand_out
from crowddesk.project.team.merge import merge
from crowddesk.project.team.reply import send_back

PROJECT = "Prüfung 图.crowddesk"
CLASSES = {"carré": (200, 60, 40), "round": (40, 90, 200)}
PER_CLASS = 7
JOBS = {"Shapes": "label", "Typical": "centroid", "Groups": "cluster"}
_FORMATS = {"Jpeg": "jpg", "Png": "png", "Tiff": "tif", "WebP": "webp"}
_FORMATS |= {"Bmp": "bmp", "Gif": "gif", "Heif": "heic", "Avif": "avif"}
_CONVERTER = "crowddesk.images.network"  # left out of the installers, which hold the converted model


def load_modules(folder: Path) -> str:
    names = [each.name for each in pkgutil.walk_packages(crowddesk.__path__, "crowddesk.")]
    for name in names:
        if name != _CONVERTER:
            importlib.import_module(name)
    for name in ("chardet", "tqdm"):  # loaded only for an unusual table, and for long work in a terminal
        importlib.import_module(name)
    return f"{len(names)} loaded"


def decode_formats(folder: Path) -> str:
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    picture = _shape("carré", 0)
    for plugin, suffix in _FORMATS.items():
        formats.load_plugin(plugin)
        picture.save(folder / f"format.{suffix}", plugin.upper(), icc_profile=profile)
        seen = decode(folder / f"format.{suffix}", None).convert("RGB")
        expect(seen.size == picture.size, f"a .{suffix} file is shown at the wrong size")
        expect(
            np.abs(np.asarray(seen, float) - picture).mean() < 8, f"a .{suffix} file has the wrong colours"
        )
    return ", ".join(_FORMATS.values())


def make_project(folder: Path) -> str:
    for name in CLASSES:
        (folder / "images" / name).mkdir(parents=True)
        for number in range(PER_CLASS):
            _shape(name, number).save(folder / "images" / name / f"{number}.png")
    with Project.create(folder / PROJECT, folder / "images") as project:
        count = len(project.images.index().ids)
        expect(count == len(CLASSES) * PER_CLASS, f"the scan found {count} images")
        project.add_job("Shapes", "label", list(CLASSES), overlap=3)
        project.add_job("Typical", "centroid", settings=Settings(budget=40))
        project.add_job("Groups", "cluster", settings=Settings(budget=120, k=len(CLASSES)))
    return f"{count} images and a job of each kind"


def learn_from_pictures(folder: Path) -> str:
    if not model.is_installed():
        raise Skipped("it is not installed")
    with Project.open(folder / PROJECT) as project:
        count = learn(project)
        features = project.snapshot("Shapes").problem.features
        paths = _paths(project)
    if features is None:
        raise AssertionError("no features were stored")
    nearest = np.argsort(features.astype(float) @ features.T)[:, -2]
    alike = all(
        _class_of(path) == _class_of(paths[other]) for path, other in zip(paths, nearest, strict=True)
    )
    expect(alike, "pictures of different kinds were found alike")
    return f"features of {count} images"


def hand_out_and_merge(folder: Path) -> str:
    given, reply = 0, folder / "reply.crowddesk"
    with Project.open(folder / PROJECT) as project:
        before = len(project.snapshot("Shapes").answers)
        job = project.jobs.get("Shapes")
        (copy,) = hand_out(project, ["Ben", "Cleo"], folder / "hand-out.crowddesk", jobs=[job])
        with Project.open(copy) as theirs:
            for name in ("Ben", "Cleo"):
                while question := theirs.next_question("Shapes", name):
                    red, _, blue = np.asarray(theirs.preview(question.images[0]))[..., :3].mean(axis=(0, 1))
                    theirs.answer(question, list(CLASSES)[int(blue > red)])
                    given += 1
            send_back(theirs, reply)
        for _ in range(2):
            merge(project, [reply])
        merged = len(project.snapshot("Shapes").answers) - before
    expect(0 < merged == given, f"{given} answers were sent back and {merged} were merged")
    check(folder / PROJECT)
    return f"{given} answers sent back and merged"


def run_methods(folder: Path) -> str:
    with Project.open(folder / PROJECT) as project:
        truth = np.array([list(CLASSES).index(_class_of(path)) for path in _paths(project)])
        for method in ("auto", "vote", "dawid-skene", "glad"):
            labels = results.label_results(project.snapshot("Shapes"), model=method).labels
            expect((labels == truth).all(), f"the method {method} gave wrong labels")
        for job in ("Typical", "Groups"):
            while question := project.next_question(job, "Ana"):
                project.answer(question, right_answer(question))
        results.centroid_results(project.snapshot("Typical"))
        results.cluster_results(project.snapshot("Groups"))

    points = [*range(7), *range(100, 107)]

    def odd(*items: int) -> int:
        return max(items, key=lambda item: sum(abs(points[item] - points[other]) for other in items))

    def nearest(item: int, candidates: list[int]) -> int:
        return min(candidates, key=lambda other: abs(points[item] - points[other]))

    collected = crowddesk.collect_labels(14, [0, 1], lambda item: ("Ana", item // 7), budget=40).labels
    expect(list(collected) == [0] * 7 + [1] * 7, "adaptive labelling gave wrong labels")
    for method in ("adaptive", "paper", "exact"):
        centroid = crowddesk.find_centroid(7, odd, method=method).centroid
        expect(centroid in (2, 3, 4), f"the method {method} took an image at the edge for the most typical")
    for method in ("adaptive", "paper"):
        groups = list(crowddesk.find_clusters(14, odd, nearest, k=2, method=method, rounds=3).assignments)
        expect(
            len(set(groups[:7])) == len(set(groups[7:])) == 1 < len(set(groups)), f"{method}: wrong clusters"
        )
    return "four for labels, three for the centroid and two for clusters"


def export_and_import(folder: Path) -> str:
    written = []
    with Project.open(folder / PROJECT) as project:
        for job, kind in JOBS.items():
            material = gather(project, job)
            for what, offer in EXPORTS.items():
                if kind in offer.kinds:
                    written.append(folder / f"{job}-{what}{offer.suffix}")
                    export(material, what, written[-1])
                    expect(written[-1].exists(), f"{written[-1].name} was not written")
        with (folder / "Shapes-labels.csv").open(encoding="utf-8-sig") as file:
            labels = {row["image"]: row["label"] for row in csv.DictReader(file)}
        expect(labels == {path: _class_of(path) for path in _paths(project)}, "the exported labels are wrong")

        old_table = folder / "old.csv"
        old_table.write_text((folder / "Shapes-answers.csv").read_text("utf-8-sig"), "cp1252", "replace")
        for job, table in (
            ("From CSV", Table.read(old_table)),
            ("From Excel", Table.read(folder / "Shapes-workbook.xlsx", "Answers")),
        ):
            target = Target.of(project, job)
            batches.apply(project, prepare(table, work_out(table, Layout(), target.classes), target))
            expect(
                len(project.snapshot(job).answers) == len(project.snapshot("Shapes").answers),
                f"{job}: lost rows",
            )
    return f"{len(written)} exports, and answers read back from CSV and Excel"


def right_answer(question: Question) -> str:
    """What someone who sees the two kinds would say."""
    kinds = [_class_of(image) for image in question.images]
    if question.kind == "label":
        return kinds[0]
    if question.kind == "assignment":
        return max(question.options, key=lambda option: _class_of(option) == kinds[0])
    sizes = {
        image: 100 * list(CLASSES).index(_class_of(image)) + int(Path(image).stem)
        for image in question.images
    }
    return max(question.options, key=lambda one: sum(abs(sizes[one] - size) for size in sizes.values()))


def _shape(name: str, number: int) -> Image.Image:
    picture, gap = Image.new("RGB", (160, 120), "white"), 3 * number
    pen = ImageDraw.Draw(picture)
    (pen.ellipse if name == "round" else pen.rectangle)(
        (32 + gap, 12 + gap, 128 - gap, 108 - gap), CLASSES[name]
    )
    return picture


def _class_of(path: str) -> str:
    return path.partition("/")[0]


def _paths(project: Project) -> list[str]:
    """In the order of the label job's results."""
    return project.snapshot("Shapes").paths()
