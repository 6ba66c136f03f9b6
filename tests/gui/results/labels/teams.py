"""A label job with simulated answers whose faults are known."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from crowddesk.gui.results.labels.browser import ImageBrowser
from crowddesk.project.facts import Topic
from crowddesk.project.imported import add_answers
from tests.gui.driving import dialog, settle
from tests.makers import make_project, number

CLASSES = ("<b>cat</b>", "dog & co", "owl")


def truth(image):
    return image % 3


def careful_team(image):
    """Ana and Ben are right, and Cy is too, except that images 0 to 3 split the three of them."""
    if image < 4:
        return {"Ana": 0, "Ben": 1, "Cy": 2}
    return dict.fromkeys(("Ana", "Ben", "Cy"), truth(image))


def labelled_project(folder, answers=careful_team, images=12, classes=CLASSES):
    """`answers` maps an image's number to each person's class."""
    project = make_project(folder, images)
    job = project.add_job("kinds", "label", classes, overlap=3)
    rows = [(image, name, given) for image in range(images) for name, given in answers(image).items()]
    if rows:
        names, ids = sorted({name for _, name, _ in rows}), [c.id for c in project.jobs.classes(job).all()]
        add_answers(
            project,
            job,
            "simulated",
            names,
            np.array([names.index(name) for _, name, _ in rows]),
            np.array([[image_id(project, image)] for image, _, _ in rows]),
            np.array([ids[given] for _, _, given in rows]),
        )
    return project


def image_id(project, image):
    return project.images.index().files[f"img{image}.png"]


def set_gold(project, labels):
    ids = [each.id for each in project.jobs.classes(project.jobs.get("kinds")).all()]
    project.curate("kinds").set_gold({image_id(project, image): ids[k] for image, k in labels.items()})


def learn_pictures(project):
    """Features from which the true class is plain to see."""
    count = len(project.images.index().ids)
    looks = np.eye(8)[[truth(n) for n in range(count)]] + np.random.default_rng(0).normal(0, 0.15, (count, 8))
    with project.store.transaction():
        rows = {image_id(project, n): row.astype("<f2").tobytes() for n, row in enumerate(looks)}
        project.store.facts.set(Topic.FEATURES, rows)


def numbers(snapshot, images):
    return [number(snapshot.index.path(int(image))) for image in images]


def gold(snapshot):
    """{image number: class}."""
    pairs = zip(numbers(snapshot, snapshot.images), snapshot.problem.fixed.tolist(), strict=True)
    return {image: given for image, given in pairs if given >= 0}


def shown_in_dialog(snapshot):
    return sorted(numbers(snapshot, dialog().findChild(ImageBrowser).grid.images))


def type_keys(*keys):
    """Key presses that go to whatever has the focus, with no pause for background work between them."""
    for key in keys:
        QTest.keyClick(QApplication.focusWidget(), key)
    settle()


def click_cell(table, row, column=0):
    place = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()


def cells(table):
    model = table.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]
