"""The `answers` table: pages of packed answer records, held in memory once read."""

import zlib

import numpy as np

from crowddesk.errors import InputError
from crowddesk.limits import MAX_ANSWERS
from crowddesk.project.answer_records import AnswerRecords, Verdict
from crowddesk.project.database import DAMAGED, Database
from crowddesk.project.ids import Ids

PAGE_RECORDS = 32_768
LOOSE_PAGES = 128
"""Each answer is saved as a page of its own; this many pages in a row are packed into one."""


class AnswerLog:
    """Appending and looking up one question stay quick however many answers there are."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._parts: list[tuple[AnswerRecords, Ids]] | None = None

    def __len__(self) -> int:
        if self._parts is None:
            return int(self._database.value("SELECT total(count) FROM answers"))
        return sum(len(records) for records, _ in self._parts)

    def all(self) -> AnswerRecords:
        """Every record, in the order in which it reached this file."""
        self._parts = [_joined(self._loaded())]
        return self._parts[0][0]

    def about(self, key: int) -> AnswerRecords:
        """Everyone's records on one question."""
        found = ((records, keys == key) for records, keys in self._loaded())
        return AnswerRecords.join([records.where(rows) for records, rows in found if rows.any()])

    def count(self, key: int) -> int:
        """How many records there are on one question."""
        return sum(int(np.count_nonzero(keys == key)) for _, keys in self._loaded())

    def reported(self, job: int) -> list[int]:
        """The image of each report of an unusable one in a job, oldest first, even if it was undone."""
        found = (
            (records, np.flatnonzero(records.verdict == Verdict.UNUSABLE)) for records, _ in self._loaded()
        )
        return [i for records, rows in found for i in records.choice[rows[records.job[rows] == job]].tolist()]

    def append(self, records: AnswerRecords) -> None:
        """Add records that the file does not hold yet."""
        if len(records) > 1 and len(self) + len(records) > MAX_ANSWERS:
            raise InputError(f"A project holds at most {MAX_ANSWERS:,} answers, and this would make more.")
        with self._database.transaction():
            self._insert(records)
            self._pack_loose_pages()
        if self._parts is not None:
            first, *recent = self._parts
            self._parts = [first, _joined([*recent, (records, records.keys())])]

    def remove(self, ids: Ids) -> None:
        """Drop records from this file alone, as reverting a merge does."""
        with self._database.transaction():
            records = self.all()
            self._database.rows("DELETE FROM answers")
            self._insert(records.where(~np.isin(records.id, ids)))
            self.forget()

    def forget(self) -> None:
        """Read from the file again."""
        self._parts = None

    def _loaded(self) -> list[tuple[AnswerRecords, Ids]]:
        if self._parts is None:
            pages = self._read(0)
            keys = np.concatenate([np.empty(0, np.int64), *(page.keys() for page in pages)])
            self._parts = [(AnswerRecords.join(pages), keys)]
        return self._parts

    def _read(self, first_page: int) -> list[AnswerRecords]:
        pages = self._database.rows(
            "SELECT count, data FROM answers WHERE page >= ? ORDER BY page", (first_page,)
        )
        try:
            if all(0 < count <= PAGE_RECORDS for count, _ in pages):
                return [AnswerRecords.unpack(count, data) for count, data in pages]
        except (TypeError, ValueError, zlib.error) as error:
            raise self._database.failure(DAMAGED) from error
        raise self._database.failure(DAMAGED)

    def _insert(self, records: AnswerRecords) -> None:
        bounds = [*range(0, len(records), PAGE_RECORDS), len(records)]
        pages = ((len(page), page.pack()) for page in records.cut(bounds))
        self._database.write("INSERT INTO answers (count, data) VALUES (?, ?)", pages)

    def _pack_loose_pages(self) -> None:
        last = self._database.rows(
            "SELECT page, count FROM answers ORDER BY page DESC LIMIT ?", (LOOSE_PAGES,)
        )
        if len(last) == LOOSE_PAGES and all(count < LOOSE_PAGES for _, count in last):
            records = AnswerRecords.join(self._read(last[-1][0]))
            self._database.rows("DELETE FROM answers WHERE page >= ?", (last[-1][0],))
            self._insert(records)


def _joined(parts: list[tuple[AnswerRecords, Ids]]) -> tuple[AnswerRecords, Ids]:
    if len(parts) == 1:
        return parts[0]
    return AnswerRecords.join([records for records, _ in parts]), np.concatenate([keys for _, keys in parts])
