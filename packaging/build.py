"""Build an installer into `dist/`, with nothing but Python: `python3 packaging/build.py linux|windows|macos`."""

import argparse
import hashlib
import importlib
import sys

import tools

BUILDS_ON = {"linux": ("linux",), "windows": ("win32", "linux"), "macos": ("darwin",)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=BUILDS_ON)
    parser.add_argument(
        "--without-model",
        action="store_true",
        help="leave the picture model out, to measure sizes; such a build is not for users",
    )
    options = parser.parse_args()
    if sys.platform not in BUILDS_ON[options.system]:
        parser.error(f"the {options.system} installer cannot be built on this system")
    model = None if options.without_model else tools.picture_model()
    name = f"CrowdDesk-{tools.VERSION}" + "-without-model" * options.without_model
    tools.DIST.mkdir(exist_ok=True)
    for file in importlib.import_module(f"{options.system}.package").build(name, model):
        checksum = hashlib.sha256(file.read_bytes()).hexdigest()
        print(f"{checksum}  {file.relative_to(tools.ROOT)}  {file.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
