"""The manual, the licences and the icon: inside the package once it is built, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
ICON = BUNDLED / "resources/crowddesk.svg"
