"""The full licence texts of what a frozen program really holds. `docs/licences.md` is their summary."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from tools import ROOT

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def licence_texts(entries: list[tuple[str, str, str]]) -> str:
    """`entries` are PyInstaller's modules and binaries."""
    sources = {Path(source) for _, source, _ in entries if source}
    parts = [
        ("Summary", ROOT / "docs/licences.md"),
        ("CrowdDesk", ROOT / "LICENSE"),
        *_python(),
        *_packages(sources),
        *_debian_libraries(sources),
        *((path.stem, path) for path in sorted((ROOT / "resources/licences").iterdir())),
    ]
    rule = "=" * 78
    return "\n\n".join(
        f"{rule}\n{title}\n{rule}\n\n{path.read_text('utf-8', 'replace')}" for title, path in parts
    )


def _python() -> Iterator[tuple[str, Path]]:
    folders = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    yield f"Python {sys.version.split()[0]}", next(path for each in folders for path in each.glob("LICENSE*"))
    # A Python from conda-forge keeps the licences of its libraries with their packages.
    for record in sorted(Path(sys.base_prefix).glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        if re.fullmatch(r"bzip2|lib(expat|ffi|lzma|zlib)|openssl|vc14_runtime", package["name"]):
            for path in sorted(Path(package["extracted_package_dir"], "info/licenses").rglob("*")):
                if path.is_file() and path.suffix.lower() not in (".rtf", ".docx"):
                    yield f"{package['name']} {package['version']}", path


def _packages(sources: set[Path]) -> Iterator[tuple[str, Path]]:
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        files = [Path(package.locate_file(file)) for file in package.files or ()]
        if package.name == "pyinstaller" or not sources.isdisjoint(files):
            for path in files:
                if _LICENCE.search(path.name) and path.suffix not in (".py", ".pyc", ".pyi"):
                    yield f"{package.name} {package.version}: {path.name}", path


def _debian_libraries(sources: set[Path]) -> Iterator[tuple[str, Path]]:
    patterns = [
        f"*/{path.name}" for path in sources if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib")
    ]
    if libraries := [pattern for pattern in patterns if pattern.startswith("*/lib") and ".so" in pattern]:
        owners = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True).stdout
        for name in sorted({line.split(":")[0] for line in owners.splitlines()}):
            if (path := Path("/usr/share/doc", name, "copyright")).exists():
                yield name, path
