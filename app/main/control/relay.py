"""Joins its standard input and output to the running app, for a plugin in a terminal.

A plugin starts it only while Saywell runs. It ends when either side hangs up, and says nothing else.
"""

import os
import sys
import threading
from contextlib import suppress

from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import ControlConnection
from saywell.app.system.errors import SaywellError

_PIECE = 2**16


def command() -> list[str]:
    """A bundle answers to these arguments too. On Windows its window's program has no standard streams."""
    program = sys.executable
    if sys.platform == "win32" and getattr(sys, "frozen", False):
        program = os.path.join(os.path.dirname(program), "saywell.exe")  # noqa: PTH118, PTH120
    return [program, "-P", "-m", "saywell.app.main.control.relay"]


def main() -> None:
    source, sink = open(0, "rb", buffering=0), open(1, "wb")  # noqa: SIM115
    with suppress(OSError, SaywellError), ControlConnection() as connection:
        if first := source.read(_PIECE):  # one that is told nothing just waits
            link = connection.opened_for(ControlAction.TERMINAL)

            def pass_on(piece: bytes) -> None:
                with suppress(OSError):
                    while piece:
                        link.sendall(piece)
                        piece = source.read(_PIECE)
                os._exit(0)

            threading.Thread(target=pass_on, args=(first,), daemon=True).start()
            while piece := link.recv(_PIECE):
                sink.write(piece)
                sink.flush()
    os._exit(0)  # the other thread may be reading


if __name__ == "__main__":
    main()
