"""Takes the assistant's own voice out of what the microphone hears."""

from collections import deque

import numpy as np
import soxr
from pywebrtc_audio import EchoCanceller

from saywell.app.ports.audio import HEARING_RATE, Clip, Samples
from saywell.audio.hearing.echo.likeness import VoiceLikeness
from saywell.audio.hearing.echo.loudness import EchoLevel, HeadphoneDetector
from saywell.audio.hearing.echo.room_model import RoomModel

_BLOCK = HEARING_RATE // 100  # the canceller works in steps of 10 ms
# The longest that a speaker's sound takes to reach the microphone and die away, Bluetooth included.
_ECHO_BLOCKS = 70
_AUDIBLE = 1e-6  # mean square: 60 dB below full scale
# Once the user is heard above what the room's model leaves, the canceller is set aside for this long.
_USER_BLOCKS = 25
_FRAME_BLOCKS = 3  # in a frame of the speech detector
# Where there is no echo, or it has moved, subtracting adds a copy of the voice. This much more shows that.
_ADDED = 4.0
# A correlation. The first echo comes before the room rings, and is a far closer copy than any person's onset.
_FIRST_ECHO = 0.8
# What was played must reach the canceller before its echo does. A backlog that has not been needed for
# this many blocks only delays it, and comes of the speaker's head start or of two clocks drifting apart.
_BACKLOG_BLOCKS = 50
_SPARE_BACKLOG = 2 * _BLOCK


def resampler(rate: int) -> soxr.ResampleStream:
    # The better qualities hold sound back for tens of milliseconds, and no model hears the difference.
    return soxr.ResampleStream(rate, HEARING_RATE, 1, quality="LQ")


class EchoFilter:
    """The canceller harms the user's words, so it is used only while there can be an echo."""

    def __init__(self) -> None:
        self._canceller = EchoCanceller(HEARING_RATE)
        self._resamplers: dict[int, soxr.ResampleStream] = {}
        self._played: Samples = np.zeros(0, np.float32)
        self._heard: Samples = np.zeros(0, np.float32)
        self._backlogs: deque[int] = deque(maxlen=_BACKLOG_BLOCKS)
        self._since_sound = _ECHO_BLOCKS
        self._headphones = HeadphoneDetector()
        self._room = RoomModel(_BLOCK)
        self._echo_level, self._residual_level = EchoLevel(_ECHO_BLOCKS), EchoLevel(_ECHO_BLOCKS)
        self._since_user = _USER_BLOCKS
        self.likeness = VoiceLikeness()
        self._raw_likeness = VoiceLikeness()
        self._may_echo = False

    @property
    def voice_audible(self) -> bool:
        return self._since_sound < _ECHO_BLOCKS

    @property
    def louder_than_echo(self) -> bool:
        return not self.voice_audible or self.on_headphones or self._echo_level.exceeded

    @property
    def louder_than_residual(self) -> bool:
        """Than what the room's model leaves of the echo. That shows the user sooner, and errs more."""
        return self._since_user <= _FRAME_BLOCKS

    @property
    def on_headphones(self) -> bool:
        return self._headphones.proven

    def playing(self, speech: Clip) -> None:
        """Take every block that goes to the speaker, silent ones too, so that the two stay in step."""
        if speech.rate not in self._resamplers:
            self._resamplers = {speech.rate: resampler(speech.rate)}
        samples = self._resamplers[speech.rate].resample_chunk(speech.samples)
        self._played = np.concatenate([self._played, samples])
        self.likeness.playing(samples)
        if not self._may_echo:
            self._raw_likeness.playing(samples)

    def clean(self, heard: Samples, *, ducked: bool = False) -> Samples:
        """That a `ducked` voice is not heard proves nothing about its echo."""
        samples = np.concatenate([self._heard, heard])
        whole = len(samples) - len(samples) % _BLOCK
        samples, self._heard = samples[:whole], samples[whole:]
        for block in samples.reshape(-1, _BLOCK):
            played = self._next_played()
            self._since_sound = 0 if _energy(played) > _AUDIBLE * _BLOCK else self._since_sound + 1
            sounds = not (self._since_sound or ducked)
            self._headphones.add(_energy(block), voice_audible=self.voice_audible, voice_sounds=sounds)
            if self.voice_audible and not self._headphones.proven:
                block[:] = self._cancel(block, played)
        return samples

    def _cancel(self, heard: Samples, played: Samples) -> Samples:
        muted, subtracted = self._canceller.process(heard, played), self._room.subtract(heard, played)
        if _energy(subtracted) > _ADDED * _energy(heard):
            subtracted = heard.copy()
        self._echo_level.add(_energy(heard), _energy(played))
        self._residual_level.add(_energy(subtracted), _energy(played))
        self._since_user = 0 if self._residual_level.exceeded else self._since_user + 1
        return muted if self._since_user >= _USER_BLOCKS and self._room_may_echo(heard) else subtracted

    def _room_may_echo(self, heard: Samples) -> bool:
        """Until loudness can tell the user from the echo, only a room that has echoed is muted."""
        if not self._may_echo:
            self._raw_likeness.hearing(heard)
            self._may_echo = self._echo_level.is_learned or self._raw_likeness.correlation() > _FIRST_ECHO
        return self._may_echo

    def _next_played(self) -> Samples:
        played = np.zeros(_BLOCK, np.float32)
        if len(self._played) >= _BLOCK:
            played, self._played = self._played[:_BLOCK], self._played[_BLOCK:]
        self._backlogs.append(len(self._played))
        spare = min(self._backlogs) - _SPARE_BACKLOG
        if spare > _BLOCK and not self.voice_audible and not self._played[:spare].any():
            self._played = self._played[spare:]
            self._backlogs.clear()
            self._backlogs.append(len(self._played))
        return played


def _energy(block: Samples) -> float:
    return float(np.dot(block, block))
