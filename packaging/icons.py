"""The icon in each system's format, drawn from `resources/crowddesk.svg`."""

from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from tools import ROOT

SIZES = (16, 24, 32, 48, 64, 128, 256)


def write(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    pictures = [_drawn(size) for size in SIZES]
    for picture in pictures:
        picture.save(folder / f"{picture.width}.png")
    pictures[-1].save(
        folder / "crowddesk.ico", sizes=[each.size for each in pictures], append_images=pictures
    )
    _drawn(1024, margin=72).save(folder / "crowddesk.icns")  # icons in the Dock leave more room around them
    panel, icon = Image.new("RGB", (328, 628), "#e1ecfc"), _drawn(208)  # beside the Windows setup's text
    panel.paste(icon, (60, 60), icon)
    panel.save(folder / "setup.bmp")
    return folder


def _drawn(size: int, margin: int = 0) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    place = QRectF(margin, margin, size - 2 * margin, size - 2 * margin)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/crowddesk.svg")).render(painter, place)
    return ImageQt.fromqimage(image)
