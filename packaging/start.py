"""Set CrowdDesk up in `.venv` from a checkout, with nothing but Python, and run it.

python3 packaging/start.py demo      any `crowddesk` command, or none for the window
python3 packaging/start.py test      the tests; further arguments go to pytest
python3 packaging/start.py lint      ruff, mypy and import-linter
"""

import hashlib
import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from system import install_packages

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def missing_packages(x11: bool = True) -> list[str]:
    """The package's own check for Qt's libraries, which needs nothing to be installed."""
    return runpy.run_path(str(ROOT / "crowddesk/gui/display.py"))["missing_packages"](x11)


def missing_system_packages() -> list[str]:
    packages = missing_packages()
    if sys.platform == "linux" and not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        packages.append("fonts-dejavu-core")
    if importlib.util.find_spec("ensurepip") is None:
        packages.append("python3-venv")
    return packages


def install(group: str | None) -> None:
    """The package and one of its dependency groups, unless that was done for this `pyproject.toml`."""
    import tomllib

    project = (ROOT / "pyproject.toml").read_bytes()
    done = ENVIRONMENT / f"installed-{group or 'package'}-{hashlib.sha256(project).hexdigest()[:12]}"
    if done.exists():
        return
    print(f"Setting up {ENVIRONMENT}; this takes a minute the first time.", file=sys.stderr)
    if not shutil.which("pip", path=str(PROGRAMS)):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    extra = tomllib.loads(project.decode())["dependency-groups"].get(group, [])
    if subprocess.call([PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", ROOT, *extra]):
        raise SystemExit("The Python packages could not be installed; pip's message is above.")
    done.touch()


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SystemExit("CrowdDesk needs Python 3.11 or later.")
    group = words[0] if words[:1] in (["test"], ["lint"]) else None
    packages = missing_system_packages()
    # The command line works without Qt's libraries, and the tests without those for X11.
    essential = "python3-venv" in packages or (group == "test" and missing_packages(x11=False))
    if packages and not install_packages(packages) and essential:
        return 1
    install(group)
    if group == "lint":
        return max(subprocess.call([PROGRAMS / name, *options], cwd=ROOT) for name, *options in LINTERS)
    if group == "test":
        return subprocess.call([PROGRAMS / "python", "-m", "pytest", *words[1:]], cwd=ROOT)
    return subprocess.call([PROGRAMS / "crowddesk", *words])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
