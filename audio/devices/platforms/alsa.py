"""Linux with no sound server."""

from collections.abc import Hashable
from pathlib import Path

_CARDS = Path("/proc/asound/cards")


def devices() -> Hashable:
    return _CARDS.read_bytes() if _CARDS.exists() else b""


def recorders() -> frozenset[str]:
    """A program that records usually holds the card, and the microphone then fails to open."""
    return frozenset()
