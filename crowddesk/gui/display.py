"""Whether a window can open here. Qt aborts the process where it cannot, so this is asked first, without Qt."""

import ctypes
import os
import sys

QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libfontconfig.so.1": "libfontconfig1",
}
"""What Qt needs from a Linux system, with the Debian package of each."""
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def missing_packages(x11: bool = True) -> list[str]:
    """The Debian packages of the system libraries that Qt would fail to find."""
    if sys.platform != "linux":
        return []
    needed = QT_LIBRARIES | (X11_LIBRARIES if x11 else {})
    return [package for library, package in needed.items() if not _loads(library)]


def problem() -> str | None:
    """Why no window can open, or None."""
    if sys.platform != "linux":
        return None
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    x11 = chosen == "xcb" or not (chosen or os.environ.get("WAYLAND_DISPLAY"))
    no_display = "There is no display to open a window on; `crowddesk --help` lists what works without one."
    if x11 and not os.environ.get("DISPLAY"):
        return no_display
    if packages := missing_packages(x11):
        return (
            f"The window needs system libraries; install them with: sudo apt-get install {' '.join(packages)}"
        )
    return no_display if x11 and not _x_server_answers() else None


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: some X servers reset when their only client leaves, and would then turn Qt away.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
