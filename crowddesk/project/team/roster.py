"""Who is in a project, and the lead's corrections to that. Each correction returns a function that undoes it."""

from collections.abc import Callable
from dataclasses import dataclass

from crowddesk.project.curation import Undo
from crowddesk.project.facts import Topic
from crowddesk.project.people import SittingSummary
from crowddesk.project.project import Project


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    simulated: bool
    spellings: dict[int, str]
    """The other ids that count as this person, with their names."""
    sittings: list[SittingSummary]

    @property
    def answers(self) -> int:
        return sum(sitting.answers for sitting in self.sittings)


def roster(project: Project) -> list[Person]:
    names = project.people.names()
    people = {each.id: Person(each.id, each.name, each.simulated, {}, []) for each in project.people.all()}
    for one, main in names.main.items():
        if one != main:
            people[main].spellings[one] = names.spelled[one]
    for sitting in project.people.sittings():
        people[sitting.annotator.id].sittings.append(sitting)
    return list(people.values())


def rename(project: Project, person: int, name: str) -> Undo:
    return _undoable(project, Topic.ANNOTATOR, lambda: project.people.rename(person, name))


def join(project: Project, person: int, into: int) -> Undo:
    return _undoable(project, Topic.SAME_ANNOTATOR, lambda: project.people.join(person, into))


def give_sitting(project: Project, sitting: int, name: str) -> Undo:
    return _undoable(project, Topic.SITTING, lambda: project.people.give_sitting(sitting, name))


def _undoable(project: Project, topic: Topic, change: Callable[[], None]) -> Undo:
    store = project.store
    with store.transaction():
        before = store.facts.get(topic)
        change()
        old = {
            one: before.get(one) for one, value in store.facts.get(topic).items() if value != before.get(one)
        }

    def undo() -> None:
        with store.transaction():
            store.facts.set(topic, old)

    return undo
