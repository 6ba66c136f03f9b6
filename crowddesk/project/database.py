"""One connection to one project file: durable transactions, and plain words for what can go wrong."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from crowddesk.errors import InputError, StorageError
from crowddesk.project import schema

LOCK_SECONDS = 5.0
_PRAGMAS = ("trusted_schema = OFF", "cell_size_check = ON", "synchronous = EXTRA", "fullfsync = ON")

REPLACED = "was moved, removed or replaced by another program while it was open"
LOCKED = "is locked by another program"
DAMAGED = "is damaged"
NOT_A_PROJECT = "is not a CrowdDesk project"
_CAUSES = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_CANTOPEN: "cannot be reached, or its folder is read-only",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_FULL: "cannot be saved because the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or written: its drive is full, failing or unplugged",
    sqlite3.SQLITE_NOTADB: NOT_A_PROJECT,
    sqlite3.SQLITE_PERM: "is read-only",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is",
    sqlite3.SQLITE_READONLY_DBMOVED: REPLACED,
}
_DAMAGE_WITHOUT_A_CODE = ("Could not decode to UTF-8", "unsupported file format")


class Database:
    """Use it from the thread that opened it.

    There is no write-ahead log, so a plain copy of the file taken between two transactions is complete.
    """

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path, self._read_only = path, read_only
        if not path.is_file():
            raise InputError(f"There is no project file at {path}.")
        with self._plain_errors():
            self._connection = sqlite3.connect(path, isolation_level=None, timeout=LOCK_SECONDS)
        try:
            for pragma in (*_PRAGMAS, f"query_only = {read_only}"):
                self.rows(f"PRAGMA {pragma}")
            self._mark = self._current_mark()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def failure(self, cause: str) -> StorageError:
        return StorageError(f"“{self.path.name}” {cause}.")

    def format_version(self) -> int:
        """The file's format, once it is known to be a project that this release can read."""
        if self.value("PRAGMA application_id") != schema.APPLICATION_ID:
            raise self.failure(NOT_A_PROJECT)
        version: int = self.value("PRAGMA user_version")
        if version > schema.VERSION:
            raise self.failure("was written by a newer CrowdDesk; update CrowdDesk to open it")
        with self._plain_errors():
            if version < 1 or not schema.is_expected(self._connection, version):
                raise self.failure("was altered by another program and cannot be opened safely")
        return version

    def verify(self) -> None:
        """Read every page, and raise if the file's structure is broken."""
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise self.failure(DAMAGED)

    def move_to_memory(self) -> None:
        """Go on with a copy in memory, so that nothing is written to the file."""
        memory = sqlite3.connect(":memory:", isolation_level=None)
        with self._plain_errors():
            self._connection.backup(memory)
        self.close()
        self._connection = memory

    def migrate(self, start: int) -> None:
        with self.transaction():
            schema.migrate(self._connection, start, schema.VERSION)

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._plain_errors():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def write(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    def changed_rows(self, sql: str, parameters: Sequence[Any]) -> int:
        """Run one statement inside the caller's transaction, and say how many rows it wrote."""
        return self._connection.execute(sql, parameters).rowcount

    def copy_to(self, path: Path) -> None:
        """Write a consistent copy. Reading the file's bytes instead would drop this process's locks on it."""
        with self._plain_errors():
            self._connection.execute("PRAGMA query_only = OFF")  # which would refuse to write even the copy
            try:
                self._connection.execute("VACUUM INTO ?", (str(path),))
            finally:
                self._connection.execute(f"PRAGMA query_only = {self._read_only}")

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk when it ends. One inside another is part of the outer one."""
        if self.in_transaction:
            yield
            return
        with self._plain_errors():
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.execute("COMMIT")
            except BaseException:
                self._connection.rollback()
                raise
        self._mark = (self._mark[0], self._file_state())

    def changed_outside(self) -> bool:
        """Whether another window or program has written to the file since this was last asked."""
        before, self._mark = self._mark, self._current_mark()
        if before[1][0] != self._mark[1][0]:
            self._mark = before
            raise self.failure(REPLACED)
        if before != self._mark:
            # A program that overwrites the file in place can leave SQLite's change counter as it was.
            self.rows("PRAGMA shrink_memory")
        return before != self._mark

    def distrust(self) -> None:
        """Treat the file as replaced from now on."""
        self._mark = (self._mark[0], (-1, -1))

    def _current_mark(self) -> tuple[int, tuple[int, int]]:
        state = self._file_state()
        return self.value("PRAGMA data_version"), state

    def _file_state(self) -> tuple[int, int]:
        try:
            status = self.path.stat()
        except OSError as error:
            raise self.failure("can no longer be reached: it was moved, or its drive is unplugged") from error
        return status.st_ino, status.st_mtime_ns

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        """Name the environment's faults, and let our own bugs through as they are."""
        try:
            yield
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damage
            raise self.failure(DAMAGED) from error
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0)
            cause = _CAUSES.get(code) or _CAUSES.get(code & 0xFF)
            if str(error).startswith(_DAMAGE_WITHOUT_A_CODE):
                cause = DAMAGED
            if cause is None:
                raise
            raise self.failure(cause) from error
