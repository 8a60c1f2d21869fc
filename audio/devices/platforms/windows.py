"""The waveform devices, which PortAudio uses, and the record behind the taskbar's microphone icon."""

import ctypes
import os
import sys
from collections.abc import Hashable, Iterator
from contextlib import suppress

import psutil

assert sys.platform == "win32"

import winreg  # noqa: E402

import win32api  # noqa: E402

_USES = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\microphone"
_SETTINGS_APP = "windows.immersivecontrolpanel"  # it shows a level
# The registry counts tenths of a microsecond since 1601.
_TICKS_A_SECOND, _SECONDS_BEFORE_1970 = 10_000_000, 11_644_473_600
_CAPABILITIES_SIZE = {"In": 80, "Out": 84}  # of WAVEINCAPSW and WAVEOUTCAPSW
_NAME = slice(8, 72)  # in either


def devices() -> Hashable:
    """The default comes first, so a new one changes the order."""
    return tuple(_names("In")), tuple(_names("Out"))


def _names(way: str) -> Iterator[str]:
    winmm = ctypes.windll.winmm
    for index in range(winmm[f"wave{way}GetNumDevs"]()):
        found = ctypes.create_string_buffer(_CAPABILITIES_SIZE[way])
        winmm[f"wave{way}GetDevCapsW"](ctypes.c_size_t(index), found, len(found))
        yield found.raw[_NAME].decode("utf-16-le", "replace").partition("\0")[0]


def recorders() -> frozenset[str]:
    """On any microphone, since Windows does not say which."""
    ours = os.path.realpath(win32api.GetModuleFileName(0)).replace("\\", "#").lower()
    return frozenset(
        program.rpartition("#")[2] if "#" in program else program.partition("_")[0]  # a path, or a package
        for folder in (_USES, rf"{_USES}\NonPackaged")
        for program in _keys_in(folder)
        if not program.lower().startswith((ours, _SETTINGS_APP)) and _is_recording(rf"{folder}\{program}")
    )


def _keys_in(path: str) -> list[str]:
    with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        return [winreg.EnumKey(key, index) for index in range(winreg.QueryInfoKey(key)[0])]
    return []


def _is_recording(path: str) -> bool:
    with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        began = winreg.QueryValueEx(key, "LastUsedTimeStart")[0] / _TICKS_A_SECOND - _SECONDS_BEFORE_1970
        # A power cut in the middle of a call leaves it without an end for good.
        return bool(winreg.QueryValueEx(key, "LastUsedTimeStop")[0] == 0 and began > psutil.boot_time())
    return False
