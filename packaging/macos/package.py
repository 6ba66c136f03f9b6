"""The disk image. It is signed if MACOS_IDENTITY is set, and notarised if APPLE_ID is too."""

import os
import platform
from pathlib import Path

import tools


def build(name: str, model: Path | None) -> list[Path]:
    folder = tools.freeze("macos", [tools.python()], model)
    volume = tools.emptied(folder / "volume")
    application = volume / "CrowdDesk.app"
    tools.run("ditto", folder / "CrowdDesk.app", application)
    tools.run("codesign", "--verify", "--deep", "--strict", application)
    (volume / "Applications").symlink_to("/Applications")
    processor = "apple-silicon" if platform.machine() == "arm64" else "intel"
    image = tools.DIST / f"{name}-macos-{processor}.dmg"
    tools.run(
        "hdiutil", "create", "-ov", "-volname", "CrowdDesk", "-srcfolder", volume, "-format", "ULMO", image
    )
    if identity := os.environ.get("MACOS_IDENTITY"):
        tools.run("codesign", "--sign", identity, "--timestamp", image)
        if os.environ.get("APPLE_ID"):
            _notarise(image)
    tools.self_test([application / "Contents/MacOS/crowddesk"], model)
    return [image]


def _notarise(image: Path) -> None:
    account = ["--apple-id", os.environ["APPLE_ID"], "--team-id", os.environ["APPLE_TEAM_ID"]]
    password = ["--password", os.environ["APPLE_APP_PASSWORD"]]
    tools.run("xcrun", "notarytool", "submit", image, *account, *password, "--wait")
    tools.run("xcrun", "stapler", "staple", image)
