"""The lead's ways of moving a job on: more answers, or no more waiting."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.dialogs import confirm
from crowddesk.gui.kit.threads import Task
from crowddesk.methods.planning import Settings
from crowddesk.project.jobs import Job
from crowddesk.project.snapshot import Snapshot
from crowddesk.project.status import keeping_going, without_waiting


def keep_going(desk: Desk, owner: QWidget, job: Job, then: Callable[[], object] | None = None) -> None:
    _resettle(desk, owner, job, keeping_going, then)


def go_on_without_others(desk: Desk, owner: QWidget, job: Job, annotator: str) -> None:
    confirm(
        owner,
        "Go on without them?",
        "Fewer people will answer each question, so mistakes are less likely to be caught. "
        "You can ask for more again in the job's settings.",
        "Go on",
        lambda: _resettle(desk, owner, job, lambda snapshot: without_waiting(snapshot, annotator), None),
    )


def _resettle(
    desk: Desk,
    owner: QWidget,
    job: Job,
    choose: Callable[[Snapshot], Settings],
    then: Callable[[], object] | None,
) -> None:
    def store(settings: Settings) -> None:
        desk.change(
            owner, lambda project: project.jobs.update(job, settings=settings), then and (lambda _: then())
        )

    Task(owner, lambda _: choose(desk.snapshot(job.id)), store).start()
