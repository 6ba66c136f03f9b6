import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication, QWidget

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit import threads
from crowddesk.gui.kit.theme import apply_theme
from crowddesk.project.project import Project
from tests.gui.driving import settle


@pytest.fixture(scope="session", autouse=True)
def themed(qapp):
    apply_theme(qapp, "light")


@pytest.fixture(autouse=True)
def nothing_leaks(qtbot):
    yield
    threads.stop_all(5)
    settle()
    for widget in QApplication.topLevelWidgets():
        widget.close()
        widget.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(
        lambda: not [t for t in threading.enumerate() if t.name.startswith(("task", "decode", "project"))]
    )


@pytest.fixture
def open_desk(nothing_leaks):
    """Opens a project file as the window would. The desk's parent is a widget for dialogs to open over."""
    desks = []

    def open_desk(path):
        host = QWidget()
        desk = Desk(host)
        desks.append((host, desk))
        desk.open(lambda: Project.open(path), lambda: None)
        settle()
        return desk

    yield open_desk
    for _, desk in desks:
        desk.close()
