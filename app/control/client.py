"""One request to the running app: a line of JSON each way."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from saywell.agent.errors import SaywellError
from saywell.app.folders import control_folder

LONGEST_TEXT = 256_000  # characters: as much as a colleague's note may hold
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


def request(action: str, text: str = "") -> dict[str, Any]:
    with socket.socket(socket.AF_UNIX) as connection, socket_address() as address:
        connection.settimeout(_PATIENCE)
        try:
            connection.connect(address)
            connection.sendall(json.dumps({"action": action, "text": text}).encode() + b"\n")
            with connection.makefile("rb") as replies:
                reply: dict[str, Any] = json.loads(replies.readline())
        except (FileNotFoundError, ConnectionRefusedError) as error:
            raise NotRunning from error
        except (OSError, ValueError) as error:
            raise SaywellError("Saywell is running, but did not answer.") from error
    if "error" in reply:
        raise SaywellError(reply["error"])
    return reply
