"""Reading one sheet of an xlsx workbook."""

import datetime
import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

from openpyxl import load_workbook

from crowddesk.errors import CrowdDeskError, InputError
from crowddesk.exchange.headings import looks_like_image, role_of
from crowddesk.exchange.reading import TOP_ROWS, Grid, WhichSheet, check_size, grid_of
from crowddesk.progress import Progress
from crowddesk.wording import listed

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, SyntaxError, TypeError, ValueError)


def read_workbook(name: str, data: bytes, title: str, progress: Progress) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(name, sum(entry.file_size for entry in archive.infolist()))
        # openpyxl warns of styles and extensions that it would not write back, which is no concern here.
        warnings.filterwarnings("ignore", module="openpyxl")
        with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            sheet = sheets[_pick(name, sheets, title)]
            total = sheet.max_row or 0
            grid = grid_of(name, _rows(sheet), lambda done, _: progress(min(done, total), total))
    except CrowdDeskError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"“{name}” is damaged, or is not an xlsx workbook; save it as xlsx or CSV."
        ) from error
    return replace(grid, sheets=tuple(sheets), sheet=sheet.title)


def _pick(name: str, sheets: dict[str, Any], wanted: str) -> str:
    titles = {title.casefold(): title for title in sheets}
    if wanted and wanted.casefold() not in titles:
        raise InputError(f"“{name}” has no sheet called “{wanted}”, only {listed(list(sheets), 10)}.")
    if wanted or "answers" in titles or len(sheets) == 1:
        return titles.get(wanted.casefold() or "answers", next(iter(sheets)))
    about_images = [
        title
        for title, sheet in sheets.items()
        if sheet.sheet_state == "visible"
        and any(
            looks_like_image(c) or role_of(c) == "task" for row in islice(_rows(sheet), TOP_ROWS) for c in row
        )
    ]
    if len(about_images) != 1:
        raise WhichSheet(name, about_images or list(sheets))
    return about_images[0]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    for cells in sheet.iter_rows():
        row = [_text(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        yield row


def _text(cell: Any) -> str:
    """A cell as the spreadsheet shows it, as far as a label is concerned."""
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and float(value).is_integer():
        zeros = cell.number_format
        return str(int(value)).zfill(len(zeros) if set(zeros) == {"0"} else 0)
    return f"{value:.15g}" if isinstance(value, float) else str(value)
