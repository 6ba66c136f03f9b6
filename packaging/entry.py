"""Where a frozen program starts."""

import os
import sys

from crowddesk.cli.main import main

# PyInstaller points these at the bundle. A browser or file manager that we start must not inherit them.
# This process has no more need of them: the loader has read the first, and Qt has a qt.conf.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    os.environ.pop("QT_PLUGIN_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

sys.exit(main())
