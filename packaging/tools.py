"""The steps that every installer's build shares. Tools and downloads are cached outside the checkout."""

import hashlib
import importlib.util
import os
import runpy
import shutil
import subprocess
import venv
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from system import install_packages

ROOT = Path(__file__).resolve().parent.parent
PACKAGING = ROOT / "packaging"
DIST = ROOT / "dist"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "crowddesk-build")
VERSION = runpy.run_path(str(ROOT / "crowddesk/__init__.py"))["__version__"]

Command = Sequence[str | Path]


def run(*command: str | Path, env: Mapping[str, str] | None = None, cwd: Path = ROOT) -> None:
    """End the build if the command fails. Its arguments are not repeated, since they may hold a password."""
    if status := subprocess.call(command, env={**os.environ, **(env or {})}, cwd=cwd):
        raise SystemExit(f"{Path(command[0]).name} failed with status {status}; its message is above.")


def require(packages: list[str]) -> None:
    if packages and not install_packages(packages):
        raise SystemExit(1)


def require_programs(programs: dict[str, str]) -> None:
    """Install the Debian package of each program that is missing."""
    require([package for program, package in programs.items() if not shutil.which(program)])


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


@cache
def python() -> Path:
    """This computer's Python in an environment of its own, with uv and the pinned packages."""
    folder = CACHE / "python"
    program = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (program.exists() and shutil.which("uv", path=str(program.parent))):
        require([] if importlib.util.find_spec("ensurepip") else ["python3-venv"])
        venv.create(folder, clear=True, with_pip=True, symlinks=os.name != "nt")
        run(program, "-m", "pip", "install", "--quiet", "uv")
    install_pinned(program)
    return program


def install_pinned(interpreter: Path, *options: str | Path) -> None:
    wanted = ["-r", "pyproject.toml", "--group", "freeze", "--group", "test", "-c", "packaging/pins.txt"]
    run(interpreter, "-m", "uv", "pip", "install", "--quiet", "--python", interpreter, *wanted, *options)


def picture_model() -> Path:
    """A folder that holds the ready model, fetched again only when the code that makes it has changed."""
    recipe = b"".join((ROOT / "crowddesk/images" / name).read_bytes() for name in ("model.py", "network.py"))
    folder = CACHE / f"model-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if not any(folder.glob("*.onnx")):
        print("Fetching the picture model.", flush=True)
        code = "import sys, pathlib, crowddesk.images.model as m; m.write_model(pathlib.Path(sys.argv[1]))"
        if all(subprocess.call([python(), "-c", code, folder], cwd=ROOT) for _attempt in range(3)):
            raise SystemExit("The picture model could not be fetched; --without-model builds without it.")
    return folder


def freeze(
    system: str, interpreter: Command, model: Path | None, env: Mapping[str, str] | None = None
) -> Path:
    """Run the spec. Returns the folder that holds the frozen `crowddesk` folder, and `icons`."""
    print("Freezing the program.", flush=True)
    folder = ROOT / "build" / system
    places = ["--distpath", folder, "--workpath", folder / "work"]
    options = ["--noconfirm", "--log-level=WARN", *places, PACKAGING / "crowddesk.spec"]
    run(*interpreter, "-m", "PyInstaller", *options, *(["--", "--model", model] if model else []), env=env)
    return folder


def self_test(program: Command, model: Path | None, env: Mapping[str, str] | None = None) -> None:
    """Run the frozen program's self-test, which may skip its step with the model only where that was left out."""
    print("Running the self-test from the frozen program.", flush=True)
    ended = subprocess.run(
        [*program, "--self-test"],
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        timeout=900,
    )
    print(ended.stdout, end="", flush=True)
    if ended.returncode or (model and "skipped" in ended.stdout):
        raise SystemExit("The frozen program did not pass its self-test.")
