"""The questions ahead of one annotator, kept on the main thread so that a key press never waits for the file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from crowddesk.errors import CrowdDeskError, StorageError
from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.dialogs import tell
from crowddesk.gui.kit.threads import Latest
from crowddesk.progress import Progress
from crowddesk.project.classes import LabelClass
from crowddesk.project.jobs import Job
from crowddesk.project.questions import Planned, Question
from crowddesk.project.sitting import Sitting, Standing

if TYPE_CHECKING:
    from crowddesk.project.project import Project

MOST_UNSAVED = 3
AHEAD = 6
"""With fewer questions than this in hand, the next batch is planned."""


@dataclass(frozen=True)
class State:
    """The sitting as the project's thread last saw it."""

    job: Job
    annotator: str
    classes: list[LabelClass]
    questions: list[Question]
    details: dict[int, str]
    """What annotators may read beside each image."""
    standing: Standing
    can_undo: bool

    @classmethod
    def of(cls, project: "Project", sitting: Sitting, count: int) -> "State":
        job, questions = sitting.job, sitting.upcoming(count)
        details = {}
        for question in questions if job.show_names or job.shown_details else ():
            for image, path in zip(question.planned.images, question.images, strict=True):
                known = project.images.details(image)
                parts = [f"{name}: {known[name]}" for name in job.shown_details if name in known]
                details[image] = "   ·   ".join(
                    [path.rpartition("/")[2], *parts] if job.show_names else parts
                )
        classes = project.jobs.classes(job).all()
        return cls(job, sitting.annotator, classes, questions, details, sitting.standing(), sitting.can_undo)


class Flow(QObject):
    """An answer takes its question off the screen at once, and is committed right after the next is painted."""

    advanced = Signal()
    """`questions` has changed."""
    updated = Signal()
    """`state` has changed."""
    broken = Signal(object)
    """A `StorageError`. Nothing more is accepted."""

    def __init__(self, parent: QObject, desk: Desk, job_id: int, annotator: str) -> None:
        super().__init__(parent)
        self.questions: list[Question] = []
        """The first is on the screen."""
        self.state: State | None = None
        self.ended = False
        """There is nothing more to ask this person for now."""
        self.wanted = AHEAD
        self._desk, self._job_id, self._name = desk, job_id, annotator
        self._sitting: Sitting | None = None  # for the project's thread only
        self._unconfirmed: list[list[Planned]] = []
        self._dry = self._stopped = self._undoing = self._changed_meanwhile = False
        self._planning = Latest(self)
        desk.changed.connect(self.refresh)
        self.refresh()

    @property
    def accepting(self) -> bool:
        return not self._stopped and not self._undoing and len(self._unconfirmed) < MOST_UNSAVED

    def refresh(self) -> None:
        self._dry, self._changed_meanwhile = False, True
        self._send(lambda sitting: None)

    def want(self, count: int) -> None:
        """Keep this many questions in hand."""
        self.wanted = count
        self.refresh()

    def give(
        self, questions: list[Question], act: Callable[[Sitting], object], *, forced: bool = False
    ) -> None:
        """Take questions off the screen, and then answer or skip them with `act` on the project's thread."""
        if not questions or not (self.accepting or forced):
            return
        step = [question.planned for question in questions]
        self._unconfirmed.append(step)
        self.questions = [question for question in self.questions if question.planned not in step]
        self.advanced.emit()
        self._send(act, lambda: self._unconfirmed.remove(step))

    def undo(self) -> None:
        def undone() -> None:
            self._undoing, self.questions = False, []

        if (
            not self._stopped
            and not self._undoing
            and (self._unconfirmed or (self.state and self.state.can_undo))
        ):
            self._undoing = True
            self._send(Sitting.undo, undone)

    def stop(self) -> None:
        self._stopped = True
        self._planning.cancel()

    def _send(self, act: Callable[[Sitting], object], done: Callable[[], object] = lambda: None) -> None:
        def work(project: "Project") -> State:
            act(self._begun(project))
            return State.of(project, self._begun(project), self.wanted + MOST_UNSAVED)

        def arrived(state: State) -> None:
            done()
            self._take(state)

        def failed(error: CrowdDeskError) -> None:
            done()
            self._fail(error)

        self._desk.ask(self, work, arrived, failed)

    def _begun(self, project: "Project") -> Sitting:
        if self._sitting is None:
            self._sitting = project.begin(project.jobs.get(self._job_id), self._name)
        return self._sitting

    def _take(self, state: State) -> None:
        if self._stopped or self._undoing:
            return
        # Whatever the planner now thinks, the question on the screen is never swapped under the annotator.
        latest = {question.planned: question for question in state.questions}
        showing = [latest.get(question.planned, question) for question in self.questions[:1]]
        # By key, since a new plan may hold the same question with its images in another order.
        steps = [*self._unconfirmed, [question.planned for question in showing]]
        gone = {planned.key(self._job_id) for step in steps for planned in step}
        ahead = [question for question in state.questions if question.planned.key(self._job_id) not in gone]
        before, self.questions, self.state = self.questions, [*showing, *ahead], state
        self.ended = self.ended and not self.questions and self._dry
        self.updated.emit()
        if self.questions != before:
            self.advanced.emit()
        self._plan_if_needed()

    def _plan_if_needed(self) -> None:
        # A planner that had nothing while questions were open may have more once they are answered.
        drained = not self.questions and not self._unconfirmed
        hopeful = not self._dry or (drained and not self.ended)
        if len(self.questions) >= self.wanted or not hopeful or self._planning.busy:
            return
        on_screen, self._changed_meanwhile = [question.planned for question in self.questions[:1]], False

        def plan(progress: Progress) -> bool:
            batch = self._desk.wait(lambda project: self._begun(project).request(on_screen)).run()
            progress(1, 1)
            return self._desk.wait(lambda project: self._begun(project).take(batch))

        def planned(any_new: bool) -> None:
            self._dry = not any_new and not self._changed_meanwhile
            self.ended = drained and self._dry
            self._send(lambda sitting: None)

        self._planning.start(plan, planned, self._fail)

    def _fail(self, error: CrowdDeskError) -> None:
        if self._stopped:
            return
        if isinstance(error, StorageError):
            self.stop()
            self.broken.emit(error)
        else:
            tell(self, str(error))
