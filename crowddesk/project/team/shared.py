"""Working together through a shared folder, in which each open copy writes only files of its own."""

import json
import os
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crowddesk.errors import StorageError
from crowddesk.folders import name_tag
from crowddesk.project.facts import Fact, Topic
from crowddesk.project.project import Project
from crowddesk.project.team import packets
from crowddesk.project.team.history import note_shared, reverted
from crowddesk.project.team.parcel import TEAMMATE_TOPICS, Parcel
from crowddesk.project.team.projection import OWN_ATTRIBUTES
from crowddesk.project.team.ranges import IdRanges

LEAVING_SECONDS = 2.0
GROWING_RECORDS = 300
"""A copy rewrites its latest file until it holds this many records, so that the folder stays quick to list."""

_OF_PEOPLE = (*TEAMMATE_TOPICS, Topic.IMPORTED, Topic.IMPORT_OFF)
_OF_JOBS = (
    *(Topic.JOBS, Topic.JOB, Topic.MEMBER, Topic.CLASS, Topic.CLASS_STYLE, Topic.SAME_CLASS),
    *(Topic.USABLE, Topic.LEFT_OUT, Topic.PIN, Topic.GROUP),
)
"""Anyone with a hand-out can read the folder, so gold, paths and whatever names a path are not among these."""


@dataclass(frozen=True)
class _Seen:
    state: tuple[int, int]
    ids: IdRanges


class SharedFolder:
    """One round is `outgoing`, `exchange` and `take`. Only `exchange` touches the folder, and it may run on
    any thread, so that a stalled network drive never holds up an answer.
    """

    ROUND_SECONDS = 1.0

    def __init__(self, folder: Path, project_id: str) -> None:
        self.folder, self._project_id = folder, project_id
        self._place = folder / f"CrowdDesk-{name_tag(project_id)}"
        self._seen: dict[str, _Seen] = {}
        self._waiting: list[Parcel] = []
        self._facts: tuple[int, list[Fact]] = (-1, [])
        self._growing = _new_name(), Parcel()
        self._exchanging = threading.Lock()

    def sync(self, project: Project) -> int:
        """A whole round on the project's thread. Returns how many records arrived."""
        self.exchange(self.outgoing(project))
        return len(self.take(project))

    def outgoing(self, project: Project) -> Parcel:
        """All that this copy may share."""
        store = project.store
        store.refresh()
        if self._facts[0] != store.facts.changes:
            topics = _OF_PEOPLE if project.is_hand_out else (*_OF_PEOPLE, *_OF_JOBS)
            facts = [fact for topic in topics for fact in store.facts.records(topic)]
            self._facts = store.facts.changes, _without_folders(facts)
        return Parcel(self._facts[1], store.answers.all())

    def exchange(self, outgoing: Parcel) -> None:
        """Read what is new in the folder, and write what it lacks. Raises StorageError while it is away."""
        with self._exchanging:
            try:
                self._place.mkdir(exist_ok=True)
                self._read()
            except OSError as error:
                raise StorageError(f"The shared folder “{self.folder.name}” cannot be reached.") from error
            # Whoever holds a record that the folder lacks writes it, so a deleted or spoiled file heals.
            missing = outgoing.without(IdRanges.union(seen.ids for seen in self._seen.values()))
            for parcel in _cut(missing):
                self._write(parcel)

    def leave(self, project: Project) -> None:
        """Send the last answers before closing, without waiting long. Any left over go out next time."""
        outgoing = self.outgoing(project)

        def send() -> None:
            with suppress(StorageError):
                self.exchange(outgoing)

        thread = threading.Thread(target=send, daemon=True, name="task")
        thread.start()
        thread.join(LEAVING_SECONDS)

    def take(self, project: Project) -> Parcel:
        """Add what `exchange` has read, and return what was new. After a failure it is offered again."""
        project.is_together |= bool(self._seen)
        if not (waiting := list(self._waiting)):
            return Parcel()
        store = project.store
        with store.transaction():
            parcel = Parcel.join(waiting).without(reverted(store))
            jobs = {job.id for job in (*project.jobs.all(), *project.jobs.removed())}
            facts = [fact for fact in parcel.facts if _is_taken(fact, jobs if project.is_hand_out else None)]
            new = Parcel(facts, parcel.answers).add_to(store)
            if len(new):
                note_shared(store, new.ids())
        del self._waiting[: len(waiting)]
        return new

    def _read(self) -> None:
        seen = {}
        with os.scandir(self._place) as entries:
            for entry in entries:
                # Sync services put "conflicted copy" before the suffix or after it. Links are never followed.
                if packets.SUFFIX in entry.name and entry.is_file(follow_symlinks=False):
                    with suppress(OSError):
                        if found := self._look_at(entry.name, _state(entry.stat())):
                            seen[entry.name] = found
        self._seen = seen

    def _look_at(self, name: str, state: tuple[int, int]) -> _Seen | None:
        before = self._seen.get(name)
        if before and before.state == state:
            return before
        if (parcel := packets.read_packet(self._place / name, self._project_id)) is None:
            return None
        self._waiting.append(parcel.without(before.ids) if before else parcel)
        return _Seen(state, parcel.ids())

    def _write(self, parcel: Parcel) -> None:
        name, earlier = self._growing
        if len(earlier) + len(parcel) > GROWING_RECORDS:
            name, earlier = _new_name(), Parcel()
        parcel = Parcel.join([earlier, parcel])
        packets.write_packet(self._place / name, self._project_id, parcel)
        self._growing = name, parcel
        with suppress(OSError):
            self._seen[name] = _Seen(_state((self._place / name).stat()), parcel.ids())


def _without_folders(facts: list[Fact]) -> list[Fact]:
    """A job about some subfolders cannot be shared without their names, so it reaches only copies that have it."""
    folders = [f for f in facts if (f.topic, f.subject) == (Topic.JOB, "folders") and json.loads(f.value)]
    jobs, ids = {fact.scope for fact in folders}, {fact.id for fact in folders}
    return [f for f in facts if f.id not in ids and not (f.topic == Topic.JOBS and f.subject in jobs)]


def _is_taken(fact: Fact, hand_out_jobs: set[int] | None) -> bool:
    if fact.topic in _OF_PEOPLE:
        return True
    if fact.topic not in _OF_JOBS or hand_out_jobs is None:
        return fact.topic in _OF_JOBS
    if fact.topic == Topic.MEMBER or (fact.topic == Topic.JOB and fact.subject in OWN_ATTRIBUTES):
        return False
    if fact.topic == Topic.USABLE and fact.value != 0:  # the hand-out may have no picture of it
        return False
    return (fact.subject if fact.topic == Topic.JOBS else fact.scope) in hand_out_jobs


def _cut(parcel: Parcel) -> list[Parcel]:
    most = packets.MOST_RECORDS
    if len(parcel) <= most:
        return [parcel] if len(parcel) else []
    facts = [Parcel(parcel.facts[start : start + most]) for start in range(0, len(parcel.facts), most)]
    bounds = [*range(0, len(parcel.answers), most), len(parcel.answers)]
    return [*facts, *(Parcel([], answers) for answers in parcel.answers.cut(bounds))]


def _new_name() -> str:
    return secrets.token_hex(8) + packets.SUFFIX


def _state(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
