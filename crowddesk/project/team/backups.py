"""Rotating backups in the user's data folder."""

import re
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from crowddesk.errors import CrowdDeskError, InputError, StorageError
from crowddesk.files import written_whole
from crowddesk.folders import name_tag, user_folder
from crowddesk.project.store import Store

Reason = Literal["opening", "merge", "revert", "migration"]

NEWEST = 8
THINNED = ((86_400, 7), (7 * 86_400, 4), (30 * 86_400, 6))
"""Besides the newest, the last backup of each of so many days, weeks and months is kept."""

_NAME = re.compile(r"(\d{13})_([a-z]+)_(.*)\.crowddesk")


@dataclass(frozen=True)
class Backup:
    path: Path
    milliseconds: int
    """Since 1970."""
    reason: str
    name: str
    """Of the project's file, without its suffix."""


def back_up(store: Store, reason: Reason) -> Backup:
    """Copy the file as it is now. On opening, a file that has not changed since its last backup is passed over."""
    folder = _folder(f"{name_tag(store.project_id)}-{name_tag(store.path.resolve())}")
    earlier = _backups_in([folder])
    if earlier and reason == "opening" and store.path.stat().st_mtime < earlier[0].path.stat().st_mtime:
        return earlier[0]
    # A clock that was set back must not make the new backup look like the oldest.
    now = max(time.time_ns() // 10**6, earlier[0].milliseconds + 1 if earlier else 0)
    name = store.path.stem[:50]
    backup = Backup(folder / f"{now:013}_{reason}_{name}.crowddesk", now, reason, name)
    try:
        with written_whole(backup.path) as draft:
            store.database.copy_to(draft)
    except StorageError as error:
        raise StorageError(f"No backup could be made in {folder.parent}: {error}") from error
    for old in surplus([backup, *earlier]):
        with suppress(OSError):
            old.path.unlink()
    return backup


def surplus(backups: list[Backup]) -> list[Backup]:
    """Of one file's backups, newest first, those that are no longer kept."""
    kept = set(backups[:NEWEST])
    for seconds, count in THINNED:
        last_of_period = {each.milliseconds // (1000 * seconds): each for each in reversed(backups)}
        kept.update(list(last_of_period.values())[-count:])
    return [each for each in backups if each not in kept]


def backups_of(path: Path | None, project_id: str | None = None) -> list[Backup]:
    """Newest first: those of the file at `path`, even if it is damaged or gone, and of its project. None lists all."""
    root = _folder("")
    if path is None:
        return _backups_in(list(root.iterdir()))
    if project_id is None:
        with suppress(CrowdDeskError), closing(Store.open(path, read_only=True)) as store:
            project_id = store.project_id
    folders = {*root.glob(f"*-{name_tag(path.resolve())}"), *root.glob(f"{name_tag(project_id or '')}-*")}
    return _backups_in(list(folders))


def restore(backup: Backup, path: Path) -> None:
    """Write a backup as a new file. Nothing is overwritten, so later work can still be merged into it."""
    if path.exists():
        raise InputError(f"“{path.name}” already exists; choose another name for the restored project.")
    with closing(Store.open(backup.path, read_only=True)) as store, written_whole(path) as draft:
        store.database.copy_to(draft)


def kept_answers_path(project_id: str) -> Path:
    """Where the answers given in this project's hand-outs are kept. Their pictures need no backup."""
    return _folder("hand-outs") / f"{name_tag(project_id)}.crowddesk"


def _backups_in(folders: list[Path]) -> list[Backup]:
    named = ((file, _NAME.fullmatch(file.name)) for folder in folders for file in folder.glob("*.crowddesk"))
    found = [Backup(file, int(match[1]), match[2], match[3]) for file, match in named if match]
    return sorted(found, key=lambda backup: -backup.milliseconds)


def _folder(name: str) -> Path:
    try:
        folder = user_folder("backups") / name
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise StorageError(f"The folder for backups, {error.filename}, cannot be made.") from error
    return folder
