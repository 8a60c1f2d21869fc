"""Looks for the screen lockers that send no signal. Each runs only while the screen is locked."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from saywell.app.system.lock_screen import polling

assert sys.platform == "linux"

_PROGRAMS = (
    "alock", "gtklock", "hyprlock", "i3lock", "physlock", "sflock", "slock", "swaylock", "waylock", "xlock",
    "xscreensaver-gfx", "xsecurelock", "xtrlock",
)  # fmt: skip
# The kernel keeps 15 characters of a name. Nix wraps a program as ".NAME-wrapped".
_NAMES = {name[:15].encode() for program in _PROGRAMS for name in (program, f".{program}-wrapped")}
_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY")
_NO_LOGIN = 2**32 - 1

NEW_POLLS = 3  # a process is looked at this many times in a row, since a script may yet become the locker
OLD_POLLS = 10  # and then once in this many, which keeps the idle cost low


async def follow(running: Callable[[bool], None]) -> None:
    """Tells at once, and after each poll, whether a locker runs on our display."""
    if not (displays := {f"{name}={os.environ[name]}" for name in _DISPLAYS if os.environ.get(name)}):
        return
    polls: dict[int, int] = {}  # how many have seen each process
    lockers: set[int] = set()
    while True:
        polls = {pid: polls.get(pid, 0) + 1 for pid in _processes()}
        due = (pid for pid, seen in polls.items() if seen <= NEW_POLLS or (seen + pid) % OLD_POLLS == 0)
        lockers = {pid for pid in {*due, *lockers} if _is_locker(pid) and _is_ours(pid, displays)}
        running(bool(lockers))
        await asyncio.sleep(polling.LOCK_POLL_SECONDS)


def _processes() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdecimal()]  # noqa: PTH208 - Path is slower


def _is_locker(pid: int) -> bool:
    try:
        name, _, rest = Path(f"/proc/{pid}/stat").read_bytes().partition(b"(")[2].rpartition(b") ")
    except OSError:
        return False
    return name in _NAMES and not rest.startswith(b"Z")  # a zombie has unlocked


def _is_ours(pid: int, displays: set[str]) -> bool:
    """A privileged locker hides its environment and may change its user, but keeps its login."""
    try:
        return not displays.isdisjoint(Path(f"/proc/{pid}/environ").read_text(errors="replace").split("\0"))
    except PermissionError:
        with suppress(OSError, ValueError):
            return int(Path(f"/proc/{pid}/loginuid").read_text()) in (os.getuid(), _NO_LOGIN)
        return True
    except OSError:  # it has just ended
        return False
