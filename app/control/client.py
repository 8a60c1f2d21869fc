"""One request to the running app: a line of JSON each way."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from saywell.agent.errors import SaywellError
from saywell.app.folders import control_folder

LONGEST_TEXT = 256_000  # characters: as much as a colleague's note may hold
LONGEST_QUESTION = 1000  # characters: it is read out whole
LONGEST_WAIT = 3600  # seconds, for its answer
_SOCKET_NAME = "control.sock"
_LONGEST_ADDRESS = 100  # bytes; the kernel's limit is a little above
_PATIENCE = 10.0


class NotRunning(SaywellError):
    def __init__(self) -> None:
        super().__init__("Saywell is not running. Start it with `saywell` or `saywell --headless`.")


@contextmanager
def socket_address() -> Iterator[str]:
    folder = control_folder()
    if len(os.fsencode(folder / _SOCKET_NAME)) <= _LONGEST_ADDRESS:
        yield str(folder / _SOCKET_NAME)
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{descriptor}/{_SOCKET_NAME}"  # a short name for a deep folder
    finally:
        os.close(descriptor)


class Call:
    """One connection. Leaving its context hangs up, also on a request that another thread is waiting for."""

    def __enter__(self) -> "Call":
        self._socket = socket.socket(socket.AF_UNIX)
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def request(self, action: str, text: str = "", seconds: float = 0) -> dict[str, Any]:
        try:
            self._socket.settimeout(_PATIENCE + seconds)
            with socket_address() as address:
                self._socket.connect(address)
            self._socket.sendall(
                json.dumps({"action": action, "text": text, "seconds": seconds}).encode() + b"\n"
            )
            with self._socket.makefile("rb") as replies:
                reply: dict[str, Any] = json.loads(replies.readline())
        except (FileNotFoundError, ConnectionRefusedError) as error:
            raise NotRunning from error
        except (OSError, ValueError) as error:
            raise SaywellError("Saywell did not answer. It may be closing.") from error
        if "error" in reply:
            raise SaywellError(reply["error"])
        return reply


def request(action: str, text: str = "") -> dict[str, Any]:
    with Call() as call:
        return call.request(action, text)
