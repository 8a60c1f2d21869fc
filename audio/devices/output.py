"""The speaker's side of the link. For the link's thread."""

import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from saywell.app.ports.audio import AudioBackend, AudioError, Clip, Samples
from saywell.app.ports.devices import Device
from saywell.app.ports.sound import DeviceListener
from saywell.audio.devices.selection import is_lost, pick_speaker, stand_in
from saywell.audio.devices.watchdog import StreamWatchdog
from saywell.audio.playback.player import Player

# After a speaker is lost, the next one stays silent for this long, while the app pauses the speech.
_HUSH = 0.5
_NOTHING: Samples = np.zeros(0, np.float32)


class SpeakerOutput:
    def __init__(
        self,
        system: AudioBackend,
        player: Player,
        listener: DeviceListener,
        playing: Callable[[Clip], None],
        moved: Callable[[], None],
    ) -> None:
        """`playing` is given each block's speech, on the device's thread."""
        self._system = system
        self._player = player
        self._listener = listener
        self._playing = playing
        self._moved = moved
        self.chosen: str | None = None
        self.is_wanted = False
        self._upkeep = StreamWatchdog("speaker")
        self._device: Device | None = None  # it outlasts its stream, which ends before we learn why
        self._has_played = False
        self._hushed_until = 0.0
        self._lead_in = 0  # in frames, since a device wakes only once it is fed
        self._told = ""

    def want(self, wanted: bool) -> None:
        was_wanted, self.is_wanted = self.is_wanted, wanted
        if not wanted:
            self._upkeep.close()
            self._device, self._has_played = None, False
        elif not was_wanted:
            self.tend(changed=True)

    def open(self) -> None:
        """Something is to be played now, so this raises the AudioError that says why it cannot be."""
        self.is_wanted = True
        self._upkeep.close_if_dead()
        if not self._upkeep.stream:
            self._follow()

    def tend(self, *, changed: bool = False) -> None:
        self._upkeep.close_if_dead()
        if self.is_wanted and (changed or self._upkeep.is_due):
            with suppress(AudioError):  # it is reported if something is to be played
                self._follow()
        elif changed and self._told:
            with suppress(AudioError):
                self._tell(pick_speaker(self._system.survey().speakers, self.chosen))

    def drop(self) -> None:
        self._upkeep.close()

    def _follow(self) -> None:
        before, self._device = self._device, None  # so a sound server that has died loses no speaker
        try:
            speakers = self._system.survey().speakers
            if before and is_lost(before, speakers):
                self._upkeep.close()
                self._hushed_until = time.monotonic() + _HUSH
                self._listener.speaker_lost()
            self._device = pick_speaker(speakers, self.chosen)
            if not (self._upkeep.stream and before and before.place == self._device.place):
                self._open(self._device)
        except AudioError:
            self._upkeep.failed()
            raise
        self._tell(self._device)

    def _open(self, device: Device) -> None:
        self._upkeep.close()
        stream = self._system.open_speaker(self._pull, device.name)
        self._lead_in = int(device.waking * stream.rate)
        self._player.start(stream.rate)
        self._upkeep.opened(stream)
        if self._has_played:
            self._moved()
        self._has_played = True

    def _tell(self, device: Device) -> None:
        if (message := stand_in("speaker", device, self.chosen)) != self._told:
            self._told = message
            self._listener.speaker_trouble(message)

    def _pull(self, frames: int) -> Samples:
        if not (stream := self._upkeep.stream):
            return _NOTHING  # the player does not know the rate yet
        self._upkeep.ran()
        if self._lead_in > 0 or time.monotonic() < self._hushed_until:
            self._lead_in -= frames
            block, speech = _NOTHING, Clip(np.zeros(frames, np.float32), stream.rate)
        else:
            block, speech = self._player.pull(frames)
        self._playing(speech)
        return block
