"""The tables of a project file, as the migrations that make them. docs/format.md describes each one."""

import sqlite3
from contextlib import closing

APPLICATION_ID = 0x43724473  # "CrDs"

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE facts (
            topic TEXT NOT NULL, scope INTEGER NOT NULL, subject NOT NULL,
            depth INTEGER NOT NULL, id INTEGER NOT NULL, replaces TEXT, value,
            PRIMARY KEY (topic, scope, subject, depth, id)) WITHOUT ROWID""",
        "CREATE TABLE answers (page INTEGER PRIMARY KEY, count INTEGER NOT NULL, data BLOB NOT NULL)",
        "CREATE TABLE pictures (image INTEGER PRIMARY KEY, data BLOB NOT NULL)",
        """CREATE TABLE seen (
            path TEXT PRIMARY KEY, size INTEGER, modified INTEGER, digest INTEGER, problem TEXT) WITHOUT ROWID""",
        "CREATE TABLE local (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
)
VERSION = len(MIGRATIONS)


def migrate(connection: sqlite3.Connection, start: int, end: int) -> None:
    """Bring a file from one format to a later one, inside the caller's transaction."""
    for step in MIGRATIONS[start:end]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {end}")


def is_expected(connection: sqlite3.Connection, version: int) -> bool:
    """Whether the file has the tables of its format and nothing else, such as someone's triggers or views."""
    with closing(sqlite3.connect(":memory:")) as model:
        migrate(model, 0, version)
        return _outline(connection) == _outline(model)


def _outline(connection: sqlite3.Connection) -> set[str]:
    rows = connection.execute(
        "SELECT sql FROM sqlite_master WHERE sql NOT NULL AND name NOT GLOB 'sqlite_stat*'"
    )
    return {"".join(sql.split()) for (sql,) in rows}
