"""A CSV, TSV, xlsx or Label Studio file as a grid of text. No cell is ever taken for a number or a date."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from pathlib import Path

import numpy as np

from crowddesk.errors import InputError
from crowddesk.exchange.words import unguarded
from crowddesk.limits import MAX_ANSWERS
from crowddesk.methods.problem import Ints
from crowddesk.progress import Progress, quiet
from crowddesk.wording import listed

MAX_FILE_BYTES = 1_000_000_000
MAX_CELLS = 250_000_000
TOP_ROWS = 100
"""The header must be among this many rows."""

WESTERN = "windows-1252"
# Guessing among more encodings than these misreads short files, so others have to be named.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", WESTERN)
_DELIMITERS = ",;\t|"
_JSON = re.compile(r'\s*(\[\s*[{\]]|\{\s*")')
_CHUNK_ROWS = 500
_END = "\0the end\0"
_LONGEST_CELL = 10_000_000
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Excel file; save it as a plain .xlsx or CSV",
    b"SQLite format 3": "is a project or a database; copies of a project are merged, not imported",
}


@dataclass(frozen=True)
class Grid:
    name: str
    words: list[str]
    """Each distinct cell once, trimmed. The first is the empty cell."""
    cells: Ints
    """Rows x columns, as indices into `words`."""
    lengths: Ints | None = None
    """In a text file, how many cells each row had."""
    encoding: str = ""
    sheets: tuple[str, ...] = ()
    """Of a workbook."""
    sheet: str = ""

    def row(self, row: int) -> list[str]:
        return [self.words[code] for code in self.cells[row].tolist()]


class WhichSheet(InputError):
    """Several sheets could be the one that is meant."""

    def __init__(self, name: str, sheets: list[str]) -> None:
        titles = listed([f"“{title}”" for title in sheets])
        super().__init__(f"“{name}” has the sheets {titles}; pick one with --sheet.")
        self.sheets = sheets


def read_grid(path: Path, sheet: str = "", encoding: str = "", progress: Progress = quiet) -> Grid:
    """The kind of file is told from its content, since names mislead."""
    try:
        with path.open("rb") as stream:
            check_size(path.name, path.stat().st_size)
            data = stream.read()
    except OSError as error:
        raise InputError(f"“{path}” cannot be read: {(error.strerror or str(error)).lower()}.") from error
    name = path.name.encode(errors="replace").decode()  # it is stored, and may hold stray bytes
    for signature, cause in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"“{path.name}” {cause}.")
    try:
        if data.startswith(b"PK\3\4"):
            from crowddesk.exchange.xlsx_reading import read_workbook

            return read_workbook(name, data, sheet, progress)
        return _read_text(name, data, encoding, progress)
    except MemoryError:
        raise InputError(f"There is not enough memory to read “{path.name}”; split it into parts.") from None


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"“{name}” holds {size / 1e6:,.0f} MB, and an import takes {MAX_FILE_BYTES / 1e6:,.0f} MB at most."
        )


def check_rows(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ANSWERS + TOP_ROWS:
        raise InputError(
            f"“{name}” has more than {MAX_ANSWERS:,} rows, which is the most that an import takes."
        )
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"“{name}” has more than {MAX_CELLS:,} cells, which is the most that an import takes."
        )


def grid_of(name: str, rows: Iterable[Sequence[str]], report: Progress = quiet, guards: bool = False) -> Grid:
    """`report` is told the number of rows so far. With `guards`, the apostrophes before formulas go."""
    codes: dict[str, int] = defaultdict(count().__next__)
    codes[""]
    parts, sizes, rows, height, width = [], [], iter(rows), 0, 1
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        sizes.append(np.fromiter(map(len, chunk), np.int32, len(chunk)))
        height, width = height + len(chunk), max(width, int(sizes[-1].max()))
        check_rows(name, height, width)
        parts.append(np.fromiter(map(codes.__getitem__, chain.from_iterable(chunk)), np.int32))
        report(height, 0)

    places: dict[str, int] = {}
    trimmed = (unicodedata.normalize("NFC", word.strip().strip("\ufeff\u200b")) for word in codes)
    same = np.array(
        [places.setdefault(unguarded(word) if guards else word, len(places)) for word in trimmed], np.int32
    )
    cells, start = np.zeros((height, width), np.int32), 0
    for part, size in zip(parts, sizes, strict=True):
        cells[start : start + len(size)][np.arange(width) < size[:, None]] = same[part]
        start += len(size)
    return Grid(
        name, list(places), cells, np.concatenate([np.empty(0, np.int32), *sizes]) if guards else None
    )


def _read_text(name: str, data: bytes, encoding: str, progress: Progress) -> Grid:
    import chardet

    if not name.lower().endswith(".json"):
        check_rows(name, data.count(b"\n"), 1)

    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
        or ""
    )
    source = io.BytesIO(data)
    try:
        text = io.TextIOWrapper(source, encoding or "utf-8", newline="")
        top = [line.lstrip("\ufeff") for line in islice(text, TOP_ROWS)]
        if not encoding or any("\0" in line for line in top):
            raise InputError(
                f"“{name}” holds bytes that are not text; CSV, TSV, xlsx and Label Studio JSON can be read."
            )
        if name.lower().endswith(".json") or _JSON.match("".join(line[:100] for line in top)):
            from crowddesk.exchange.label_studio import read_tasks

            return read_tasks(name, "".join(top) + text.read(), progress)
        rows = _rows(name, chain(top, text), _delimiter(top))
        grid = grid_of(name, rows, lambda *_: progress(source.tell(), len(data)), guards=True)
    except UnicodeError as error:
        raise InputError(f"“{name}” is not text in {encoding}; save it as “CSV UTF-8”.") from error
    except LookupError as error:
        raise InputError(f"There is no text encoding called “{encoding}”.") from error
    if grid.row(-1)[0] != _END:
        raise InputError(f"Row {len(grid.cells):,} of “{name}” opens a quotation mark that never closes.")
    return replace(grid, cells=grid.cells[:-1], encoding=encoding.lower())


def _rows(name: str, lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """An extra last row shows whether a quotation mark has swallowed the rest of the file."""
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(
            f"A quotation mark before line {reader.line_num:,} of “{name}” never closes."
        ) from error


def _delimiter(top: list[str]) -> str:
    """The one that splits the most rows, and of those the one that splits them most evenly."""

    def merit(delimiter: str) -> tuple[int, int, int]:
        widths = Counter(len(row) for row in _rows("", top, delimiter) if len(row) > 1)
        return widths.total(), *max(((rows, width) for width, rows in widths.items()), default=(0, 0))

    return max(_DELIMITERS, key=merit)
