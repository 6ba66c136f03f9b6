# The one PyInstaller spec, for all three systems. `build.py` runs it.
import argparse
import os
import sys
import tomllib
from pathlib import Path

sys.path.insert(0, SPECPATH)

import icons
import notices
import pruning
from macos.info import INFO
from tools import ROOT, VERSION

parser = argparse.ArgumentParser()
parser.add_argument("--model", type=Path)
model = parser.parse_args().model

analysis = Analysis(
    [str(ROOT / "packaging/entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=pruning.imported_by_name(),
    datas=pruning.package_data(),
    excludes=pruning.unused_modules(),
)
binaries = pruning.needed_binaries(analysis.binaries)
datas = pruning.needed_data(analysis.datas, binaries)

wheel = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]
for source, target in wheel["force-include"].items():
    datas += Tree(ROOT / source, target) if (ROOT / source).is_dir() else [(target, str(ROOT / source), "DATA")]
texts = Path(workpath, "licences.txt")
texts.write_text(notices.licence_texts([*analysis.pure, *binaries]), "utf-8")
datas.append(("crowddesk/bundled/licences.txt", str(texts), "DATA"))
if model:
    datas += Tree(model, "models")

drawn = icons.write(Path(DISTPATH, "icons"))
modules = PYZ(analysis.pure)


def program(name, **options):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    from windows.version import version_resource

    # As with python and pythonw: Windows makes a program either a console's or a window's.
    programs = [
        program(name, console=console, icon=str(drawn / "crowddesk.ico"), version=version_resource(name))
        for name, console in (("crowddesk", True), ("crowddeskw", False))
    ]
elif sys.platform == "darwin":
    programs = [program("crowddesk", console=False, codesign_identity=os.environ.get("MACOS_IDENTITY") or None)]
else:
    programs = [program("crowddesk")]

folder = COLLECT(*programs, binaries, datas, name="crowddesk", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="CrowdDesk.app",
        icon=str(drawn / "crowddesk.icns"),
        bundle_identifier=INFO["CFBundleIdentifier"],
        version=VERSION,
        info_plist=INFO,
    )
