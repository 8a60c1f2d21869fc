"""The microphones and speakers of a PulseAudio or PipeWire server."""

import ctypes.util
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from saywell.app.ports.audio import AudioError, AudioStream, PullSamples, PushSamples
from saywell.app.ports.devices import DeviceList
from saywell.audio.devices.pulse.device_list import CLIENT_NAME, read_devices
from saywell.audio.devices.pulse.streams import PlaybackStream, PulseStream, RecordStream
from saywell.audio.devices.selection import cannot_open

# pulsectl asks for "libpulse" where "pulse" is meant, and Python would run the C compiler in search of it.
_find_library = ctypes.util.find_library
ctypes.util.find_library = lambda name: _find_library("pulse" if name == "libpulse" else name)
try:
    import pulsectl
finally:
    ctypes.util.find_library = _find_library

log = logging.getLogger(__name__)

# A working server answers in milliseconds, and one that is being started within this.
_ANSWER_TIMEOUT = 3.0
# Events come in bursts, between which the server's state is half changed.
_BURST = 0.02
# pulsectl cannot safely be woken from another thread, so its wait ends this often. It is also how soon a
# server that has come back is found.
_RECHECK = 0.5
# Where there has never been a server, one is unlikely to come.
_RECHECK_WITH_NO_SERVER = 3.0

_NO_ANSWER = (
    "The sound server is not answering. Saywell goes on when it is back. To restart it: "
    "systemctl --user restart pipewire-pulse (or pulseaudio). Typing still works."
)


class PulseBackend:
    """Follows the server's events on a thread that nothing waits for. It can be watched only once."""

    def __init__(self) -> None:
        self._devices: DeviceList | None = None  # None while the server is dead or frozen
        self._has_server = self._is_stale = False
        self._first_answer, self._closed = threading.Event(), threading.Event()

    @property
    def has_server(self) -> bool:
        """It stays so while the server is down: going round it would take the sound card from it."""
        if not self._first_answer.wait(_ANSWER_TIMEOUT):
            self._has_server = True  # only a server can keep us waiting
            self._first_answer.set()
        return self._has_server

    @contextmanager
    def watching(self, changed: Callable[[], None]) -> Iterator[None]:
        self._changed = changed
        threading.Thread(target=self._stay_connected, name="sound server", daemon=True).start()
        try:
            yield
        finally:
            self._closed.set()

    def devices(self) -> DeviceList:
        if self.has_server and (devices := self._devices):
            return devices
        raise AudioError(_NO_ANSWER)

    def open_speaker(self, pull: PullSamples, name: str) -> AudioStream:
        return self._start(PlaybackStream(name, pull), "speaker")

    def open_microphone(self, push: PushSamples, name: str) -> AudioStream:
        return self._start(RecordStream(name, push), "microphone")

    def _start(self, stream: PulseStream, kind: str) -> AudioStream:
        if stream.start(_ANSWER_TIMEOUT):
            return stream
        if stream.was_answered:
            raise cannot_open(kind, stream.cause)
        self._devices = None  # so that the next try fails at once, and does not hold up the device thread
        raise AudioError(_NO_ANSWER)

    def _stay_connected(self) -> None:
        while not self._closed.is_set():
            try:
                with pulsectl.Pulse(CLIENT_NAME, connect=False) as server:
                    server.connect(autospawn=False)
                    self._follow_events(server)
            except Exception as error:  # pulsectl's errors have no base in common, and one is private
                if self._devices or not self._first_answer.is_set():
                    log.info("No sound server answers (%s)", type(error).__name__)
                self._publish(None)
            self._closed.wait(_RECHECK if self._has_server else _RECHECK_WITH_NO_SERVER)

    def _follow_events(self, server: pulsectl.Pulse) -> None:
        self._has_server = self._is_stale = True
        server.event_callback_set(self._note_event)
        server.event_mask_set("server", "card", "sink", "source", "source_output")
        while not self._closed.is_set():
            if self._is_stale or self._devices is None:
                self._is_stale = False
                info, sinks = server.server_info(), server.sink_list()
                self._publish(read_devices(info, sinks, server.source_list(), server.source_output_list()))
            else:
                server.event_listen(_RECHECK)
            if self._is_stale:
                time.sleep(_BURST)

    def _note_event(self, _: object) -> None:
        self._is_stale = True
        raise pulsectl.PulseLoopStop

    def _publish(self, devices: DeviceList | None) -> None:
        before, self._devices = self._devices, devices
        self._first_answer.set()
        if devices != before:
            self._changed()
