"""Takes the assistant's own voice out of what the microphone hears."""

import numpy as np
from pywebrtc_audio import EchoCanceller

from saywell.audio.ports import HEARING_RATE, Samples

BLOCK = HEARING_RATE // 100  # the canceller works in steps of 10 ms

# The longest that a speaker's sound takes to reach the microphone and die away, Bluetooth included.
_ECHO_BLOCKS = 70
_AUDIBLE = 1e-6  # mean square: 60 dB below full scale


class EchoFilter:
    """The canceller harms the user's words, so it is heeded only while there can be an echo."""

    def __init__(self) -> None:
        self._canceller = EchoCanceller(HEARING_RATE)
        self._since_sound = _ECHO_BLOCKS

    @property
    def voice_audible(self) -> bool:
        return self._since_sound < _ECHO_BLOCKS

    def clean(self, heard: Samples, played: Samples) -> Samples:
        """Takes one BLOCK of each."""
        level = float(np.dot(played, played)) / BLOCK
        self._since_sound = 0 if level > _AUDIBLE else self._since_sound + 1
        if not self.voice_audible:
            return heard
        return self._canceller.process(heard, played)
