"""Small inputs that tests share."""

import numpy as np
from PIL import Image

from crowddesk.project.project import Project


def make_image(path, seed, size=(24, 16), **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), np.uint8)
    Image.fromarray(pixels).save(path, **options)
    return path


def make_project(folder, images=12, name="test"):
    """A scanned project in `folder`, on images/img0.png, images/img1.png and so on."""
    for number in range(images):
        make_image(folder / "images" / f"img{number}.png", number)
    return Project.create(folder / f"{name}.crowddesk", folder / "images")


def number(path):
    """The 7 of "img7.png"."""
    return int(path.rsplit("img", 1)[1].split(".")[0])


def by_parity(question):
    """A faultless annotator for whom even and odd images are two kinds."""
    numbers = [number(image) for image in question.images]
    if question.kind == "label":
        return question.options[numbers[0] % 2]
    place = [n % 2 * 1000 + n for n in numbers]
    if question.kind == "assignment":
        return question.options[int(np.argmin([abs(p - place[0]) for p in place[1:]]))]
    return question.options[int(np.argmin([abs(place[i - 1] - place[i - 2]) for i in range(3)]))]


def work(project, job, annotator, choose=by_parity, limit=10_000):
    """Answer until nothing is left or `limit` is reached, and return the questions."""
    asked = []
    while len(asked) < limit and (question := project.next_question(job, annotator)):
        project.answer(question, choose(question))
        asked.append(question)
    return asked


def standing(project, job):
    """The label answers that stand, as {(path, annotator): class name or abstention code}."""
    snapshot = project.snapshot(job)
    paths, answers = snapshot.paths(), snapshot.answers
    return {
        (paths[item], snapshot.annotators[who].name): snapshot.classes[choice].name if choice >= 0 else choice
        for item, who, choice in zip(
            answers.shown[:, 0], answers.annotator, answers.choice.tolist(), strict=True
        )
    }
