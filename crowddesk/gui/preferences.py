"""What the window remembers for this user: recent projects, who worked where, and its look."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QSettings

from crowddesk.folders import user_folder

MOST_RECENT = 8


class Place(NamedTuple):
    """Where work on a project stopped."""

    annotator: str = ""
    job: int = 0


def setting(name: str, default: Any = None) -> Any:
    with suppress(OSError, TypeError, ValueError):
        return json.loads(str(_file().value(name)))
    return default


def set_setting(name: str, value: Any) -> None:
    with suppress(OSError):
        _file().setValue(name, json.dumps(value))


def recent_projects() -> dict[Path, Place]:
    """The latest first."""
    return {Path(path): Place(*place) for path, place in setting("recent", [])}


def note_project(path: Path, place: Place) -> None:
    others = [(str(other), where) for other, where in recent_projects().items() if other != path]
    set_setting("recent", [(str(path), place), *others][:MOST_RECENT])


def _file() -> QSettings:
    return QSettings(str(user_folder("settings") / "window.ini"), QSettings.Format.IniFormat)
