"""Where CrowdDesk keeps what belongs to the user rather than to a project."""

import hashlib
import os
from pathlib import Path
from typing import Literal

import platformdirs

SUFFIX = ".crowddesk"


def user_folder(purpose: Literal["backups", "demo", "logs", "models", "settings"]) -> Path:
    """The folder for one purpose, made if need be. CROWDDESK_HOME moves them all."""
    home = os.environ.get("CROWDDESK_HOME") or platformdirs.user_data_dir("CrowdDesk", appauthor=False)
    folder = Path(home, purpose)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def name_tag(text: str | Path) -> str:
    """A safe file name that stands for any text, such as a path, or an id read from someone's file."""
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def projects_folder() -> Path:
    """Where a new, received or rescued project file goes unless the user says otherwise."""
    documents = Path(os.environ.get("CROWDDESK_HOME") or platformdirs.user_documents_dir())
    return documents if documents.is_dir() else Path.home()
