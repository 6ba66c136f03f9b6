"""The strips above and below a question: who is answering, how far they are, and the other things to do."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QPushButton, QWidget

from crowddesk.gui.answering.flow import State
from crowddesk.gui.kit.widgets import OneLine, column, literal, plain_tip, progress_bar, row, show_progress
from crowddesk.wording import duration


class Tool(QPushButton):
    """A button that leaves the keyboard with the question, and for which a double click is one click."""

    def __init__(self, text: str, clicked: Callable[[], object], tip: str, role: str = "") -> None:
        super().__init__(text)
        self.setToolTip(plain_tip(tip))
        self.setAccessibleDescription(tip)
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(lambda: clicked())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


class TopBar(QWidget):
    def __init__(self, leave: Callable[[], object], switch: Callable[[], object]) -> None:
        super().__init__()
        self.back = Tool("‹ Back", leave, "Stop for now; every answer is saved (Esc)", "link")
        self.question = OneLine(role="title")
        self.person = Tool("", switch, "Switch person (Ctrl+U)")
        self._figures, self._bar = OneLine(role="muted"), progress_bar("Progress")
        self._figures.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._figures.setFixedSize(self.fontMetrics().averageCharWidth() * 42, self.fontMetrics().height())
        self.setLayout(
            row(
                self.back,
                (self.question, 1),
                column(None, self._figures, self._bar, None, spacing=4),
                self.person,
                spacing=14,
            )
        )

    def show_person(self, name: str) -> None:
        text = literal(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 160))
        if self.person.text() != f"Answering: {text}":
            self.person.setText(f"Answering: {text}")

    def show_state(self, state: State, ended: bool) -> None:
        standing = state.standing
        left = 0 if ended else max(standing.remaining, len(state.questions))
        total = standing.answered + left
        self.show_person(state.annotator)
        if left:
            self._figures.setText(
                f"{standing.answered:,} of {total:,} · {duration(standing.seconds_left)} left"
            )
        else:
            self._figures.setText(f"{standing.answered:,} answered")
        show_progress(self._bar, standing.answered, max(total, 1))
