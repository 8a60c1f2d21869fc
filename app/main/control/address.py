"""Where the running app listens.

That is a Unix socket, which its file's mode keeps private. Where there can be none, it is a loopback port,
named in a private file with two passwords. The caller gives the first. The app gives the second, so that
no words go to another user's program that has taken the port after a crash.
"""

# ruff: noqa: PTH111, PTH117, PTH118 (cli.py says why pathlib is not imported)

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

LOOPBACK = "127.0.0.1"
_SOCKET_NAME = "control.sock"
_LONGEST_ADDRESS = 100  # bytes; the kernel's limit is a little above


def uses_port() -> bool:
    """Python has no Unix sockets on Windows, and only Linux has a short name for a deep folder."""
    return sys.platform == "win32" or (sys.platform != "linux" and not _fits(_file(_SOCKET_NAME)))


def port_file() -> str:
    """Holds the port, the caller's password and the app's, with spaces between."""
    return _file("control.port")


@contextmanager
def socket_address() -> Iterator[str]:
    if _fits(file := _file(_SOCKET_NAME)):
        yield file
        return
    descriptor = os.open(_folder(), os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{descriptor}/{_SOCKET_NAME}"
    finally:
        os.close(descriptor)


def _fits(address: str) -> bool:
    return len(os.fsencode(address)) <= _LONGEST_ADDRESS


def _file(name: str) -> str:
    return os.path.join(_folder(), name)


def _folder() -> str:
    """The same as `folders.control_folder`, whose imports are spared in the usual cases."""
    if home := os.environ.get("SAYWELL_HOME"):
        return os.path.expanduser(home)
    data = os.environ.get("XDG_DATA_HOME") or os.path.join(os.environ.get("HOME", ""), ".local/share")
    if sys.platform == "linux" and os.path.isabs(data):
        return os.path.join(data, "saywell")
    from saywell.app.system.folders import control_folder

    return str(control_folder())
