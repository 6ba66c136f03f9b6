"""Writing tables as CSV or xlsx, whole or not at all, with text that stays text."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from crowddesk.errors import InputError
from crowddesk.exchange.headings import looks_like_image
from crowddesk.exchange.words import Words, guarded
from crowddesk.files import written_whole
from crowddesk.methods.problem import Ints
from crowddesk.progress import Progress, quiet

Sheet = dict[str, Words | NDArray[Any]]
"""Columns by heading. NaN is written as an empty cell."""

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_575, 16_384
_DECIMALS = 6
_CHUNK_CELLS = 20_000


def check_destination(path: Path, *sources: Path) -> None:
    """Refuse to write over a project, an image or a file that is being read."""
    for name in (path.name, path.resolve().name):
        if ".crowddesk" in Path(name.lower()).suffix:
            raise InputError(f"“{path.name}” is the name of a project, which an export never overwrites.")
        if looks_like_image(name):
            raise InputError(f"“{path.name}” is the name of an image, which an export never overwrites.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise InputError(f"“{path}” is being read, so it cannot be overwritten; choose another name.")
    if path.exists() and not path.is_file():
        raise InputError(f"“{path}” is not a file; choose another name.")


def write_table(sheet: Sheet, path: Path, title: str = "Table", progress: Progress = quiet) -> None:
    """As xlsx or TSV if the name ends so, and else as CSV."""
    if path.suffix.lower() == ".xlsx":
        write_workbook({title: sheet}, path, progress)
        return
    # Excel needs a byte-order mark to read accents. Plain English goes without, which suits every script.
    texts = [sheet, *(column.words for column in sheet.values() if isinstance(column, Words))]
    encoding = "utf-8" if all(all(map(str.isascii, words)) for words in texts) else "utf-8-sig"
    with written_whole(path.resolve()) as draft, draft.open("w", encoding=encoding, newline="") as stream:
        write_csv(sheet, stream, "\t" if path.suffix.lower() == ".tsv" else ",", progress)


def write_csv(sheet: Sheet, stream: TextIO, delimiter: str = ",", progress: Progress = quiet) -> None:
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerow(map(guarded, sheet))
    for rows in _chunks(sheet, guarded, _numerals, progress):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
        stream.write(text.getvalue())


def write_workbook(sheets: Mapping[str, Sheet], path: Path, progress: Progress = quiet) -> None:
    """A table that is too long for one sheet goes on in the next."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def text_cell(page: Any, text: str, bold: bool = False) -> Any:
        cell = WriteOnlyCell(page, text)
        cell.data_type, cell.quotePrefix = "s", not bold or text != guarded(text)
        if bold:
            cell.font = Font(bold=True)
        return cell

    def legal(text: str) -> str:
        return str(ILLEGAL_CHARACTERS_RE.sub(" ", text))

    def new_page(title: str, sheet: Sheet) -> Any:
        page = book.create_sheet(title)
        page.freeze_panes = "A2"
        for place, (heading, column) in enumerate(sheet.items(), 1):
            texts = [heading, *(column.words[:200] if isinstance(column, Words) else ())]
            page.column_dimensions[get_column_letter(place)].width = min(max(8, *map(len, texts)), 50) + 2
        page.append([text_cell(page, legal(heading), bold=True) for heading in sheet])
        return page

    if any(len(sheet) > EXCEL_COLUMNS for sheet in sheets.values()):
        raise InputError(f"A workbook has at most {EXCEL_COLUMNS:,} columns; export this as CSV.")
    book, done, total = Workbook(write_only=True), 0, sum(map(height, sheets.values()))
    with written_whole(path.resolve()) as draft:
        try:
            for title, sheet in sheets.items():
                page, count = new_page(title, sheet), 0
                for rows in _chunks(sheet, legal, _numbers, quiet):
                    progress(done + count, total)
                    for row in rows:
                        if count and not count % EXCEL_ROWS:
                            page = new_page(f"{title} {count // EXCEL_ROWS + 1}", sheet)
                        page.append([text_cell(page, v) if _needs_marking(v) else v for v in row])
                        count += 1
                done += count
            book.save(draft)
        finally:
            for page in book.worksheets:
                if not page.closed:
                    with suppress(OSError):
                        page.close()


def height(sheet: Sheet) -> int:
    return len(next(iter(sheet.values())))


def rows_of(sheet: Sheet, rows: Ints) -> Sheet:
    return {
        heading: Words(column.words, column.codes[rows]) if isinstance(column, Words) else column[rows]
        for heading, column in sheet.items()
    }


def _needs_marking(value: object) -> bool:
    """Whether openpyxl or Excel would take it for a formula or an error code."""
    return isinstance(value, str) and value.startswith(("=", "+", "-", "@", "#"))


def _chunks(
    sheet: Sheet, text: Callable[[str], str], numbers: Callable[[NDArray[Any]], list[Any]], progress: Progress
) -> Iterator[Iterator[tuple[Any, ...]]]:
    """The rows, a few at a time, so that memory stays flat and other threads get their turn."""
    shared: dict[int, NDArray[Any]] = {}
    for column in sheet.values():
        if isinstance(column, Words) and id(column.words) not in shared:
            shared[id(column.words)] = np.array([text(word) or None for word in column.words], object)
    step = max(_CHUNK_CELLS // len(sheet), 100)
    for start in range(0, height(sheet), step):
        progress(start, height(sheet))
        rows = slice(start, start + step)
        columns = (
            shared[id(column.words)][column.codes[rows]].tolist()
            if isinstance(column, Words)
            else numbers(column[rows])
            for column in sheet.values()
        )
        yield zip(*columns, strict=True)


def _numbers(values: NDArray[Any]) -> list[Any]:
    if values.dtype.kind != "f":
        return list(values.tolist())
    rounded = values.astype(float).round(_DECIMALS)
    return [None if number != number else number for number in rounded.tolist()]


def _numerals(values: NDArray[Any]) -> list[Any]:
    """Each distinct number is spelled once, and never with an exponent."""
    distinct, codes = np.unique(values.astype(float).round(_DECIMALS) + 0.0, return_inverse=True)
    texts = ["" if x != x else f"{x:.{_DECIMALS}f}".rstrip("0").rstrip(".") for x in distinct.tolist()]
    return list(np.array(texts, object)[codes].tolist())
