"""One request to the running app: a line of JSON each way."""

from __future__ import annotations

import json
import socket
import sys
from contextlib import suppress

from saywell.app.main.control.address import LOOPBACK, port_file, socket_address, uses_port
from saywell.app.system.errors import BadInput, SaywellError

TYPE_CHECKING = False  # cli.py says why typing is not imported
if TYPE_CHECKING:
    from typing import Any

LONGEST_TEXT = 256_000  # characters: as much as a colleague's note may hold
LONGEST_QUESTION = 1000  # characters: it is read out whole
LONGEST_WAIT = 3600  # seconds, for its answer
_PATIENCE = 10.0


class NotRunning(SaywellError):
    def __init__(self) -> None:
        super().__init__("Saywell is not running. Start it with `saywell` or `saywell --headless`.")


class ControlConnection:
    """Leaving its context hangs up, also on a request that another thread is waiting for."""

    def __enter__(self) -> ControlConnection:
        if sys.platform == "win32" or uses_port():
            self._socket = socket.socket(socket.AF_INET)
        else:
            self._socket = socket.socket(socket.AF_UNIX)
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def request(self, action: str, text: str = "", seconds: float = 0, agent: str = "") -> dict[str, Any]:
        try:
            self._send(action, text, seconds, agent)
            with self._socket.makefile("rb") as replies:
                reply: dict[str, Any] = json.loads(replies.readline())
        except (FileNotFoundError, ConnectionRefusedError) as error:
            raise NotRunning from error
        except (OSError, ValueError) as error:
            raise SaywellError("Saywell did not answer. It may be closing.") from error
        if "error" in reply:
            raise SaywellError(reply["error"])
        return reply

    def opened_for(self, action: str) -> socket.socket:
        """For an action after which both sides go on, for as long as they like."""
        self._send(action, "", 0, "")
        self._socket.settimeout(None)
        return self._socket

    def _send(self, action: str, text: str, seconds: float, agent: str) -> None:
        self._socket.settimeout(_PATIENCE + seconds)
        self._connect()
        fields = {"action": action, "text": text, "seconds": seconds, "agent": agent}
        self._socket.sendall(json.dumps(fields).encode() + b"\n")

    def _connect(self) -> None:
        if not uses_port():
            with socket_address() as address:
                self._socket.connect(address)
            return
        with open(port_file(), "rb") as file:  # noqa: PTH123 (nor is pathlib)
            port, client_password, app_password = file.read().split()
        self._socket.connect((LOOPBACK, int(port)))
        self._socket.sendall(client_password)
        with self._socket.makefile("rb") as greeting:
            if greeting.read(len(app_password)) != app_password:
                raise NotRunning


def request(action: str, text: str = "", agent: str = "") -> dict[str, Any]:
    with ControlConnection() as connection:
        return connection.request(action, text, agent=agent)


def check_text(text: str) -> None:
    if not text.strip():
        raise BadInput("The text is empty.")
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"The text is longer than the limit of {LONGEST_TEXT:,} characters.")
