"""Says what the window lacks before Qt is loaded, since Qt's own answer is to abort. No Qt here."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

from saywell.app.system.errors import SaywellError

# What the PySide6 wheel links to and does not bring, with each library's Debian package.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libz.so.1": "zlib1g",
    "libzstd.so.1": "libzstd1",
}
PLATFORM_LIBRARIES = {
    "xcb": {
        "libX11-xcb.so.1": "libx11-xcb1",
        "libxcb.so.1": "libxcb1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxcb-icccm.so.4": "libxcb-icccm4",
        "libxcb-image.so.0": "libxcb-image0",
        "libxcb-keysyms.so.1": "libxcb-keysyms1",
        "libxcb-randr.so.0": "libxcb-randr0",
        "libxcb-render.so.0": "libxcb-render0",
        "libxcb-render-util.so.0": "libxcb-render-util0",
        "libxcb-shape.so.0": "libxcb-shape0",
        "libxcb-shm.so.0": "libxcb-shm0",
        "libxcb-sync.so.1": "libxcb-sync1",
        "libxcb-util.so.1": "libxcb-util1",
        "libxcb-xfixes.so.0": "libxcb-xfixes0",
        "libxcb-xkb.so.1": "libxcb-xkb1",
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    },
    "wayland": {
        "libwayland-client.so.0": "libwayland-client0",
        "libwayland-cursor.so.0": "libwayland-cursor0",
    },
}
_WITHOUT_A_WINDOW = "Start Saywell from your desktop, or run `saywell --headless` to use it without a window."


def check() -> None:
    """Raise SaywellError if the window cannot open."""
    if sys.platform != "linux":
        return
    platform = _platform()
    needed = QT_LIBRARIES | PLATFORM_LIBRARIES.get(platform, {})
    if missing := {library: package for library, package in needed.items() if not _loads(library)}:
        raise SaywellError(
            f"The window needs system libraries that are missing: {', '.join(missing)}. {_remedy(missing)}"
        )
    if platform == "xcb" and not _x11_answers():
        raise SaywellError(f"The display {os.environ['DISPLAY']} cannot be opened. {_WITHOUT_A_WINDOW}")


def _platform() -> str:
    """The plugin that Qt will end up with."""
    chosen = os.environ.get("QT_QPA_PLATFORM") or "wayland;xcb"
    for entry in chosen.split(";"):
        name = entry.partition(":")[0]
        if name.startswith("wayland"):
            socket = os.environ.get("WAYLAND_DISPLAY")
            if socket and Path(os.environ.get("XDG_RUNTIME_DIR", ""), socket).exists():
                return "wayland"
        elif name != "xcb" or os.environ.get("DISPLAY"):
            return name
    raise SaywellError(f"There is no display to open the window on. {_WITHOUT_A_WINDOW}")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _remedy(missing: dict[str, str]) -> str:
    if shutil.which("dnf") and not shutil.which("apt"):
        # RPM packages provide their libraries by name, so no table of package names is needed.
        provides = " ".join(f"'{library}()(64bit)'" for library in missing)
        return f"Install them with:\n  sudo dnf install {provides}"
    packages = " ".join(dict.fromkeys(missing.values()))
    return f"On Debian or Ubuntu, install them with:\n  sudo apt install {packages}"


def _x11_answers() -> bool:
    """Connects just as Qt will, so that a stale DISPLAY and a refused login are both caught."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
