"""The classes of one label job."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from crowddesk.errors import InputError
from crowddesk.limits import MAX_CLASSES
from crowddesk.methods.hashing import fold
from crowddesk.project.facts import Topic
from crowddesk.project.names import Register
from crowddesk.project.store import Store

KEYS = "1234567890abcdefghijklmnopqrstuvwxyz"
"""The keys that classes may have. The first ten are given out by default."""
COLOURS = (
    # Okabe and Ito's set, then Paul Tol's muted one: both stay distinct under colour blindness.
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"),
    *("#332288", "#999933", "#882255", "#44aa99", "#aa4499"),
)


@dataclass(frozen=True)
class LabelClass:
    id: int
    name: str
    position: int = 0
    key: str = ""
    colour: str = COLOURS[0]
    description: str = ""
    example: int | None = None
    """The id of an image that shows the class."""


_STYLE = ("position", "key", "colour", "description", "example")


def styled(new: dict[int, str], before: list[LabelClass]) -> list[LabelClass]:
    """New classes, by id, placed after the others, each with a free digit and the next colour."""
    taken = {each.key for each in before}
    # A class named by a digit, such as a grade on a scale, gets that digit.
    own = {one: name[0] for one, name in new.items() if re.fullmatch(r"[0-9]([\s:)].*|\.( .*)?)?", name)}
    own = {one: key for one, key in own.items() if key not in taken and list(own.values()).count(key) == 1}
    free = (key for key in KEYS[:10] if key not in taken and key not in own.values())
    start = max((each.position + 1 for each in before), default=0)
    return [
        LabelClass(one, name, place, own.get(one) or next(free, ""), COLOURS[place % len(COLOURS)])
        for place, (one, name) in enumerate(new.items(), start)
    ]


class Classes(Register):
    """`rename`, `join` (merge one class into another) and `separate` take class ids. Answers follow."""

    def __init__(self, store: Store, job: int) -> None:
        super().__init__(store, "class", Topic.CLASS, Topic.SAME_CLASS, job)
        self._listed: tuple[object, object, list[LabelClass]] | None = None

    def all(self) -> list[LabelClass]:
        """In the lead's order. Where two copies gave out the same key, the first class keeps it."""
        names, styles = self.names(), self._store.facts.get(Topic.CLASS_STYLE, self._scope)
        if self._listed is None or self._listed[0] is not names or self._listed[1] is not styles:
            found = [
                LabelClass(one, name, **json.loads(styles.get(one, "{}")))
                for one, name in names.listed().items()
            ]
            found.sort(key=lambda each: (each.position, fold(each.name)))
            holders = {each.key: each.id for each in reversed(found)}
            listed = [each if holders[each.key] == each.id else replace(each, key="") for each in found]
            self._listed = names, styles, listed
        return self._listed[2]

    def ensure(self, names: Iterable[str]) -> list[int]:
        """The id for each name. New classes go last."""
        with self._store.transaction():
            before = self.all()
            ids = super().ensure(names)
            if len(self.names().listed()) > MAX_CLASSES:
                raise InputError(f"A job has at most {MAX_CLASSES:,} classes.")
            old = {each.id for each in before}
            new = {one: self.names().spelled[one] for one in ids if one not in old}
            self._write(styled(new, before))
        return ids

    def add(self, name: str) -> LabelClass:
        """A new class, refusing a name that is in use."""
        with self._store.transaction():
            self._refuse_taken(name)
            self.ensure([name])
        return self.all()[-1]

    def update(self, changed: Iterable[LabelClass]) -> None:
        """Store new names, positions, keys, colours, descriptions and examples."""
        changed = list(changed)
        with self._store.transaction():
            keys = [
                each.key for each in {each.id: each for each in (*self.all(), *changed)}.values() if each.key
            ]
            for key in keys:
                if len(key) != 1 or key not in KEYS:
                    raise InputError(f"“{key}” cannot be a class's key; use one digit or small letter.")
                if keys.count(key) > 1:
                    raise InputError(f"Two classes cannot both have the key “{key}”.")
            # Names are cleared first, so that two classes can trade theirs.
            renamed = [each for each in changed if each.name != self.names().spelled[each.id]]
            if len(renamed) > 1:
                for each in renamed:
                    self.rename(each.id, f"{self.names().spelled[each.id]} {each.id}")
            for each in renamed:
                self.rename(each.id, each.name)
            self._write(changed)

    def _write(self, classes: Iterable[LabelClass]) -> None:
        styles = {each.id: json.dumps({name: getattr(each, name) for name in _STYLE}) for each in classes}
        self._store.facts.set(Topic.CLASS_STYLE, styles, self._scope)
