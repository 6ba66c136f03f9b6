"""Which shared folder this user has chosen for a project. A file from someone else can never name one."""

import os
from contextlib import suppress
from pathlib import Path

from crowddesk.errors import InputError
from crowddesk.files import written_whole
from crowddesk.folders import name_tag, user_folder


def chosen_folder(project_id: str) -> Path | None:
    with suppress(OSError):
        return Path(os.fsdecode(_note(project_id).read_bytes()))
    return None


def choose_folder(project_id: str, folder: Path | None) -> None:
    """None stops working together."""
    if folder is None:
        _note(project_id).unlink(missing_ok=True)
    elif not folder.is_dir():
        raise InputError(f"There is no folder at {folder}.")
    else:
        with written_whole(_note(project_id)) as draft:
            draft.write_bytes(os.fsencode(folder.absolute()))


def _note(project_id: str) -> Path:
    return user_folder("settings") / f"shared-{name_tag(project_id)}"
