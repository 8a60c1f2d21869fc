"""Where the running app listens.

That is a Unix socket, which its file's mode keeps private. Where there can be none, it is a loopback port,
named in a private file with two passwords. The caller gives the first. The app gives the second, so that
no words go to another user's program that has taken the port after a crash.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from saywell.app.folders import control_folder

LOOPBACK = "127.0.0.1"
_LONGEST_ADDRESS = 100  # bytes; the kernel's limit is a little above


def uses_port() -> bool:
    return sys.platform == "win32" or (sys.platform != "linux" and not _fits(_socket_file()))


def port_file() -> str:
    """Holds the port, the caller's password and the app's, with spaces between."""
    return str(control_folder() / "control.port")


@contextmanager
def socket_address() -> Iterator[str]:
    if _fits(file := _socket_file()):
        yield file
        return
    descriptor = os.open(control_folder(), os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{descriptor}/control.sock"  # a short name for a deep folder
    finally:
        os.close(descriptor)


def _socket_file() -> str:
    return str(control_folder() / "control.sock")


def _fits(address: str) -> bool:
    return len(os.fsencode(address)) <= _LONGEST_ADDRESS
