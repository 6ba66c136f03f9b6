"""The long work that goes on behind every screen: scanning the folder and learning from the pictures."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from crowddesk.errors import StorageError
from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.dialogs import Dialog, choose_files, choose_folder, tell
from crowddesk.gui.kit.threads import Latest, main_thread
from crowddesk.gui.kit.waiting import wait_for
from crowddesk.gui.kit.widgets import label
from crowddesk.progress import Progress

if TYPE_CHECKING:
    from crowddesk.project.project import Project
    from crowddesk.project.scanning import ScanSummary


class Chores(QObject):
    scanned = Signal(object)
    """The `ScanSummary` of a scan that ran to its end."""
    answers_at_risk = Signal(object)
    """The `StorageError` of a file that has gone, or been replaced, since answers were given."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk
        self.scanning, self.learning = Latest(self), Latest(self)
        self._outside_changes = 0
        self._watch = QTimer(self, interval=2000)
        self._watch.timeout.connect(self._look_for_outside_changes)
        self._watch.start()

    def resume(self) -> None:
        """Go on with what was under way when the project was last closed."""

        def unfinished(project: "Project") -> tuple[bool, bool]:
            scan = not project.is_scanned and not project.is_hand_out and project.images.folder_was_chosen()
            return scan, bool(project.store.recall("learning"))

        def go_on(what: tuple[bool, bool]) -> None:
            if what[0]:
                self.scan()
            elif what[1]:
                self._learn(if_installed=True)

        self._desk.ask(self, unfinished, go_on)

    def scan(self) -> None:
        desk, post = self._desk, main_thread()

        def work(progress: Progress) -> "ScanSummary":
            scan = desk.wait(lambda project: project.start_scan())
            for batch in scan.batches(progress):
                desk.wait(lambda project: project.take_scanned(scan, batch))  # noqa: B023
                post(desk.announce)
            return scan.summary

        def done(summary: "ScanSummary") -> None:
            desk.thumbnails.failures.clear()
            self.scanned.emit(summary)
            self.resume()

        self.scanning.start(work, done)

    def locate(self, owner: QWidget) -> None:
        """Ask where the images are now. The scan finds them by their content."""

        def chosen(folder: Path) -> None:
            self._desk.change(
                self, lambda project: project.images.choose_folder(folder), lambda _: self.scan()
            )

        choose_folder(owner, "Where are the images now?", chosen)

    def learn(self, owner: QWidget) -> None:
        """Start learning from the pictures, first offering to fetch the model if it is not here."""
        from crowddesk.images import model

        def start(_: object = None) -> None:
            self._desk.ask(
                self, lambda project: project.store.remember("learning", True), lambda _: self._learn()
            )

        def from_file(paths: list[Path]) -> None:
            wait_for(owner, "Installing the picture model", lambda _: model.install_from(paths[0]), start)

        if model.is_installed():
            start()
            return
        dialog = Dialog(owner, "Get the picture model")
        text = (
            "Learning from the pictures needs DINOv2-small, an openly licensed model of 88 MB. It is downloaded "
            "once from its publisher at huggingface.co. Your images never leave this computer."
        )
        pick = dialog.closing_button(
            "I have the file…",
            lambda: choose_files(owner, "The model", "Model (*.safetensors)", from_file),
            False,
        )
        fetch = dialog.closing_button(
            "Download", lambda: wait_for(owner, "Downloading the model", model.download, start)
        )
        dialog.lay_out(label(text, wrap=True), buttons=[pick, None, dialog.cancel_button(), fetch])
        dialog.open()

    def stop_learning(self) -> None:
        self.learning.cancel()
        self._desk.change(self, lambda project: project.store.remember("learning", False))

    def _learn(self, if_installed: bool = False) -> None:
        desk = self._desk

        def work(progress: Progress) -> int:
            from crowddesk.images import model
            from crowddesk.project.learning import learn_through

            return 0 if if_installed and not model.is_installed() else learn_through(desk.wait, progress)

        if not self.learning.busy:
            self.learning.start(work, lambda _: desk.announce(), lambda error: tell(self, str(error)))

    def _look_for_outside_changes(self) -> None:
        def look(project: "Project") -> tuple[StorageError | None, int]:
            return project.answers_at_risk(), project.store.outside_changes

        def compare(found: tuple[StorageError | None, int]) -> None:
            risk, changes = found
            if risk:
                self.answers_at_risk.emit(risk)
            elif changes != self._outside_changes:
                self._outside_changes = changes
                self._desk.announce()

        self._desk.ask(self, look, compare)
