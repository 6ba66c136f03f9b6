"""What every result view shares: it is worked out in the background, and only while it is in sight."""

from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from crowddesk.errors import CrowdDeskError
from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.threads import Latest
from crowddesk.gui.kit.widgets import Message, button, column, frame, label, progress_bar, row, show_progress
from crowddesk.progress import Progress
from crowddesk.project.snapshot import Snapshot

T = TypeVar("T")


class ResultView(QWidget, Generic[T]):
    """Subclasses lay out `self.content`, and write `analyse` and `present`.

    When the records change, the newer analysis cancels the older, and a strip says that what is shown is
    being brought up to date.
    """

    def __init__(self, desk: Desk, job_id: int) -> None:
        super().__init__()
        self.desk, self.job_id = desk, job_id
        self.content, self._message = QWidget(), Message()
        self.content.setContentsMargins(0, 12, 0, 0)
        self._stale = True
        self._pages = QStackedWidget()
        self._pages.addWidget(self._message)
        self._pages.addWidget(self.content)
        self.setLayout(column(self._pages))

        self._state, self._bar = label(), progress_bar("Progress of the analysis")
        self._bar.setFixedWidth(120)
        self._switch = button("Stop", self._stop_or_go, "link")
        self._strip = frame(row(6, self._state, self._bar, self._switch, margin=4), "card")
        self._strip.setParent(self)
        self._strip.hide()

        self._analysis = Latest(self)
        self._analysis.progressed.connect(lambda done, total: show_progress(self._bar, done, total))
        desk.changed.connect(self.refresh)

    def analyse(self, snapshot: Snapshot, progress: Progress) -> T:
        """Runs on a background thread, so it must touch no widget."""
        raise NotImplementedError

    def present(self, snapshot: Snapshot, result: T) -> None:
        """Fill `self.content`, or call `show_empty`. Runs on the main thread, and must be quick."""
        raise NotImplementedError

    @property
    def is_current(self) -> bool:
        return not self._stale

    def show_empty(self, title: str, text: str) -> None:
        """Say how to fill the view, with the button that does it."""
        answer = button("Answer questions", lambda: self.desk.answering_wanted.emit(self.job_id), "primary")
        self._message.say(title, text, answer)
        self._pages.setCurrentWidget(self._message)

    def export_button(self, table: str) -> QPushButton:
        def export() -> None:
            from crowddesk.gui.exchange.exporting import export_csv

            export_csv(self.desk, self, self.job_id, table)

        return button("Export CSV…", export)

    def refresh(self) -> None:
        self._stale = True
        if self.isVisible() and self.desk.overview.job(self.job_id):
            show_progress(self._bar, 0, 0)
            self._analysis.start(self._work, self._finish, self._fail)
            self._show_strip("Updating…", "Stop")

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale and not self._analysis.busy:
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._analysis.cancel()

    def _work(self, progress: Progress) -> tuple[Snapshot, T]:
        snapshot = self.desk.snapshot(self.job_id)
        progress(0, 0)
        return snapshot, self.analyse(snapshot, progress)

    def _finish(self, outcome: tuple[Snapshot, T]) -> None:
        self._stale = False
        self._strip.hide()
        self._pages.setCurrentWidget(self.content)
        self.present(*outcome)

    def _fail(self, error: CrowdDeskError) -> None:
        self._strip.hide()
        self._message.say("No results yet", str(error))
        self._pages.setCurrentWidget(self._message)

    def _stop_or_go(self) -> None:
        if self._analysis.busy:
            self._analysis.cancel()
            self._show_strip("Stopped, so this is out of date.", "Update")
        else:
            self.refresh()

    def _show_strip(self, state: str, action: str) -> None:
        self._state.setText(state)
        self._switch.setText(action)
        self._switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._bar.setVisible(self._analysis.busy)
        self._strip.adjustSize()
        self._strip.move(
            self.rect().center().x() - self._strip.width() // 2, self.height() - self._strip.height() - 12
        )
        self._strip.show()
        self._strip.raise_()
