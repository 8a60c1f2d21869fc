"""The lock and the time asleep on Windows."""

import ctypes
import sys
from ctypes import c_int32, c_uint32, c_uint64

assert sys.platform == "win32"

# From wtsapi32.h.
_CURRENT_SESSION = c_uint32(0xFFFFFFFF)
_SESSION_INFO_EX = 25
_SESSIONSTATE_LOCK = 0

_wtsapi32 = ctypes.WinDLL("wtsapi32")
_kernel32 = ctypes.WinDLL("kernel32")
_kernel32.GetTickCount64.restype = c_uint64


class _SessionInfo(ctypes.Structure):
    """The start of WTSINFOEXW. Its union has 64-bit fields further on, and so begins at byte 8."""

    _fields_ = (
        ("level", c_uint32),
        ("padding", c_uint32),
        ("session", c_uint32),
        ("state", c_int32),
        ("flags", c_int32),
    )


def is_locked() -> bool:
    info, size = ctypes.POINTER(_SessionInfo)(), c_uint32()
    if not _wtsapi32.WTSQuerySessionInformationW(
        None, _CURRENT_SESSION, _SESSION_INFO_EX, ctypes.byref(info), ctypes.byref(size)
    ):
        return False
    locked: bool = info.contents.level == 1 and info.contents.flags == _SESSIONSTATE_LOCK
    _wtsapi32.WTSFreeMemory(info)
    return locked


def seconds_slept() -> float:
    awake = c_uint64()  # in units of 100 ns
    _kernel32.QueryUnbiasedInterruptTime(ctypes.byref(awake))
    return float(_kernel32.GetTickCount64() / 1e3 - awake.value / 1e7)
