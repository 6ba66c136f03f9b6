"""Computing the picture features of a project's images. Stopping keeps what is done, and a later run goes on."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from crowddesk.errors import InputError
from crowddesk.images.features import extract
from crowddesk.progress import Progress, quiet
from crowddesk.project.project import Project

SAVED_EVERY = 64

OnProjectThread = Callable[[Callable[[Project], Any]], Any]


def learn(project: Project, progress: Progress = quiet) -> int:
    """Returns how many images got features."""
    return learn_through(lambda call: call(project), progress)


def learn_through(on_project: OnProjectThread, progress: Progress) -> int:
    """`learn` from another thread than the project's."""
    images: list[int] = on_project(_still_to_learn)
    ready: dict[int, Any] = {}
    done = 0

    def sources() -> Iterator[Path | bytes]:
        return (on_project(partial(_source, image)) for image in images)

    def save() -> None:
        on_project(lambda project: project.images.add_features(ready))
        ready.clear()

    try:
        progress(0, len(images))
        for number, (image, features) in enumerate(
            zip(images, extract(sources()) if images else (), strict=True), 1
        ):
            if features is not None:
                ready[image] = features
                done += 1
            if len(ready) == SAVED_EVERY:
                save()
            progress(number, len(images))
    finally:
        save()
    return done


def _still_to_learn(project: Project) -> list[int]:
    project.require_whole()
    return project.images.without_features()


def _source(image: int, project: Project) -> Path | bytes:
    try:
        return project.images.source(image)
    except InputError:
        if project.images.folder is None:
            raise
        return b""  # unreadable, like any other damaged file
