"""An unexpected error goes to the log file and is shown, and the window goes on."""

import faulthandler
import sys
import threading
from contextlib import suppress
from types import TracebackType

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

import crowddesk
from crowddesk.folders import user_folder
from crowddesk.gui.kit.dialogs import Dialog
from crowddesk.gui.kit.threads import main_thread
from crowddesk.gui.kit.widgets import button, label

_TITLE = "Something went wrong"


def open_log_folder() -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(user_folder("logs"))))


def report(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
    """Safe to call from any thread."""
    import logging
    from logging.handlers import RotatingFileHandler

    with suppress(OSError):
        handler = RotatingFileHandler(user_folder("logs") / "crowddesk.log", "a", 1_000_000, 2, "utf-8")
        handler.setFormatter(logging.Formatter(f"%(asctime)s CrowdDesk {crowddesk.__version__} %(message)s"))
        handler.handle(logging.makeLogRecord({"msg": sys.platform, "exc_info": (kind, error, trace)}))
        handler.close()
    main_thread()(lambda: _show(f"{kind.__name__}: {error}"))


def catch_errors() -> None:
    main_thread()
    sys.excepthook = report
    threading.excepthook = lambda caught: report(caught.exc_type, caught.exc_value, caught.exc_traceback)
    with suppress(OSError):
        faulthandler.enable((user_folder("logs") / "crashes.log").open("a"))


def _show(summary: str) -> None:
    if any(each.windowTitle() == _TITLE and each.isVisible() for each in QApplication.topLevelWidgets()):
        return
    dialog = Dialog(QApplication.activeWindow(), _TITLE)
    text = "That was not expected. The answers given so far are saved, and the log has the details."
    dialog.lay_out(
        label(text, wrap=True),
        label(summary[:400], "muted", wrap=True),
        buttons=[button("Open log folder", open_log_folder), None, button("OK", dialog.accept, "primary")],
    )
    dialog.open()
    dialog.finished.connect(lambda: dialog)  # keeps a dialog without a parent alive
