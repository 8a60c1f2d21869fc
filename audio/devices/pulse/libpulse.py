"""Bindings for the part of libpulse that a stream needs. pulsectl covers the rest, but has no streams."""

import ctypes
from ctypes import CFUNCTYPE, c_char_p, c_int, c_int64, c_size_t, c_uint8, c_uint32, c_void_p
from typing import Any

FLOAT32 = 5  # little-endian
NO_AUTOSPAWN = 0x1
DONT_MOVE = 0x200
ADJUST_LATENCY = 0x2000
EARLY_REQUESTS = 0x4000
SERVERS_CHOICE = 0xFFFFFFFF
CONTEXT_READY = 4  # the states after each of these two are the ways to end
STREAM_READY = 2

OnState = CFUNCTYPE(None, c_void_p, c_void_p)
OnData = CFUNCTYPE(None, c_void_p, c_size_t, c_void_p)


class SampleSpec(ctypes.Structure):
    _fields_ = (("format", c_int), ("rate", c_uint32), ("channels", c_uint8))


class BufferAttr(ctypes.Structure):
    _fields_ = tuple((name, c_uint32) for name in ("maxlength", "tlength", "prebuf", "minreq", "fragsize"))


_NAME = "libpulse.so.0"
_blocking = ctypes.CDLL(_NAME)
# These calls keep the GIL: they return at once, and winning it back from a busy thread takes 5 ms each time.
_quick = ctypes.PyDLL(_NAME)


def _bind(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    function = library[f"pa_{name}"]
    function.restype, function.argtypes = result, arguments
    return function


strerror = _bind(_quick, "strerror", c_char_p, c_int)

mainloop_new = _bind(_quick, "mainloop_new", c_void_p)
mainloop_get_api = _bind(_quick, "mainloop_get_api", c_void_p, c_void_p)
mainloop_run = _bind(_blocking, "mainloop_run", c_int, c_void_p, c_void_p)
mainloop_quit = _bind(_quick, "mainloop_quit", None, c_void_p, c_int)
mainloop_free = _bind(_quick, "mainloop_free", None, c_void_p)

context_new = _bind(_blocking, "context_new", c_void_p, c_void_p, c_char_p)
context_on_state = _bind(_quick, "context_set_state_callback", None, c_void_p, OnState, c_void_p)
context_connect = _bind(_blocking, "context_connect", c_int, c_void_p, c_char_p, c_int, c_void_p)
context_get_state = _bind(_quick, "context_get_state", c_int, c_void_p)
context_errno = _bind(_quick, "context_errno", c_int, c_void_p)
context_disconnect = _bind(_blocking, "context_disconnect", None, c_void_p)
context_unref = _bind(_quick, "context_unref", None, c_void_p)

stream_new = _bind(_quick, "stream_new", c_void_p, c_void_p, c_char_p, c_void_p, c_void_p)
stream_on_state = _bind(_quick, "stream_set_state_callback", None, c_void_p, OnState, c_void_p)
stream_on_write = _bind(_quick, "stream_set_write_callback", None, c_void_p, OnData, c_void_p)
stream_on_read = _bind(_quick, "stream_set_read_callback", None, c_void_p, OnData, c_void_p)
stream_connect_playback = _bind(
    _quick, "stream_connect_playback", c_int, c_void_p, c_char_p, c_void_p, c_int, c_void_p, c_void_p
)
stream_connect_record = _bind(_quick, "stream_connect_record", c_int, c_void_p, c_char_p, c_void_p, c_int)
stream_get_state = _bind(_quick, "stream_get_state", c_int, c_void_p)
stream_write = _bind(_quick, "stream_write", c_int, c_void_p, c_char_p, c_size_t, c_void_p, c_int64, c_int)
stream_peek = _bind(_quick, "stream_peek", c_int, c_void_p, c_void_p, c_void_p)
stream_drop = _bind(_quick, "stream_drop", c_int, c_void_p)
stream_unref = _bind(_quick, "stream_unref", None, c_void_p)
