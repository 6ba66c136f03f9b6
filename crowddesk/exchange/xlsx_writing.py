"""Writing tables as the sheets of one xlsx workbook."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from crowddesk.errors import InputError
from crowddesk.exchange.sheets import DECIMALS, Sheet, height, spelled, steps
from crowddesk.exchange.words import Words
from crowddesk.files import written_whole
from crowddesk.progress import Progress, quiet

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_575, 16_384
_REPORT_ROWS = 20


def write_workbook(sheets: Mapping[str, Sheet], path: Path, progress: Progress = quiet) -> None:
    """A table that is too long for one sheet goes on in the next."""
    if any(len(sheet) > EXCEL_COLUMNS for sheet in sheets.values()):
        raise InputError(f"A workbook has at most {EXCEL_COLUMNS:,} columns; export this as CSV.")
    book, done, total = Workbook(write_only=True), 0, sum(map(height, sheets.values()))
    with written_whole(path.resolve()) as draft, draft.open("wb") as stream:
        try:
            for title, sheet in sheets.items():
                page = _new_page(book, title, sheet)
                for count, row in enumerate(_rows(sheet)):
                    if not count % _REPORT_ROWS:
                        progress(done + count, total)
                    if count and not count % EXCEL_ROWS:
                        page = _new_page(book, f"{title} {count // EXCEL_ROWS + 1}", sheet)
                    page.append([_as_text(page, value) if _looks_active(value) else value for value in row])
                done += height(sheet)
            book.save(stream)
        finally:
            for page in book.worksheets:
                if not page.closed:
                    with suppress(OSError):
                        page.close()


def _new_page(book: Any, title: str, sheet: Sheet) -> Any:
    page = book.create_sheet(title)
    page.freeze_panes = "A2"
    for place, (heading, column) in enumerate(sheet.items(), 1):
        texts = [heading, *(column.words[:200] if isinstance(column, Words) else ())]
        page.column_dimensions[get_column_letter(place)].width = min(max(8, *map(len, texts)), 50) + 2
    headings = [_as_text(page, _legal(heading)) for heading in sheet]
    for cell in headings:
        cell.font = Font(bold=True)
    page.append(headings)
    return page


def _rows(sheet: Sheet) -> Iterator[tuple[Any, ...]]:
    """None is an empty cell."""
    columns = spelled(sheet, _legal)
    for rows in steps(sheet, quiet):
        cells = (
            [text or None for text in column.texts(rows)]
            if isinstance(column, Words)
            else [x if x == x else None for x in column[rows].astype(float).round(DECIMALS).tolist()]
            for column in columns
        )
        yield from zip(*cells, strict=True)


def _legal(text: str) -> str:
    return str(ILLEGAL_CHARACTERS_RE.sub(" ", text))


def _looks_active(value: object) -> bool:
    """Whether openpyxl or Excel would take it for a formula or an error code."""
    return isinstance(value, str) and value.startswith(("=", "+", "-", "@", "#"))


def _as_text(page: Any, text: str) -> Any:
    """It stays text even when someone edits the cell."""
    cell = WriteOnlyCell(page, text)
    cell.data_type, cell.quotePrefix = "s", True
    return cell
