"""A grid of a job's images beside the answers to one of them, in which the lead can overrule the team."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.class_picker import ClassPicker
from crowddesk.gui.kit.image_grid import ImageGrid, Tile
from crowddesk.gui.kit.picture_view import PictureView
from crowddesk.gui.kit.pictures import Pictures
from crowddesk.gui.kit.widgets import Message, OneLine, button, column, frame, menu_button, row
from crowddesk.gui.results.labels import wording
from crowddesk.gui.results.labels.fit import Fit
from crowddesk.gui.results.labels.parts import AnswersPanel
from crowddesk.methods.problem import NONE, Ints
from crowddesk.project.curation import Curation, Undo
from crowddesk.project.ids import Ids
from crowddesk.project.project import Project
from crowddesk.wording import counted

Caption = Callable[[int], str]
"""From an item to the words that stand in for its label."""

PICTURE_MEGABYTES = 96
_SIDE_WIDTH = 270


class ImageBrowser(QWidget):
    """A class's key makes the selected images gold. Enter shows one large, and Escape goes back."""

    decided = Signal()
    enlarged = Signal(bool)

    def __init__(self, desk: Desk, side: int = 136) -> None:
        super().__init__()
        self._desk = desk
        self._fit: Fit
        self._items: Ints = np.empty(0, np.intp)
        pictures = Pictures(self, desk.source, PICTURE_MEGABYTES)

        self.grid = ImageGrid(desk.thumbnails, "Images", side)
        self.grid.selection_changed.connect(self._show_selection)
        self.grid.picked.connect(self._show_selection)
        self.grid.opened.connect(lambda: self.enlarge(True))
        self.large, self._small = (
            PictureView(pictures, "Enlarged image"),
            PictureView(pictures, "Selected image"),
        )
        self.large.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._small.setMaximumHeight(190)
        self._small.setToolTip("Click, or press Enter, to enlarge")
        self._small.clicked.connect(lambda: self.enlarge(True))
        back = button("Back to the grid (Esc)", lambda: self.enlarge(False))
        hint = OneLine("← → other images · scroll to zoom", "muted")
        self._closeup, self._nothing = frame(column((self.large, 1), row(back, None, hint))), Message()
        self._stage = QStackedWidget()
        for page in (self.grid, self._closeup, self._nothing):
            self._stage.addWidget(page)

        self.answers, self.picker = AnswersPanel(), ClassPicker(desk.thumbnails)
        self.picker.picked.connect(self._set_gold)
        self.picker.find_field.textChanged.connect(self._typed)
        self._details = QStackedWidget()
        self._details.addWidget(self.answers)
        self._details.addWidget(self.picker)
        self._gold = button(
            "Set gold…", tip="Fix the true class. Its key does the same, and so does typing its name."
        )
        self._gold.setCheckable(True)
        self._gold.toggled.connect(self._offer_classes)
        self._more, self.menu = menu_button("More")
        self.menu.aboutToShow.connect(self._fill_menu)
        self._side = frame(column((self._small, 1), (self._details, 1), row((self._gold, 1), self._more)))
        self._side.setFixedWidth(_SIDE_WIDTH)
        self.setLayout(row((self._stage, 1), self._side, spacing=12))
        self.setFocusProxy(self.grid)

    def show_items(
        self, fit: Fit, items: Ints, *, keep_place: bool, nothing: str, caption: Caption | None = None
    ) -> None:
        """`nothing` is what to say if there are no items."""

        def describe(row: int) -> Tile:
            item = int(items[row])
            tile = wording.tile(fit, item)
            if caption is None or tile.badge in ("gold", "unusable"):
                return tile
            return replace(
                tile, caption=caption(item), value="", colour="", tip=f"{tile.tip}\n{caption(item)}"
            )

        self._fit, self._items = fit, items
        self.picker.set_classes(fit.snapshot.classes)
        self.grid.show_images(fit.snapshot.images[items], describe, keep_place)
        self._side.setVisible(bool(len(items)))
        if not len(items):
            self.enlarge(False)
            self._nothing.say("No images here", nothing)
            self._stage.setCurrentWidget(self._nothing)
            return
        if self._stage.currentWidget() is self._nothing:
            self._stage.setCurrentWidget(self.grid)
        if self.grid.current_image() is None:
            self.grid.select_row(0)
        self._show_selection()

    def enlarge(self, on: bool) -> None:
        if on != (self._stage.currentWidget() is self._closeup):
            self._stage.setCurrentWidget(self._closeup if on else self.grid)
            (self.large if on else self.grid).setFocus()
            if on:
                self._step(0)
            self._show_selection()
            self.enlarged.emit(on)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_large, key = self._stage.currentWidget() is self._closeup, event.key()
        if key == Qt.Key.Key_Escape and self._gold.isChecked():
            self._gold.setChecked(False)
        elif is_large and key in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.enlarge(False)
        elif is_large and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._step(1 if key == Qt.Key.Key_Right else -1)
        elif is_large and event.text() in ("+", "=", "-"):
            self.large.zoom_by(1 / 1.5 if event.text() == "-" else 1.5)
        elif self._gold.isEnabled() and self.picker.handle_key(event):
            if (
                self.picker.find_field.isVisibleTo(self.picker)
                and self.focusWidget() is self.picker.find_field
            ):
                self._gold.setChecked(True)
                self.picker.find_field.setFocus()
        else:
            event.ignore()

    def _step(self, by: int) -> None:
        self.grid.clearSelection()
        self.grid.select_row(min(max(self.grid.currentIndex().row() + by, 0), len(self._items) - 1))

    def _selected(self) -> Ints:
        return self._items[self.grid.selected_rows()]

    def _show_selection(self) -> None:
        items, is_large = self._selected(), self._stage.currentWidget() is self._closeup
        image = int(self._fit.snapshot.images[items[0]]) if len(items) == 1 else None
        self._small.show_image(image)
        self._small.setVisible(image is not None and not is_large and not self._gold.isChecked())
        self.large.show_image(image)
        self._gold.setEnabled(bool(len(items)))
        self._more.setEnabled(bool(len(items)))
        if image is not None:
            self.answers.show_item(self._fit, int(items[0]))
        elif len(items):
            how = "Press a class’s key, or type its name, to make it gold for all of them."
            self.answers.say(f"{counted(len(items), 'image')} selected", how)
        else:
            self.answers.say(
                "", "Click an image to see its answers. Drag, or hold Shift or Ctrl, to select several."
            )

    def _offer_classes(self, on: bool) -> None:
        self._details.setCurrentIndex(int(on))
        self._gold.setText("Cancel" if on else "Set gold…")
        self._show_selection()
        (self.large if self.large.isVisible() else self.grid).setFocus()

    def _typed(self, text: str) -> None:
        if not text and not self.picker.find_field.hasFocus():
            self._gold.setChecked(False)

    def _set_gold(self, class_id: int) -> None:
        """Moves on to the next image, so that a row of them can be settled key by key."""
        rows = self.grid.selected_rows()
        self._gold.setChecked(False)
        if rows:
            self._decide(
                "gold for", lambda curation, images: curation.set_gold(dict.fromkeys(images, class_id))
            )
            self._step(rows[-1] + 1 - self.grid.currentIndex().row())

    def _decide(self, what: str, write: Callable[[Curation, list[int]], Undo]) -> None:
        images: Ids = self._fit.snapshot.images[self._selected()]
        job = self._fit.snapshot.job
        self.decided.emit()
        self._desk.edit(
            self._desk,
            f"{what} {counted(len(images), 'image')}",
            lambda p: write(p.curate(job), images.tolist()),
        )

    def _fill_menu(self) -> None:
        fit, items = self._fit, self._selected()
        labels, usable = fit.estimate.labels[items], fit.problem.usable[items]

        def offer(text: str, wanted: object, act: Callable[[], object]) -> None:
            action = self.menu.addAction(text)
            action.setEnabled(bool(wanted))
            action.triggered.connect(lambda: act())

        def rule(verdict: bool | None) -> Callable[[], None]:
            return lambda: self._decide(
                "the ruling on", lambda curation, images: curation.set_usable(images, verdict)
            )

        def confirm(curation: Curation, images: list[int]) -> Undo:
            pairs = zip(images, labels.tolist(), strict=True)
            return curation.set_gold({image: fit.snapshot.classes[k].id for image, k in pairs if k != NONE})

        def remove(curation: Curation, images: list[int]) -> Undo:
            return curation.set_gold(dict.fromkeys(images))

        is_gold = fit.problem.fixed[items] != NONE
        self.menu.clear()
        offer(
            "Confirm the label as gold",
            (~is_gold & (labels != NONE)).any(),
            lambda: self._decide("gold for", confirm),
        )
        offer("Remove gold", is_gold.any(), lambda: self._decide("removing gold from", remove))
        self.menu.addSeparator()
        offer("Mark as unusable", usable.any(), rule(False))
        offer("Mark as usable", not usable.all(), rule(True))
        offer(
            "Let the team decide if it is usable",
            np.isin(items, list(fit.snapshot.overruled)).any(),
            rule(None),
        )
        self.menu.addSeparator()
        offer("Use as the example of its class", len(items) == 1 and labels[0] != NONE, self._make_example)

    def _make_example(self) -> None:
        snapshot, item = self._fit.snapshot, int(self._selected()[0])
        given = snapshot.classes[self._fit.estimate.labels[item]]

        def set_example(project: Project, image: int | None) -> Undo:
            classes = project.jobs.classes(snapshot.job)
            classes.update(replace(each, example=image) for each in classes.all() if each.id == given.id)
            return lambda: set_example(project, given.example)

        self._desk.edit(
            self._desk, f"the example of {given.name}", lambda p: set_example(p, int(snapshot.images[item]))
        )
