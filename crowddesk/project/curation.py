"""The lead's decisions about one job. Each is a record, and each returns a function that undoes it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from crowddesk.project.facts import Topic
from crowddesk.project.jobs import Job
from crowddesk.project.store import Store

Undo = Callable[[], object]
"""Call it on the project's thread."""


class Curation:
    """Images, classes, annotators and groups are given by id."""

    def __init__(self, store: Store, job: Job) -> None:
        self._store, self._job = store, job.id

    def set_gold(self, labels: Mapping[int, int | None]) -> Undo:
        """Fix each image's class as true; None takes the gold label away."""
        return self._change({Topic.GOLD: labels})

    def set_checked(self, image: int, label: int, weight: float) -> Undo:
        """Gold for an image that was picked at random, with its weight in that sample."""
        return self._change({Topic.GOLD: {image: label}, Topic.GOLD_WEIGHT: {image: float(weight)}})

    def set_usable(self, images: Iterable[int], usable: bool | None) -> Undo:
        """Overrule the team on whether images can be used; None leaves it to them again."""
        return self._change({Topic.USABLE: dict.fromkeys(images, None if usable is None else int(usable))})

    def leave_out(self, annotators: Iterable[int], out: bool = True) -> Undo:
        """Let people's answers count for nothing in this job, or count again."""
        return self._change({Topic.LEFT_OUT: dict.fromkeys(annotators, 1 if out else None)})

    def group(self, images: Iterable[int], group: int | None = None, name: str | None = None) -> Undo:
        """Keep images together in a cluster: the lead's `group`, or a new one. `name` names or renames it."""
        return self.regroup([(images, group, name)])

    def regroup(self, groups: Iterable[tuple[Iterable[int], int | None, str | None]]) -> Undo:
        """Several `group` edits as one step, such as the two halves of a split."""
        pins: dict[int, int] = {}
        names: dict[int, str] = {}
        for images, group, name in groups:
            target = self._store.ids.take() if group is None else group
            pins |= dict.fromkeys(images, target)
            if group is None or name is not None:
                names[target] = " ".join((name or "").split())
        return self._change({Topic.PIN: pins, Topic.GROUP: names})

    def ungroup(self, images: Iterable[int]) -> Undo:
        """Let the answers decide again which cluster these images are in."""
        return self._change({Topic.PIN: dict.fromkeys(images)})

    def _change(self, changes: Mapping[Topic, Mapping[int, Any]]) -> Undo:
        before = {}
        with self._store.transaction():
            for topic, values in changes.items():
                values = {int(subject): value for subject, value in values.items()}
                current = self._store.facts.get(topic, self._job)
                before[topic] = {subject: current.get(subject) for subject in values}
                self._store.facts.set(topic, {s: _plain(value) for s, value in values.items()}, self._job)
        return lambda: self._change(before)


def _plain(value: Any) -> Any:
    """SQLite would store a NumPy number as its bytes."""
    return value.item() if hasattr(value, "item") else value
