"""Annotators, their sittings, and the imports that brought some of them."""

from dataclasses import dataclass

import numpy as np

from crowddesk.methods.hashing import fold
from crowddesk.project.answer_records import Verdict
from crowddesk.project.facts import Topic
from crowddesk.project.names import Register
from crowddesk.project.store import Store


@dataclass(frozen=True)
class Annotator:
    id: int
    name: str
    simulated: bool = False


@dataclass(frozen=True)
class SittingSummary:
    """Enough to recognise a sitting that was done under the wrong name."""

    id: int
    annotator: Annotator
    job: int
    started: int
    """Seconds since 1970 by that computer's clock, or 0 for imported work."""
    answers: int


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    on: bool


class People(Register):
    """`rename`, `join` and `separate` take annotator ids."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "annotator", Topic.ANNOTATOR, Topic.SAME_ANNOTATOR)

    def all(self) -> list[Annotator]:
        """In alphabetical order."""
        simulated = self._store.facts.get(Topic.SIMULATED)
        people = [Annotator(one, name, one in simulated) for one, name in self.names().listed().items()]
        return sorted(people, key=lambda person: fold(person.name))

    def current_name(self, name: str) -> str:
        """What the person who was given this name is called now."""
        names = self.names()
        if names.find(name) is not None:
            return name
        facts = self._store.facts.records(Topic.ANNOTATOR)
        former = (fact.subject for fact in facts if fact.value and fold(fact.value) == fold(name))
        return next((names.spelled[one] for one in former if one in names.spelled), name)

    def add_simulated(self, name: str) -> None:
        with self._store.transaction():
            self._store.facts.set(Topic.SIMULATED, dict.fromkeys(self.ensure([name]), 1))

    def of_sittings(self) -> dict[int, int]:
        """Each sitting's annotator, leaving out imports that are switched off."""
        facts, main = self._store.facts, self.names().main
        batches, off = facts.get(Topic.IMPORTED), facts.get(Topic.IMPORT_OFF)
        return {
            sitting: main[annotator]
            for sitting, annotator in facts.get(Topic.SITTING).items()
            if annotator in main and batches.get(sitting) not in off
        }

    def sittings(self) -> list[SittingSummary]:
        """The sittings that hold answers, latest first."""
        records = self._store.answers.all()
        records = records.where(records.verdict != Verdict.UNDONE)
        ids, first, counts = np.unique(records.sitting, return_index=True, return_counts=True)
        owners, people = self.of_sittings(), {person.id: person for person in self.all()}
        found = [
            SittingSummary(
                sitting, people[owners[sitting]], int(records.job[row]), int(records.at[row]), count
            )
            for sitting, row, count in zip(ids.tolist(), first.tolist(), counts.tolist(), strict=True)
            if sitting in owners
        ]
        return sorted(found, key=lambda sitting: -sitting.started)

    def give_sitting(self, sitting: int, name: str) -> None:
        """Say whose work a sitting is."""
        with self._store.transaction():
            self._store.facts.set(Topic.SITTING, {sitting: self.ensure([name])[0]})

    def imports(self) -> list[Import]:
        off = self._store.facts.get(Topic.IMPORT_OFF)
        return [
            Import(one, name, one not in off) for one, name in self._store.facts.get(Topic.IMPORT).items()
        ]

    def switch_import(self, batch: int, on: bool) -> None:
        """Let the answers of one import count, or not."""
        with self._store.transaction():
            self._store.facts.set(Topic.IMPORT_OFF, {batch: None if on else 1})
