"""Streams straight to the sound server, each with a connection and a thread of its own.

PortAudio reaches the server only through ALSA, where it cannot name a device, and where it blocks for as
long as the server is frozen. These never block, and are pinned: when their device goes they end, where any
other stream would be moved to the loudspeakers or to their monitor.
"""

import ctypes
import threading
from abc import ABC, abstractmethod
from ctypes import byref

import numpy as np

from saywell.app.ports.audio import PullSamples, PushSamples
from saywell.audio.devices.pulse import libpulse as pa
from saywell.audio.devices.pulse.device_list import CLIENT_NAME
from saywell.audio.hearing.downmix import Downmix

_RATE = 48_000  # the server converts from and to whatever the device offers
_SAMPLE = np.dtype("<f4")
_BLOCK_BYTES = _RATE // 50 * _SAMPLE.itemsize  # 20 ms
# Long enough to outlast a busy moment of Python.
_PLAYBACK_BYTES = _BLOCK_BYTES * 15 // 4  # 75 ms
# An answer waits behind the silence that is queued, and a gap in silence is not heard, so this much less is.
# Any more, and the echo could reach the canceller before its copy of the sound does.
_HELD_BACK_BYTES = _BLOCK_BYTES * 5 // 4  # 25 ms


class PulseStream(ABC):
    rate = _RATE
    _channels = 1

    def __init__(self, device: str) -> None:
        self._device = device.encode()
        self.has_ended = False
        self.was_answered = False
        self.cause = "it did not start in time"
        self._settled = threading.Event()
        self._loop = pa.mainloop_new()
        self._context = self._stream = None
        # libpulse holds no reference to these.
        self._on_context = pa.OnState(self._context_changed)
        self._on_stream = pa.OnState(self._stream_changed)
        self._on_data = pa.OnData(self._transfer)
        self._thread = threading.Thread(target=self._run, name="sound stream", daemon=True)

    def start(self, timeout: float) -> bool:
        """If it did not start, `cause` says why, and it is closed."""
        self._thread.start()
        if self._settled.wait(timeout) and not self.has_ended:
            return True
        self.close()
        return False

    def close(self) -> None:
        if loop := self._loop:
            self.has_ended = True
            pa.mainloop_quit(loop, 0)
            self._thread.join()
            self._loop = None
            pa.mainloop_free(loop)

    @abstractmethod
    def _connect(self) -> int: ...

    @abstractmethod
    def _transfer(self, stream: int, size: int, _: object) -> None: ...

    def _run(self) -> None:
        self._context = pa.context_new(pa.mainloop_get_api(self._loop), CLIENT_NAME.encode())
        pa.context_on_state(self._context, self._on_context, None)
        if pa.context_connect(self._context, None, pa.NO_AUTOSPAWN, None) < 0:
            self._end()
        pa.mainloop_run(self._loop, None)
        pa.context_disconnect(self._context)
        if self._stream:
            pa.stream_unref(self._stream)
        pa.context_unref(self._context)

    def _context_changed(self, context: int, _: object) -> None:
        state = pa.context_get_state(context)
        if state == pa.CONTEXT_READY:
            self.was_answered = True
            spec = pa.SampleSpec(pa.FLOAT32, _RATE, self._channels)
            self._stream = pa.stream_new(context, b"Voice", byref(spec), None)
            pa.stream_on_state(self._stream, self._on_stream, None)
            if self._connect() < 0:
                self._end()
        elif state > pa.CONTEXT_READY:
            self._end()

    def _stream_changed(self, stream: int, _: object) -> None:
        state = pa.stream_get_state(stream)
        if state == pa.STREAM_READY:
            self._settled.set()
        elif state > pa.STREAM_READY:
            self._end()

    def _end(self) -> None:
        if not self.has_ended:
            self.cause = pa.strerror(pa.context_errno(self._context)).decode(errors="replace")
            self.has_ended = True
        self._settled.set()


class PlaybackStream(PulseStream):
    def __init__(self, device: str, pull: PullSamples) -> None:
        super().__init__(device)
        self._pull = pull
        self._is_silent = True

    def _connect(self) -> int:
        pa.stream_on_write(self._stream, self._on_data, None)
        buffer = pa.BufferAttr(pa.SERVERS_CHOICE, _PLAYBACK_BYTES, _BLOCK_BYTES, _BLOCK_BYTES, 0)
        flags = pa.DONT_MOVE | pa.EARLY_REQUESTS
        return int(pa.stream_connect_playback(self._stream, self._device, byref(buffer), flags, None, None))

    def _transfer(self, stream: int, size: int, _: object) -> None:
        """What is left unwritten is part of the next `size`."""
        size -= _HELD_BACK_BYTES if self._is_silent else 0
        if size > 0:
            block = self._pull(size // _SAMPLE.itemsize).astype(_SAMPLE, copy=False).tobytes()
            pa.stream_write(stream, block.ljust(size, b"\0"), size, None, 0, 0)
            self._is_silent = not block


class RecordStream(PulseStream):
    _channels = 2  # in the server's own mix to one, an inverted channel would cancel the other

    def __init__(self, device: str, push: PushSamples) -> None:
        super().__init__(device)
        self._push = push
        self._heard = bytearray()
        self._downmix = Downmix()

    def _connect(self) -> int:
        pa.stream_on_read(self._stream, self._on_data, None)
        buffer = pa.BufferAttr(pa.SERVERS_CHOICE, 0, 0, 0, _BLOCK_BYTES * self._channels)
        flags = pa.DONT_MOVE | pa.ADJUST_LATENCY
        return int(pa.stream_connect_record(self._stream, self._device, byref(buffer), flags))

    def _transfer(self, stream: int, size: int, _: object) -> None:
        data, length = ctypes.c_void_p(), ctypes.c_size_t()
        while pa.stream_peek(stream, byref(data), byref(length)) == 0 and length.value:
            self._heard += ctypes.string_at(data, length.value) if data else bytes(length.value)  # a hole
            pa.stream_drop(stream)
        # The server sends tiny blocks while any other program asks it for a short delay.
        if len(self._heard) >= _BLOCK_BYTES * self._channels:
            heard, self._heard = self._heard, bytearray()
            self._push(self._downmix.mono(np.frombuffer(heard, _SAMPLE).reshape(-1, self._channels)))
