"""Prints text without the control characters that could move the cursor or write to the clipboard."""

from __future__ import annotations

import io
import os
import sys
from contextlib import suppress

TYPE_CHECKING = False  # cli.py says why typing is not imported
if TYPE_CHECKING:
    from typing import TextIO

# Control characters but for the tab and the line break, and the two that make text read backwards.
# A table, since compiling a pattern would add half a millisecond to `saywell ctl`.
_CONTROLS = dict.fromkeys([*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0), 0x202D, 0x202E], "\ufffd")


class _Nowhere(io.TextIOWrapper):
    def isatty(self) -> bool:
        return False  # Windows calls its null device a terminal, and errors would not be shown in a dialog


def prepare_streams() -> None:
    """Windows gives a program without a console no streams, and a pipe or a file its old code page."""
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, _Nowhere(io.FileIO(os.devnull, "r+"), "utf-8", "replace"))
        elif sys.platform == "win32":
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def harmless(text: str) -> str:
    return text.replace("\r\n", "\n").translate(_CONTROLS)


def one_line(text: str) -> str:
    """For a name or a message in a list, where a line break would let it pass for the next item."""
    return harmless(" ".join(text.splitlines()))


def write(text: str, stream: TextIO | None = None) -> None:
    if text:
        stream = stream or sys.stdout
        stream.write(harmless(text).encode(stream.encoding, "replace").decode(stream.encoding) + "\n")
        stream.flush()


def warn(message: str) -> None:
    with suppress(OSError):  # with its reader gone, there is no one left to tell
        write("saywell: " + message.replace("\n", "\n    "), sys.stderr)
