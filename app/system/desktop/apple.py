"""macOS frameworks through ctypes, and their values as Python's."""

import ctypes
import functools
import plistlib
from ctypes import c_long, c_ulong, c_void_p
from typing import Any

Prototypes = dict[str, tuple[Any, ...]]
"""Each function's result type, then its arguments' types. Without them ctypes cuts a pointer to 32 bits."""

_BINARY_PLIST = 200  # kCFPropertyListBinaryFormat_v1_0
_CORE_FOUNDATION: Prototypes = {
    "CFDataGetBytePtr": (c_void_p, c_void_p),
    "CFDataGetLength": (c_long, c_void_p),
    "CFNotificationCenterAddObserver": (None, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p, c_long),
    "CFNotificationCenterGetDistributedCenter": (c_void_p,),
    "CFNotificationCenterRemoveEveryObserver": (None, c_void_p, c_void_p),
    "CFPropertyListCreateData": (c_void_p, c_void_p, c_void_p, c_long, c_ulong, c_void_p),
    "CFRelease": (None, c_void_p),
}


def framework(name: str, prototypes: Prototypes) -> ctypes.CDLL:
    library = ctypes.CDLL(f"/System/Library/Frameworks/{name}.framework/{name}")
    for function, (result, *arguments) in prototypes.items():
        getattr(library, function).restype = result
        getattr(library, function).argtypes = arguments
    return library


@functools.cache
def core_foundation() -> ctypes.CDLL:
    return framework("CoreFoundation", _CORE_FOUNDATION)


def constant(library: ctypes.CDLL, name: str) -> c_void_p:
    return c_void_p.in_dll(library, name)


def consume(copied: int | None) -> Any:
    """The dictionary or array that a Copy function returned, which is released. None for a null one."""
    if not copied:
        return None
    core = core_foundation()
    data = core.CFPropertyListCreateData(None, copied, _BINARY_PLIST, 0, None)
    core.CFRelease(copied)
    if not data:
        return None
    plist = ctypes.string_at(core.CFDataGetBytePtr(data), core.CFDataGetLength(data))
    core.CFRelease(data)
    return plistlib.loads(plist)
