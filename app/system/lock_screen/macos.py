"""The lock and the time asleep on macOS."""

import sys
import time
from ctypes import c_void_p

from saywell.app.system.desktop import apple

assert sys.platform == "darwin"

_graphics = apple.framework("CoreGraphics", {"CGSessionCopyCurrentDictionary": (c_void_p,)})


def is_locked() -> bool:
    """Apple does not document the key. It is there only while the screen is locked."""
    session = apple.consume(_graphics.CGSessionCopyCurrentDictionary()) or {}
    return bool(session.get("CGSSessionScreenIsLocked"))


def seconds_slept() -> float:
    return time.clock_gettime(time.CLOCK_MONOTONIC_RAW) - time.clock_gettime(time.CLOCK_UPTIME_RAW)
