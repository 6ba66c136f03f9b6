"""The setup program, built on Windows or under Wine. On Windows it is signed if WINDOWS_CERTIFICATE is set."""

import os
import shutil
from pathlib import Path

import tools
from windows import wine

NATIVE = os.name == "nt"
PROGRAM_FILES = Path(os.environ.get("PROGRAMFILES(X86)", ""))


def build(name: str, model: Path | None) -> list[Path]:
    makensis = _makensis()
    python, launcher, env = (
        ([tools.python()], [], {}) if NATIVE else (wine.python(), wine.WINE, wine.ENVIRONMENT)
    )
    folder = tools.freeze("windows", python, model, env)
    program, setup = folder / "crowddesk", tools.DIST / f"{name}-windows-setup.exe"
    _sign(*program.glob("*.exe"))
    print("Packing.", flush=True)
    values = {
        "VERSION": tools.VERSION,
        "PROGRAM": program,
        "ICONS": folder / "icons",
        "SETUP": setup,
    }
    defines = [f"-D{key}={value}" for key, value in values.items()]
    tools.run(makensis, "-V2", "-WX", *defines, tools.PACKAGING / "windows/setup.nsi")
    _sign(setup)
    tools.self_test([*launcher, program / "crowddesk.exe"], model, env if NATIVE else {**env, "WINEPATH": ""})
    return [setup]


def _makensis() -> str | Path:
    if not NATIVE:
        tools.require_programs({"makensis": "nsis"})
    elif not (shutil.which("makensis") or (PROGRAM_FILES / "NSIS").is_dir()):
        tools.run("choco", "install", "nsis", "--yes", "--no-progress")
    return shutil.which("makensis") or PROGRAM_FILES / "NSIS/makensis.exe"


def _sign(*files: Path) -> None:
    if NATIVE and (certificate := os.environ.get("WINDOWS_CERTIFICATE")):
        signtool = max(PROGRAM_FILES.glob("Windows Kits/10/bin/*/x64/signtool.exe"))
        key = ["/f", certificate, "/p", os.environ["WINDOWS_CERTIFICATE_PASSWORD"]]
        timestamp = ["/tr", "http://timestamp.digicert.com", "/td", "sha256"]
        tools.run(signtool, "sign", "/fd", "sha256", *key, *timestamp, *files)
