"""CoreAudio's properties, by their codes in AudioHardware.h."""

import ctypes
import os
from collections.abc import Hashable
from contextlib import suppress
from ctypes import byref, c_uint32

import psutil

_core_audio = ctypes.CDLL("/System/Library/Frameworks/CoreAudio.framework/CoreAudio")

_SYSTEM = 1
_DEVICES, _DEFAULT_INPUT, _DEFAULT_OUTPUT = b"dev#", b"dIn ", b"dOut"
_PROCESSES, _PID, _IS_RECORDING = b"prs#", b"ppid", b"piri"  # since macOS 14.2
_GLOBAL_SCOPE = b"glob"

# Siri and the like listen all day, and the system's settings show a level. Of the system's own programs,
# only these record for a call: FaceTime's and Safari's.
_SYSTEM_FOLDERS = ("/System/Library/", "/usr/libexec/", "/usr/sbin/")
_SYSTEM_CALLERS = ("/avconferenced", "/callservicesd", "/com.apple.WebKit.GPU")


def devices() -> Hashable:
    return tuple(_numbers(_SYSTEM, code) for code in (_DEVICES, _DEFAULT_INPUT, _DEFAULT_OUTPUT))


def recorders() -> frozenset[str]:
    recording = (each for each in _numbers(_SYSTEM, _PROCESSES) if any(_numbers(each, _IS_RECORDING)))
    return frozenset(filter(None, (_caller(pid) for each in recording for pid in _numbers(each, _PID))))


def _caller(pid: int) -> str:
    """The name of its program, if that makes calls."""
    with suppress(psutil.Error):
        program = psutil.Process(pid).exe()
        if pid != os.getpid() and (
            program.endswith(_SYSTEM_CALLERS) or not program.startswith(_SYSTEM_FOLDERS)
        ):
            return program.rpartition("/")[2]
    return ""


def _numbers(owner: int, code: bytes) -> tuple[int, ...]:
    """Empty where the system lacks the property."""
    address = (c_uint32 * 3)(int.from_bytes(code), int.from_bytes(_GLOBAL_SCOPE), 0)
    size = c_uint32()
    if _core_audio.AudioObjectGetPropertyDataSize(owner, address, 0, None, byref(size)):
        return ()
    numbers = (c_uint32 * (size.value // ctypes.sizeof(c_uint32)))()
    if _core_audio.AudioObjectGetPropertyData(owner, address, 0, None, byref(size), numbers):
        return ()
    return tuple(numbers[: size.value // ctypes.sizeof(c_uint32)])
