"""Small controls that several views of a label job use."""

from collections.abc import Callable, Hashable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QHeaderView, QLabel, QPushButton, QSizePolicy, QWidget

from crowddesk.gui.kit.swatch import SWATCH, swatch
from crowddesk.gui.kit.widgets import OneLine, button, clear, column, label, plain_tip, row, scrolling
from crowddesk.gui.results.labels import wording
from crowddesk.gui.results.labels.fit import Fit
from crowddesk.gui.results.table import Column, Table

_CHIP_STYLE = """
QPushButton { border-radius: 13px; padding: 5px 12px; }
QPushButton:checked { border: 2px solid palette(highlight); padding: 4px 11px; }
QPushButton:focus { border: 2px solid palette(text); padding: 4px 11px; }
"""


def paragraph(text: str = "", muted: bool = True) -> QLabel:
    """Wrapped text that never widens its panel, whatever names it holds."""
    widget = label(text, "muted" if muted else "", wrap=True)
    widget.setMinimumWidth(40)
    return widget


def link(text: str, clicked: Callable[[], object]) -> QPushButton:
    widget = button(text, clicked, "link")
    widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return widget


class Chips(QWidget):
    """A row of pages within a tab, one of which is chosen."""

    chosen = Signal(int)

    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self.buttons = [button(title) for title in titles]
        self._group = QButtonGroup(self)
        for number, each in enumerate(self.buttons):
            each.setCheckable(True)
            each.setChecked(not number)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._group.addButton(each, number)
        self._group.idClicked.connect(self.chosen)
        self.setStyleSheet(_CHIP_STYLE)
        self.setLayout(row(*self.buttons, None, spacing=6))

    @property
    def current(self) -> int:
        return self._group.checkedId()


class AnswersPanel(QWidget):
    """One image's result and everyone's answers to it."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict, self._path, self._remarks = (
            label(role="heading", wrap=True),
            OneLine(role="muted"),
            paragraph(),
        )
        self.verdict.setMinimumWidth(40)
        self._groups = column(spacing=2)
        answers = scrolling(column(self._remarks, self._groups, None))
        answers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.verdict, self._path, 2, (answers, 1), spacing=2))

    def say(self, title: str, text: str = "", path: str = "") -> None:
        clear(self._groups)
        for line, words in ((self.verdict, title), (self._path, path), (self._remarks, text)):
            line.setText(words)
            line.setVisible(bool(words))
        self._path.setToolTip(plain_tip(path))

    def show_item(self, fit: Fit, item: int, decision: str = "") -> None:
        """`decision` is one that the lead has made since the fit."""
        title = decision or wording.verdict(fit, item)
        self.say(title, "" if decision else wording.remarks(fit, item), fit.snapshot.path(item))
        groups = wording.answer_groups(fit.snapshot, item)
        if not groups:
            self._groups.addWidget(paragraph("Nobody has answered it."))
        for group in groups:
            colour, who = label(), paragraph(group.who)
            colour.setPixmap(swatch(group.colour, group.key).pixmap(SWATCH, self.devicePixelRatioF()))
            who.setContentsMargins(SWATCH.width() + 6, 0, 0, 4)
            heading = OneLine(group.answer, "strong"), label(f"× {group.count:,}", "muted")
            self._groups.addLayout(row(colour, *heading, None, spacing=6))
            self._groups.addWidget(who)


class NamesTable(Table):
    """Its columns of names give way, so that the figures stay in sight. With `opens`, one click opens a row."""

    def __init__(self, name: str, opens: Callable[[int], object] | None = None) -> None:
        super().__init__(name)
        self.horizontalHeader().setMinimumSectionSize(56)
        if opens:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            self.opened.connect(opens)
            self.clicked.connect(lambda: self.opened.emit(self.current_row()))

    def show_columns(self, columns: Sequence[Column], keys: Sequence[Hashable] | None = None) -> None:
        super().show_columns(columns, keys)
        self.horizontalHeader().setStretchLastSection(False)
        for place, each in enumerate(columns):
            if not place or (len(each.values) and isinstance(each.values[0], str)):
                self.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
