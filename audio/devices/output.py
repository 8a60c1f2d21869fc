"""Keeps the right speaker open while it is wanted, and feeds it from the player. For the device thread."""

import logging
import time
from collections.abc import Callable

import numpy as np

from saywell.app.ports.audio import AudioBackend, AudioError, Clip, Samples
from saywell.app.ports.devices import Device
from saywell.app.ports.sound import DeviceListener
from saywell.audio.devices.selection import fallback_message, is_lost, pick_speaker
from saywell.audio.devices.watchdog import StreamWatchdog
from saywell.audio.playback.player import Player

log = logging.getLogger(__name__)

# After a speaker is lost, the next one stays silent for this long, while the app pauses the speech.
_SILENCE_AFTER_LOSS = 0.5
_NOTHING: Samples = np.zeros(0, np.float32)


class SpeakerOutput:
    def __init__(
        self,
        backend: AudioBackend,
        player: Player,
        listener: DeviceListener,
        playing: Callable[[Clip], None],
        moved: Callable[[], None],
    ) -> None:
        """`playing` gets each block's speech, on the stream's thread. `moved` tells of a new stream."""
        self._backend = backend
        self._player = player
        self._listener = listener
        self._playing = playing
        self._moved = moved
        self.chosen: str | None = None
        self.is_wanted = False
        self.watchdog = StreamWatchdog("speaker")
        self._device: Device | None = None  # it outlasts its stream, which ends before we learn why
        self._has_played = False
        self._silent_until = 0.0
        self._lead_in = 0  # in frames, since a device wakes only once it is fed
        self._reported = ""

    def set_wanted(self, wanted: bool) -> None:
        was_wanted, self.is_wanted = self.is_wanted, wanted
        if not wanted:
            self.watchdog.close()
            self._device, self._has_played = None, False
        elif not was_wanted:
            self.check(changed=True)

    def open(self) -> None:
        """Something is to be played now, so this raises the AudioError that says why it cannot be."""
        self.is_wanted = True
        self.watchdog.close_if_dead()
        if not self.watchdog.stream:
            self._select_device()

    def check(self, *, changed: bool = False) -> None:
        self.watchdog.close_if_dead()
        try:
            if self.is_wanted and (changed or self.watchdog.is_due):
                self._select_device()
            elif changed and self._reported:
                self._report(pick_speaker(self._backend.devices().speakers, self.chosen))
        except AudioError as error:  # the user is told once something is to be played
            log.debug("No speaker: %s", error)

    def _select_device(self) -> None:
        before, self._device = self._device, None  # so a sound server that has died loses no speaker
        try:
            speakers = self._backend.devices().speakers
            if before and is_lost(before, speakers):
                self.watchdog.close()
                self._silent_until = time.monotonic() + _SILENCE_AFTER_LOSS
                self._listener.speaker_lost()
            self._device = pick_speaker(speakers, self.chosen)
            if not (self.watchdog.stream and before and before.route == self._device.route):
                self._open(self._device)
        except AudioError:
            self.watchdog.failed()
            raise
        self._report(self._device)

    def _open(self, device: Device) -> None:
        self.watchdog.close()
        stream = self._backend.open_speaker(self._pull, device.name)
        self._lead_in = int(device.wake_seconds * stream.rate)
        self._player.start(stream.rate)
        self.watchdog.opened(stream)
        if self._has_played:
            self._moved()
        self._has_played = True

    def _report(self, device: Device) -> None:
        if (message := fallback_message("speaker", device, self.chosen)) != self._reported:
            self._reported = message
            self._listener.speaker_trouble(message)

    def _pull(self, frames: int) -> Samples:
        if not (stream := self.watchdog.stream):
            return _NOTHING  # the player does not know the rate yet
        self.watchdog.ran()
        if self._lead_in > 0 or time.monotonic() < self._silent_until:
            self._lead_in -= frames
            block, speech = _NOTHING, Clip(np.zeros(frames, np.float32), stream.rate)
        else:
            block, speech = self._player.pull(frames)
        self._playing(speech)
        return block
