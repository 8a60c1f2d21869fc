"""Prints text without the control characters that could move the cursor or write to the clipboard."""

from __future__ import annotations

import re
import sys
from contextlib import suppress

TYPE_CHECKING = False  # cli.py says why typing is not imported
if TYPE_CHECKING:
    from typing import TextIO

# Control characters but for the tab and the line break, and the two that make text read backwards.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]")


def harmless(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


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
