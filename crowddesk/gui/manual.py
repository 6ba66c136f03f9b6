"""A view of one Markdown page, set for reading, whose links and pictures work offline."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFont,
    QFontDatabase,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextImageFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from crowddesk.gui.kit.theme import colours

MARGIN = 24
_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_HEADING_SIZES = {1: 2, 2: 1}  # in HTML's steps above the text's size


def anchor_of(heading: str) -> str:
    """The name by which a link reaches a heading, as on GitHub."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class ManualPage(QTextBrowser):
    link_followed = Signal(Path, str)
    """Another page, or this one, and the anchor in it."""

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self._pictures: dict[int, QImage] = {}  # by their position in the text
        self.setAccessibleName("Page")
        self.setOpenLinks(False)
        self.anchorClicked.connect(self._follow)

    def show_page(self, path: Path, anchor: str = "") -> None:
        self.path, self._pictures = path, {}
        document = QTextDocument(self)
        document.setUndoRedoEnabled(False)
        document.setDefaultFont(self.font())
        document.setMarkdown(path.read_text("utf-8"), _MARKDOWN)
        document.setDocumentMargin(MARGIN)
        for block in _blocks(document):
            _set_block(block)
            for cursor, style in _runs(block):
                if style.isImageFormat():
                    self._pictures[cursor.anchor()] = QImage(str(path.parent / style.toImageFormat().name()))
                    _put_picture(cursor, QImage(), 1, 1)
                else:
                    _set_run(cursor, style, block.blockFormat().headingLevel())
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _set_table(table)
        previous = self.document()
        is_ours = previous.parent() is self
        self.setDocument(document)
        if is_ours:
            previous.deleteLater()
        self._fit_pictures()
        self.scrollToAnchor(anchor)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_pictures()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible() and self.path:
            self.show_page(self.path)

    def _fit_pictures(self) -> None:
        room = max(self.width() - self.verticalScrollBar().sizeHint().width() - 2 * MARGIN - 8, 1)
        for position, picture in self._pictures.items():
            if not picture.isNull():
                cursor = QTextCursor(self.document())
                cursor.setPosition(position)
                cursor.setPosition(position + 1, QTextCursor.MoveMode.KeepAnchor)
                _put_picture(cursor, picture, min(room, picture.width()), self.devicePixelRatio())

    def _follow(self, link: QUrl) -> None:
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif self.path:
            target = (self.path.parent / link.path()).resolve() if link.path() else self.path
            self.link_followed.emit(target, link.fragment())


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _runs(block: QTextBlock) -> Iterator[tuple[QTextCursor, QTextCharFormat]]:
    """Each stretch of one style, selected."""
    for run in block.textFormats():
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + run.start)
        cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
        yield cursor, QTextCharFormat(run.format)


def _is_code(block: QTextBlock) -> bool:
    return block.isValid() and block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


def _set_block(block: QTextBlock) -> None:
    cursor, style = QTextCursor(block), block.blockFormat()
    if style.headingLevel():
        above, below = 20 if block.position() else 0, 8
    elif _is_code(block):
        above, below = 0, 0 if _is_code(block.next()) else 10
        style.setBackground(QColor(colours().window))
        style.setNonBreakableLines(False)
    else:
        above, below = 0, 0 if cursor.currentTable() else 5 if block.textList() else 10
    style.setTopMargin(above)
    style.setBottomMargin(below)
    cursor.setBlockFormat(style)


def _set_run(cursor: QTextCursor, style: QTextCharFormat, heading: int) -> None:
    if style.isAnchor():
        style.setForeground(QColor(colours().accent))
        style.setFontUnderline(True)
    if style.fontFixedPitch() or _is_code(cursor.block()):
        style.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
    if heading:
        style.setProperty(QTextFormat.Property.FontSizeAdjustment, _HEADING_SIZES.get(heading, 0))
        style.setFontWeight(QFont.Weight.DemiBold)
        style.setAnchor(True)
        style.setAnchorNames([anchor_of(cursor.block().text())])
    cursor.setCharFormat(style)


def _set_table(table: QTextTable) -> None:
    style = table.format()
    style.setBorderCollapse(True)
    style.setBorder(1)
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setBorderBrush(QColor(colours().line))
    style.setCellPadding(6)
    style.setTopMargin(8)
    style.setBottomMargin(6)
    table.setFormat(style)


def _put_picture(cursor: QTextCursor, picture: QImage, width: int, ratio: float) -> None:
    """Scaled here, because the text layout would scale it coarsely."""
    style, name = QTextImageFormat(), f"picture:{cursor.anchor()}"
    style.setName(name)
    style.setWidth(width)
    if not picture.isNull():
        scaled = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        cursor.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), scaled)
    cursor.setCharFormat(style)
