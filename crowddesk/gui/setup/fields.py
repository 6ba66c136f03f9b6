"""Form controls that the job dialogs share."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QPlainTextEdit, QSpinBox, QWidget

from crowddesk.gui.kit.widgets import column, literal, named, plain_tip


class Form(QWidget):
    """Captioned rows, whose controls all report to one `changed` function."""

    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        self.changed = lambda *_: changed()
        self.rows = QFormLayout()
        self.setLayout(column(self.rows, None, spacing=0))
        self.rows.setContentsMargins(0, 12, 0, 0)
        self.rows.setHorizontalSpacing(14)
        self.rows.setVerticalSpacing(8)

    def choice(self, caption: str, options: Mapping[str, str], value: str) -> QComboBox:
        box = named(QComboBox(), caption)
        for key, text in options.items():
            box.addItem(text, key)
        box.setCurrentIndex(max(box.findData(value), 0))
        box.currentIndexChanged.connect(self.changed)
        self.rows.addRow(caption, box)
        return box

    def number(
        self, caption: str, value: int, most: int, unit: str = "", zero: str = "", tip: str = ""
    ) -> QSpinBox:
        """`zero` names the value 0 and allows it."""
        box = named(QSpinBox(), caption)
        box.setRange(0 if zero else 1, max(most, value))
        box.setSpecialValueText(zero)
        box.setSuffix(unit and f" {unit}")
        box.setValue(value)
        box.setToolTip(plain_tip(tip))
        box.setFixedWidth(12 * self.fontMetrics().height())
        box.valueChanged.connect(self.changed)
        self.rows.addRow(caption, box)
        return box

    def tick(self, text: str, value: bool, tip: str = "") -> QCheckBox:
        box = QCheckBox(literal(text))
        box.setChecked(value)
        box.setToolTip(plain_tip(tip))
        box.toggled.connect(self.changed)
        self.rows.addRow("", box)
        return box

    def lines(self, caption: str, value: str, example: str, height: int) -> QPlainTextEdit:
        box = named(QPlainTextEdit(), caption)
        box.setPlainText(value)
        box.setPlaceholderText(example)
        box.setTabChangesFocus(True)
        box.setFixedHeight(height * self.fontMetrics().lineSpacing() + 22)
        box.textChanged.connect(self.changed)
        self.rows.addRow(caption, box)
        return box

    def show_rows(self, visible: Mapping[QWidget, bool]) -> None:
        for control, shown in visible.items():
            self.rows.setRowVisible(control, shown)


def names_in(text: str) -> list[str]:
    """One name per line; or, in a single line, names between commas."""
    lines = text.strip().splitlines()
    return [name.strip() for name in (lines[0].split(",") if len(lines) == 1 else lines) if name.strip()]
