"""The first screen."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from crowddesk.gui.kit.theme import scaled_font
from crowddesk.gui.kit.widgets import button, column, frame, label, named, plain_tip, row, scrolling
from crowddesk.gui.preferences import recent_projects


class Welcome(QWidget):
    def __init__(
        self,
        new: Callable[[], object],
        choose: Callable[[], object],
        demo: Callable[[], object],
        reopen: Callable[[Path], object],
    ) -> None:
        super().__init__()
        title = label("CrowdDesk")
        title.setFont(scaled_font(2.6, bold=True))
        about = label(
            "Label, rank and group a folder of images with your team.\nNothing leaves this computer.",
            "muted",
            True,
        )
        start = button("New project…", new, "primary", "Choose a folder of images")
        drop = label("Drop a folder of images or a project file here", "heading", wrap=True)
        drop.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(None, start, button("Open…", choose), button("Try the demo", demo), None)
        card = frame(column(drop, buttons, spacing=22, margin=44), "card")

        paths = list(recent_projects())
        recent, heading = named(QListWidget(), "Recent projects"), label("Recent projects", "strong")
        recent.setProperty("role", "sidebar")
        recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        recent.setTextElideMode(Qt.TextElideMode.ElideRight)
        for place, path in enumerate(paths):
            recent.addItem(f"{path.stem}   —   {path.parent}")
            recent.item(place).setToolTip(plain_tip(str(path)))
        recent.setFixedHeight(len(paths) * (self.fontMetrics().height() + 13) + 10)
        recent.itemClicked.connect(lambda: reopen(paths[recent.currentRow()]))
        recent.itemActivated.connect(lambda: reopen(paths[recent.currentRow()]))

        middle = frame(column(title, about, 12, card, 12, heading, recent))
        middle.setFixedWidth(38 * self.fontMetrics().height())
        self.setLayout(column(scrolling(column(None, row(None, middle, None), None, margin=16))))
        for each in (heading, recent):
            each.setVisible(bool(paths))
        self.setFocusProxy(start)
