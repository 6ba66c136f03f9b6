"""How format_1.sql was made: `python -m tests.project.team.make_format_1`.

The dump stands for the projects that users have. Never make it again once format 1 is released.
"""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from crowddesk import Project
from crowddesk.methods.problem import Kind
from crowddesk.project import schema
from crowddesk.project.facts import Topic
from crowddesk.project.imported import add_answers
from crowddesk.project.questions import Abstention, Planned
from crowddesk.project.team.merge import merge
from tests.makers import make_image


def fill(project, folder):
    kinds = project.add_job("kinds", "label", ["even", "odd", "uneven"], overlap=3, instructions="Count.")
    typical = project.add_job("typical", "centroid", overlap=1)
    groups = project.add_job("groups", "cluster")
    project.jobs.remove(project.add_job("removed", "centroid", sample=4))
    images = [project.images.index().files[f"img{number}.jpg"] for number in range(6)]
    classes = project.jobs.classes(kinds)
    even, odd, uneven = classes.all()

    def ask(sitting, kind, *numbers):
        planned = Planned(kind, tuple(images[number] for number in numbers), targeted=numbers == (1,))
        return project.question(sitting.job, sitting.annotator, planned)

    ana = project.begin(kinds, "Ana")
    ana.answer(ask(ana, Kind.LABEL, 0), "even", seconds=1.5)
    ana.answer(ask(ana, Kind.LABEL, 1), "uneven")
    ana.answer(ask(ana, Kind.LABEL, 2), Abstention.CANT_TELL)
    ana.report([ask(ana, Kind.LABEL, 3)], note="Blurred")
    ana.answer(ask(ana, Kind.LABEL, 4), "odd")
    ana.undo()
    ana.next_question()
    anna = project.begin(typical, "Anna")
    anna.answer(ask(anna, Kind.TRIPLET, 0, 1, 2), "img1.jpg")
    project.people.add_simulated("Robot")
    robot = project.begin(groups, "Robot")
    robot.answer(ask(robot, Kind.ASSIGNMENT, 4, 0, 1), "img0.jpg")
    for name in ("on", "off"):
        one = np.zeros(1, int)
        add_answers(project, kinds, f"{name}.csv", [name], one, np.array([[images[5]]]), one + odd.id)
    project.people.switch_import(
        next(each.id for each in project.people.imports() if each.name == "off.csv"), False
    )

    people = project.people.names()
    project.people.join(people.find("Anna"), people.find("Ana"))
    classes.join(uneven.id, odd.id)
    classes.update([replace(even, description="Divides by two", example=images[2])])
    curation = project.curate(kinds)
    curation.set_checked(images[0], even.id, 2.5)
    curation.set_usable([images[3]], True)
    curation.leave_out([people.find("on")])
    project.curate(groups).group(images[:2], name="First two")
    project.images.add_details({images[0]: {"site": "north"}})
    project.images.add_features({image: np.array([number, 1, 0, -1]) for number, image in enumerate(images)})
    project.store.facts.set(Topic.TAKEN, {images[0]: "2024-05-01 12:00:00"})

    with Project.open(shutil.copyfile(project.path, folder / "laptop.crowddesk")) as laptop:
        laptop.jobs.update(kinds, question="Which one?")
        laptop.jobs.update(kinds, question="Even or odd?")
    project.jobs.update(kinds, question="Odd or even?")
    merge(project, [laptop.path])

    exif = Image.Exif()
    exif[0x010E] = "The same picture with a caption"
    make_image(folder / "images" / "img0.jpg", 0, exif=exif)
    make_image(folder / "images" / "img5.jpg", 50)
    project.rescan()
    project.store.remember("folder", ["images"])


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["CROWDDESK_HOME"] = str(folder / "home")
        for number in range(6):
            make_image(folder / "images" / f"img{number}.jpg", number)
        with Project.create(folder / "p.crowddesk", folder / "images") as project:
            fill(project, folder)
            assert {fact.topic for fact in project.store.facts.everything()} == set(Topic)
        with closing(sqlite3.connect(project.path)) as connection:
            header = [f"PRAGMA application_id = {schema.APPLICATION_ID};", "PRAGMA user_version = 1;"]
            text = "\n".join([*header, *connection.iterdump(), ""])
    Path(__file__).with_name("format_1.sql").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
