"""The About box, with the licences of what CrowdDesk is built on."""

import platform

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from crowddesk import __version__
from crowddesk.gui.bundled import BUNDLED, ICON
from crowddesk.gui.help import DOCS, show_help
from crowddesk.gui.kit.dialogs import Dialog
from crowddesk.gui.kit.widgets import button, column, label, named, row

FULL_TEXTS = BUNDLED / "licences.txt"
"""Only the installers have it. In a source install each package holds its own."""

_CREDITS = (
    "CrowdDesk is free software under the MIT licence, and comes with no warranty. It uses Qt under the LGPL. "
    "It reads HEIC images with pillow-heif, which holds x265 (GPL), libheif and libde265 (LGPL). "
    "The picture model is Meta AI’s DINOv2 (Apache 2.0)."
)


def show_about(window: QWidget) -> Dialog:
    dialog = Dialog(window, "About CrowdDesk", 520)
    dialog.heading.hide()
    icon = named(label(), "CrowdDesk’s icon")
    icon.setPixmap(QIcon(str(ICON)).pixmap(80))
    versions = label(
        f"Version {__version__}  ·  Qt {qVersion()}  ·  Python {platform.python_version()}", "muted"
    )
    versions.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    licences = dialog.closing_button(
        "Third-party licences", lambda: show_help(window).open_page(DOCS / "licences.md"), primary=False
    )
    full_texts = [button("Full texts", lambda: _show_full_texts(dialog))] if FULL_TEXTS.exists() else []
    close = button("Close", dialog.accept, "primary")
    dialog.lay_out(
        row(icon, (column(None, label("CrowdDesk", "title"), versions, None, spacing=4), 1), spacing=16),
        label("Label, rank and group a folder of images with your team, offline.", wrap=True),
        label(_CREDITS, "muted", wrap=True),
        buttons=[licences, *full_texts, None, close],
    )
    close.setFocus()
    dialog.open()
    return dialog


def _show_full_texts(owner: QWidget) -> None:
    dialog, texts = Dialog(owner, "Licences", 760), named(QPlainTextEdit(), "Licence texts")
    texts.setReadOnly(True)
    texts.setPlainText(FULL_TEXTS.read_text("utf-8"))
    texts.setMinimumHeight(420)
    dialog.lay_out(texts, buttons=[button("Close", dialog.accept, "primary")])
    dialog.open()
