"""The page that asks who is working, so that answers never land under the last person's name."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from crowddesk.gui.kit.widgets import OneLine, button, column, frame, label, named, row


class WhoPage(QWidget):
    chosen = Signal(str)
    results_wanted = Signal()

    def __init__(self, project: str, names: list[str], last: str, offers_results: bool) -> None:
        super().__init__()
        self.name = named(QLineEdit(), "Your name")
        self.name.setPlaceholderText("Type your name, or pick it below" if names else "Type your name")
        self.name.setMaxLength(80)
        self.known = named(QListWidget(), "People in this project")
        self.known.addItems(names)
        self.known.setVisible(bool(names))
        self.known.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.known.setFixedHeight(min(len(names), 7) * (self.fontMetrics().height() + 13) + 6)
        self._start = button("Start answering", self._choose, "primary")
        results = button("Look at the results", self.results_wanted.emit)
        card = frame(
            column(
                OneLine(project, "muted"),
                label("Who are you?", "title"),
                label("Your answers are saved under your name as you give them.", "muted", wrap=True),
                self.name,
                self.known,
                4,
                row(results, None, self._start),
                spacing=10,
                margin=28,
            ),
            "card",
        )
        results.setVisible(offers_results)
        card.setFixedWidth(30 * self.fontMetrics().height())
        self.setLayout(column(None, row(None, card, None), None))

        self.known.currentTextChanged.connect(self._offer)
        self.known.itemActivated.connect(self._choose)
        self.name.textChanged.connect(lambda text: self._start.setEnabled(bool(text.strip())))
        self.name.textEdited.connect(self.known.clearSelection)
        self.name.returnPressed.connect(self._choose)
        self.name.installEventFilter(self)
        self._start.setEnabled(False)
        if last in names:
            self.known.setCurrentRow(names.index(last))

    def showEvent(self, event: QShowEvent) -> None:
        self.name.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self.known.count():
            step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
            if step:
                self.known.setCurrentRow((self.known.currentRow() + step) % self.known.count())
                return True
        return False

    def _offer(self, name: str) -> None:
        self.name.setText(name)
        self.name.selectAll()

    def _choose(self) -> None:
        if self.name.text().strip():
            self.chosen.emit(" ".join(self.name.text().split()))
