"""Adding, renaming, describing and merging the classes of a job that has started."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QColorDialog,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from crowddesk.errors import CrowdDeskError, InputError
from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.dialogs import Dialog, ask_text, choose_files
from crowddesk.gui.kit.picture_view import PictureView
from crowddesk.gui.kit.swatch import SWATCH, swatch
from crowddesk.gui.kit.widgets import button, clear, column, label, named, row
from crowddesk.images.scan import identify
from crowddesk.project.classes import Classes, LabelClass
from crowddesk.project.jobs import Job

if TYPE_CHECKING:
    from crowddesk.project.project import Project


class ClassesDialog(Dialog):
    """Each change is saved as it is made, and the answers follow it."""

    def __init__(self, desk: Desk, owner: QWidget, job: Job) -> None:
        super().__init__(owner, "Classes", width=720)
        self._desk, self._job = desk, job
        self._classes: list[LabelClass] = []
        self._joined: dict[int, dict[int, str]] = {}
        self._shown: LabelClass | None = None
        self.list = named(QListWidget(), "Classes")
        self.list.setIconSize(SWATCH)
        self.name, self.key = named(QLineEdit(), "Name"), named(QLineEdit(), "Key")
        self.key.setMaxLength(1)
        self.key.setFixedWidth(48)
        self.description = named(QLineEdit(), "Description")
        self.description.setPlaceholderText("Optional: annotators see it")
        self._colour, self._merged = button("Colour…", self._pick_colour), column(spacing=0)
        self._example = PictureView(desk.thumbnails, "Example image")
        self._example.setFixedSize(160, 120)
        self._no_example = button("Remove", lambda: self._set(example=None), "link")

        form = QFormLayout()
        form.setSpacing(10)
        form.addRow("Name", self.name)
        form.addRow("Key", row(self.key, self._colour, None))
        form.addRow("Description", self.description)
        form.addRow(
            "Example",
            row(self._example, column(button("Choose…", self._pick_example), self._no_example, None), None),
        )
        moves = [button("Up", lambda: self._move(-1)), button("Down", lambda: self._move(1))]
        left = column(self.list, row(button("Add…", self._add), *moves))
        right = column(form, self._merged, None, row(button("Merge into another class…", self._merge), None))
        self.lay_out(
            (row((left, 2), (right, 3), spacing=20), 1), buttons=[button("Done", self._finish, "primary")]
        )

        self.list.currentRowChanged.connect(self._show_class)
        for field in (self.name, self.key, self.description):
            field.editingFinished.connect(self._save_fields)
        self._change(lambda classes: None)

    def _change(self, act: Callable[[Classes], object], then: Callable[[], object] | None = None) -> None:
        def work(project: "Project") -> tuple[list[LabelClass], dict[int, dict[int, str]]]:
            classes = project.jobs.classes(self._job)
            act(classes)
            return classes.all(), {each.id: classes.names().joined_to(each.id) for each in classes.all()}

        def done(outcome: tuple[list[LabelClass], dict[int, dict[int, str]]]) -> None:
            self._classes, self._joined = outcome
            self.complain("")
            self._show_list()
            if then:
                then()

        def failed(error: CrowdDeskError) -> None:
            self._show_list()
            self.complain(error)

        self._desk.change(self, work, done, failed)

    def _show_list(self) -> None:
        ids = [each.id for each in self._classes]
        with QSignalBlocker(self.list):
            self.list.clear()
            for each in self._classes:
                self.list.addItem(QListWidgetItem(swatch(each.colour, each.key), each.name))
            self.list.setCurrentRow(ids.index(self._shown.id) if self._shown and self._shown.id in ids else 0)
        self._show_class(self.list.currentRow())

    def _show_class(self, place: int) -> None:
        if place < 0:
            return
        before, each = self._shown, self._classes[place]
        self._shown = each
        for field, text in (
            (self.name, each.name),
            (self.key, each.key.upper()),
            (self.description, each.description),
        ):
            if not (field.isModified() and field.hasFocus() and before and before.id == each.id):
                field.setText(text)
        self._colour.setIcon(swatch(each.colour))
        self._example.show_image(each.example)
        self._example.setVisible(each.example is not None)
        self._no_example.setVisible(each.example is not None)
        clear(self._merged)
        for other, name in self._joined[each.id].items():
            undo = button("Separate again", lambda one=other: self._change(lambda c: c.separate(one)), "link")  # type: ignore[misc]
            self._merged.addLayout(row((label(f"Includes “{name}”.", "muted", wrap=True), 1), undo))

    def _save_fields(self, then: Callable[[], object] | None = None) -> None:
        for field in (self.name, self.key, self.description):
            field.setModified(False)
        self._set(
            then,
            name=self.name.text(),
            key=self.key.text().lower().strip(),
            description=self.description.text().strip(),
        )

    def _set(self, then: Callable[[], object] | None = None, **changes: Any) -> None:
        if (shown := self._shown) and replace(shown, **changes) != shown:
            self._change(lambda classes: _amend(classes, {shown.id: changes}), then)
        elif then:
            then()

    def _finish(self) -> None:
        self._save_fields(self.accept)

    def _add(self) -> None:
        def add(name: str) -> None:
            self._change(
                lambda classes: classes.add(name), lambda: self.list.setCurrentRow(self.list.count() - 1)
            )

        ask_text(self, "Add a class", "Its name", "Add", add)

    def _move(self, step: int) -> None:
        order, place = list(self._classes), self.list.currentRow()
        if 0 <= place + step < len(order):
            order.insert(place + step, order.pop(place))
            places = {each.id: {"position": i} for i, each in enumerate(order)}
            self._change(lambda classes: _amend(classes, places))

    def _merge(self) -> None:
        if (one := self._shown) is None or len(self._classes) < 3:
            self.complain("A job needs at least two classes, so add one before merging.")
            return
        others = [each for each in self._classes if each.id != one.id]
        dialog, into = Dialog(self, "Merge classes"), named(QComboBox(), "Merge into")
        into.addItems([each.name for each in others])

        def merge() -> None:
            target = self._shown = others[into.currentIndex()]
            self._change(lambda classes: classes.join(one.id, target.id))

        text = label(
            f"Answers of “{one.name}” will count as this class. You can separate them again.", wrap=True
        )
        dialog.lay_out(text, into, buttons=[dialog.cancel_button(), dialog.closing_button("Merge", merge)])
        dialog.open()

    def _pick_colour(self) -> None:
        dialog = QColorDialog(QColor(self._shown.colour if self._shown else "grey"), self)
        dialog.colorSelected.connect(lambda colour: self._set(colour=colour.name()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _pick_example(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self._desk.ask(
                self,
                lambda project: _image_in(project, paths[0]),
                lambda i: self._set(example=i),
                self.complain,
            )

        dialog = choose_files(self, "Choose one of the project's images", "", chosen)
        dialog.setDirectory(str(self._desk.overview.folder or ""))


def _amend(classes: Classes, changes: dict[int, dict[str, Any]]) -> None:
    """Change the classes as they are in the file, where an earlier edit may not have reached the screen yet."""
    classes.update(replace(each, **changes[each.id]) for each in classes.all() if each.id in changes)


def _image_in(project: "Project", file: Path) -> int:
    index, digest = project.images.index(), identify(file).digest
    if index.path(image := index.same.get(digest, digest)) is None:
        raise InputError(f"“{file.name}” is not one of this project's images.")
    return image
