"""A few questions of a job that has not started, so that the lead can feel what annotators will meet."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from crowddesk.gui.answering.board import Board
from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.dialogs import Dialog
from crowddesk.gui.kit.widgets import label
from crowddesk.project.classes import styled
from crowddesk.project.jobs import Job
from crowddesk.project.questions import Question


class TrialDialog(Dialog):
    def __init__(
        self, desk: Desk, owner: QWidget, job: Job, classes: list[str], questions: list[Question]
    ) -> None:
        super().__init__(owner, "Try a few questions")
        self._left, self._count = questions, len(questions)
        self.board, self._state = Board(desk), label(role="muted", wrap=True)
        self.board.picker.set_classes(styled(dict(enumerate(classes)), []))
        self.board.picker.setVisible(job.kind == "label")
        self.lay_out((self.board, 1), self._state, buttons=[self.cancel_button("Back to the job")])
        self.resize(self.screen().availableSize() * 0.85)
        self.board.chosen.connect(self._next)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.board.setFocus()
        self._show()

    def _next(self) -> None:
        self._left = self._left[1:]
        self._show()

    def _show(self) -> None:
        if not self._left:
            self.accept()
            return
        self.heading.setText(self._left[0].text)
        self._state.setText(
            f"Question {self._count - len(self._left) + 1} of {self._count}. Nothing is saved. "
            "If you cannot answer from the picture, neither can your team."
        )
        self.board.stage.show_questions(self._left, {})
        self.board.stage.decode_ahead()
