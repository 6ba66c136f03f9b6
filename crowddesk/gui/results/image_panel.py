"""One image, large and zoomable, with what is known about it."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.dialogs import Dialog
from crowddesk.gui.kit.picture_view import PictureView
from crowddesk.gui.kit.pictures import Pictures
from crowddesk.gui.kit.theme import colours
from crowddesk.gui.kit.widgets import OneLine, column, label, plain_tip
from crowddesk.project.snapshot import Snapshot

_MEGABYTES = 24
_PAN = 60
_ZOOMS: dict[int, float] = {
    Qt.Key.Key_Plus: 1.5,
    Qt.Key.Key_Equal: 1.5,
    Qt.Key.Key_Minus: 1 / 1.5,
    Qt.Key.Key_0: 0.0,
}
_PANS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (_PAN, 0),
    Qt.Key.Key_Right: (-_PAN, 0),
    Qt.Key.Key_Up: (0, _PAN),
    Qt.Key.Key_Down: (0, -_PAN),
}
ZOOM_TIP = "Zoom with the wheel, or with +, − and 0. Move by dragging, or with the arrow keys."


def zoom_and_shift(event: QKeyEvent) -> tuple[float, QPointF] | None:
    """What a key asks of anything zoomable. A factor of 0 zooms all the way out."""
    if event.key() not in _ZOOMS | _PANS:
        return None
    return _ZOOMS.get(event.key(), 1.0), QPointF(*_PANS.get(event.key(), (0, 0)))


def paint_focus(widget: QWidget) -> None:
    if widget.hasFocus():
        with QPainter(widget) as painter:
            painter.setPen(QPen(QColor(colours().accent), 2))
            painter.drawRect(widget.rect().adjusted(1, 1, -1, -1))


class _Zoomable(PictureView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (wanted := zoom_and_shift(event)) is None:
            super().keyPressEvent(event)
        else:
            self.zoom_by(wanted[0])
            self.pan_by(wanted[1])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_focus(self)


class ImagePanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        # A cache of its own, or one picture at full resolution would push out every thumbnail.
        self.picture = _Zoomable(Pictures(self, desk.source, _MEGABYTES))
        self.picture.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.picture.setToolTip(plain_tip(ZOOM_TIP))
        self._path, self._about = OneLine(), label(role="muted", wrap=True)
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._about.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.setLayout(column((self.picture, 1), 2, self._path, self._about, spacing=3))

    def show_item(self, snapshot: Snapshot, item: int, about: str) -> None:
        self.show_image(int(snapshot.images[item]), snapshot.path(item), about)

    def show_image(self, image: int, path: str, about: str) -> None:
        self.picture.show_image(image)
        self._path.setText(path)
        self._path.setToolTip(plain_tip(path))
        self._about.setText(about)


def open_image(desk: Desk, owner: QWidget, snapshot: Snapshot, item: int, title: str, about: str) -> None:
    enlarge(desk, owner, int(snapshot.images[item]), snapshot.path(item), title, about)


def enlarge(desk: Desk, owner: QWidget, image: int, path: str, title: str, about: str) -> None:
    """Show one image over the window."""
    dialog, panel = Dialog(owner, title), ImagePanel(desk)
    panel.show_image(image, path, about)
    dialog.lay_out((panel, 1), buttons=[dialog.cancel_button("Close")])
    dialog.resize(owner.window().size() * 0.88)
    dialog.open()
