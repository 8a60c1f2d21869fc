"""Keeps the latest survey of the sound server, by its events, on a thread that nothing waits for."""

import ctypes.util
import logging
import threading
import time
from collections.abc import Callable

from saywell.app.ports.devices import DeviceList
from saywell.audio.devices.pulse.device_list import CLIENT_NAME, read

# pulsectl asks for "libpulse" where "pulse" is meant, and Python would run the C compiler in search of it.
_find_library = ctypes.util.find_library
ctypes.util.find_library = lambda name: _find_library("pulse" if name == "libpulse" else name)
try:
    import pulsectl
finally:
    ctypes.util.find_library = _find_library

log = logging.getLogger(__name__)

# A working server answers in milliseconds, and one that is being started within this.
PATIENCE = 3.0
# Events come in bursts, between which the server's state is half changed.
_BURST = 0.02
# pulsectl cannot safely be woken from another thread, so its wait ends this often. It is also how soon a
# server that has come back is found.
_NAP = 0.5
# Where there has never been a server, one is unlikely to come.
_LONG_NAP = 3.0


class Watch:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._survey: DeviceList | None = None
        self._has_server = False
        self._is_stale = False
        self._looked = threading.Event()
        self._closed = threading.Event()
        threading.Thread(target=self._run, name="sound server", daemon=True).start()

    @property
    def has_server(self) -> bool:
        """It stays so while the server is down: going round it would take the sound card from it."""
        if not self._looked.wait(PATIENCE):
            self._has_server = True  # only a server can keep us waiting
            self._looked.set()
        return self._has_server

    @property
    def survey(self) -> DeviceList | None:
        """None while the server is dead or frozen."""
        return self._survey

    def doubt(self) -> None:
        """The server seems frozen. There is no survey until it answers again."""
        self._survey = None

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with pulsectl.Pulse(CLIENT_NAME, connect=False) as server:
                    server.connect(autospawn=False)
                    self._follow(server)
            except Exception as error:  # pulsectl's errors have no base in common, and one is private
                if self._survey or not self._looked.is_set():
                    log.info("No sound server answers (%s)", type(error).__name__)
                self._publish(None)
            self._closed.wait(_NAP if self._has_server else _LONG_NAP)

    def _follow(self, server: pulsectl.Pulse) -> None:
        self._has_server = True
        server.event_callback_set(self._note_event)
        server.event_mask_set("server", "card", "sink", "source", "source_output")
        self._is_stale = True
        while not self._closed.is_set():
            if self._is_stale or self._survey is None:
                self._is_stale = False
                survey = read(
                    server.server_info(),
                    server.sink_list(),
                    server.source_list(),
                    server.source_output_list(),
                )
                self._publish(survey)
            else:
                server.event_listen(_NAP)
            if self._is_stale:
                time.sleep(_BURST)

    def _note_event(self, _: object) -> None:
        self._is_stale = True
        raise pulsectl.PulseLoopStop

    def _publish(self, survey: DeviceList | None) -> None:
        before, self._survey = self._survey, survey
        self._looked.set()
        if survey != before:
            self._changed()
