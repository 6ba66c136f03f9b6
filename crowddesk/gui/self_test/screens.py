"""The steps that work the real window, with key events."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QIcon, QImageReader, QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel

from crowddesk.gui import app
from crowddesk.gui.about import show_about
from crowddesk.gui.answering.page import AnswerPage
from crowddesk.gui.bundled import BUNDLED, ICON
from crowddesk.gui.help import DOCS, pages, show_help
from crowddesk.gui.job_page import JobPage
from crowddesk.gui.kit import threads
from crowddesk.gui.self_test.runner import expect
from crowddesk.gui.self_test.steps import JOBS, PROJECT, right_answer
from crowddesk.gui.window import Window
from crowddesk.gui.workspace import Workspace
from crowddesk.project.project import Project

PATIENCE_SECONDS = 120


def answer(folder: Path) -> str:
    """Each job until its last kind of question has been answered a few times."""
    asked: dict[str, list[str]] = {}
    with _window(folder / PROJECT) as window:
        space = _workspace(window)
        for letter in "Ana":
            _press(window, Qt.Key(ord(letter.upper())), letter)
        _press(window, Qt.Key.Key_Return, "\r")
        for job in space.desk.overview.jobs:
            space.answer(job.id)
            kinds = asked[job.name] = []
            last = {"label": "label", "centroid": "triplet", "cluster": "assignment"}[job.kind]
            while kinds.count(last) < 5 and space.answering and _has_question(space.answering):
                question = space.answering.flow.questions[0]
                digit = str(question.options.index(right_answer(question)) + 1)
                _press(window, Qt.Key(ord(digit)), digit)
                expect(
                    space.answering.flow.questions[:1] != [question], f"a key gave no answer in “{job.name}”"
                )
                kinds.append(question.kind)
            expect(last in kinds, f"no {last} question was shown")
    with Project.open(folder / PROJECT) as project:
        for name, kinds in asked.items():
            expect(len(project.snapshot(name).answers) == len(kinds), f"answers to “{name}” were not saved")
    return f"{sum(map(len, asked.values()))} answers on the three screens ({QApplication.platformName()})"


def view_results(folder: Path) -> str:
    shown = 0
    with _window(folder / PROJECT) as window:
        space = _workspace(window)
        for job in space.desk.overview.jobs:
            space.show_results(job.id)
            _wait()
            page = space.lead.page if space.lead else None
            if not (isinstance(page, JobPage) and page.tabs.count()):
                raise AssertionError(f"“{job.name}” has no result views")
            for tab in range(page.tabs.count()):
                page.tabs.setCurrentIndex(tab)
                _wait()
                window.grab()
                shown += 1
        for name in ("Images", "People"):
            space.show_results(name)
            _wait()
    return f"{shown} views of {len(JOBS)} jobs"


def read_help(folder: Path) -> str:
    with _window(None) as window:
        helper = show_help(window)
        for page in pages(DOCS):
            helper.open_page(page)
            expect(helper.page.path == page and helper.page.toPlainText(), f"{page.name} is not shown")
        for picture in BUNDLED.glob("resources/screenshots/*.*g"):
            expect(QImageReader(str(picture)).canRead(), f"{picture.name} cannot be shown")
        helper.close()
        show_about(window).accept()
        expect(not QIcon(str(ICON)).pixmap(32).isNull(), "the icon cannot be drawn")
    return f"{len(pages(DOCS))} pages, the About box and the icon"


@cache
def _application() -> QApplication:
    def relay(kind: object, context: object, message: str) -> None:
        if not message.startswith("This plugin does not support"):  # offscreen there is no window manager
            print(message, file=sys.stderr)

    qInstallMessageHandler(relay)
    application = app.start()
    application.setQuitOnLastWindowClosed(False)
    return application


@contextmanager
def _window(path: Path | None) -> Iterator[Window]:
    """Errors in the window's callbacks, which Qt would only print, are raised at the end."""
    _application()
    errors: list[BaseException] = []
    hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: errors.append(error)
    window = Window(path)
    window.show()
    try:
        yield window
        _wait()
    finally:
        window.close()
        threads.stop_all(seconds=10)
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        sys.excepthook = hook
        if errors:
            raise errors[0]


def _workspace(window: Window) -> Workspace:
    _wait(lambda: window.workspace is not None)
    assert window.workspace
    return window.workspace


def _has_question(page: AnswerPage) -> bool:
    _wait(
        lambda: (
            page.flow.ended
            or (bool(page.flow.questions) and page.flow.accepting and page.board.stage.is_shown)
        )
    )
    return not page.flow.ended


def _press(window: Window, key: Qt.Key, text: str) -> None:
    target = window.focusWidget() or window
    for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
        QApplication.sendEvent(target, QKeyEvent(kind, key, Qt.KeyboardModifier.NoModifier, text))


def _wait(ready: Callable[[], bool] = lambda: True) -> None:
    """Run the event loop until background work has ended and `ready` holds. A dialog means that something failed."""
    deadline, calm = time.monotonic() + PATIENCE_SECONDS, 0
    while calm < 2:
        loop = QEventLoop()
        QTimer.singleShot(5, loop.quit)
        loop.exec()
        calm = calm + 1 if threads.idle() and ready() else 0
        if threads.idle() and (dialog := QApplication.activeModalWidget()):
            raise AssertionError(" ".join(each.text() for each in dialog.findChildren(QLabel)))
        expect(time.monotonic() < deadline, "the window stopped making progress")
