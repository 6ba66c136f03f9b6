"""Run tests under the Windows Python, on Linux: `python3 packaging/wine_tests.py tests/project`."""

import sys

import tools
from windows import wine

if __name__ == "__main__":
    unloadable = "--ignore=tests/images/test_features.py"  # safetensors needs a library that Wine 8 lacks
    tools.run(*wine.python(), "-m", "pytest", unloadable, *sys.argv[1:], env=wine.ENVIRONMENT)
