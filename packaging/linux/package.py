"""The `.deb` and the portable archive."""

import platform
import runpy
import shutil
import subprocess
from pathlib import Path

import tools

RESOURCES = tools.ROOT / "resources"
DEPENDS = (
    "libstdc++6, zlib1g, libzstd1, libexpat1, libegl1, libgl1, libglib2.0-0, libdbus-1-3, libfontconfig1, "
    "fonts-dejavu-core, libx11-6, libx11-xcb1, libxcb1, libxcb-randr0, libxcb-render0, libxcb-shape0, "
    "libxcb-shm0, libxcb-sync1, libxcb-xfixes0, libxcb-xkb1, libxkbcommon0, libxkbcommon-x11-0, "
    "libwayland-client0, libwayland-cursor0"
)
CONTROL = """\
Package: crowddesk
Version: {version}
Architecture: {architecture}
Maintainer: CrowdDesk contributors
Installed-Size: {kilobytes}
Depends: libc6 (>= {glibc}), {depends}
Recommends: xdg-utils, shared-mime-info, desktop-file-utils
Section: graphics
Priority: optional
Description: Label, rank and cluster images with a small team, offline
 A team answers quick questions about a folder of images, and CrowdDesk works
 out the labels, the most typical image or the groups.
"""


def build(name: str, model: Path | None) -> list[Path]:
    tools.require_programs({"objdump": "binutils", "dpkg-deb": "dpkg", "xz": "xz-utils"})
    # The freeze loads Qt, and copies the small X11 libraries from this system.
    tools.require(runpy.run_path(str(tools.ROOT / "crowddesk/gui/display.py"))["missing_packages"]())
    folder = tools.freeze("linux", [tools.python()], model)
    tree = _lay_out(folder)
    print("Packing.", flush=True)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    files = [tools.DIST / f"{name}-linux-{architecture}.{suffix}" for suffix in ("deb", "tar.gz")]
    _write_control(tree, architecture)
    tools.run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, files[0])
    tools.run("tar", "--owner=0", "--group=0", "-czf", files[1], "-C", tree / "opt", "crowddesk")
    unpacked = tools.emptied(folder / "unpacked")
    tools.run("dpkg-deb", "--extract", files[0], unpacked)
    tools.self_test([unpacked / "usr/bin/crowddesk"], model)
    return files


def _lay_out(folder: Path) -> Path:
    """The files as they are installed."""
    tree = tools.emptied(folder / "tree")
    program = shutil.copytree(folder / "crowddesk", tree / "opt/crowddesk", symlinks=True)
    # A Python built from source has 30 MB of debugging symbols. The wheels' libraries do not survive stripping.
    tools.run("strip", "--strip-debug", *program.glob("*/libpython*"), *program.glob("*/*/lib-dynload/*.so"))
    icons = "usr/share/icons/hicolor"
    places = {
        "usr/share/applications/crowddesk.desktop": RESOURCES / "crowddesk.desktop",
        "usr/share/mime/packages/crowddesk.xml": RESOURCES / "crowddesk-mime.xml",
        "usr/share/doc/crowddesk/copyright": program / "_internal/crowddesk/bundled/licences.txt",
        f"{icons}/scalable/apps/crowddesk.svg": RESOURCES / "crowddesk.svg",
    }
    for icon in (folder / "icons").glob("*.png"):
        places[f"{icons}/{icon.stem}x{icon.stem}/apps/crowddesk.png"] = icon
    for place, source in places.items():
        (tree / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, tree / place)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/crowddesk").symlink_to("../../opt/crowddesk/crowddesk")
    (tree / "DEBIAN").mkdir()
    tools.run("chmod", "-R", "u=rwX,go=rX", tree)
    return tree


def _write_control(tree: Path, architecture: str) -> None:
    size = sum(path.lstat().st_size for path in tree.rglob("*"))
    (tree / "DEBIAN/control").write_text(
        CONTROL.format(
            version=tools.VERSION,
            architecture=architecture,
            kilobytes=size // 1024,
            glibc=platform.libc_ver()[1],
            depends=DEPENDS,
        )
    )
