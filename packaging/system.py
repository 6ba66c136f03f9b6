"""Installing Debian packages."""

import os
import shutil
import subprocess
import sys


def install_packages(packages: list[str]) -> bool:
    """Install them where that is permitted without a password. Otherwise print the line that does."""
    become = [] if os.geteuid() == 0 else ["sudo", "-n"]
    apt = [*become, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=120"]
    if all(map(shutil.which, ["apt-get", *become[:1]])):
        print("Installing system packages:", *packages, file=sys.stderr)
        # An unrelated source that fails to update need not stop the installation.
        subprocess.call([*apt, "update"], stdout=subprocess.DEVNULL)
        install = [*apt, "install", "-y", "--no-install-recommends", *packages]
        if subprocess.call(install, stdout=subprocess.DEVNULL) == 0:
            return True
    print("Some system packages are missing. On Debian or Ubuntu, run:", file=sys.stderr)
    print(f"    sudo apt-get update && sudo apt-get install {' '.join(packages)}", file=sys.stderr)
    return False
