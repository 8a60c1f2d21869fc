"""Knows the voice's own waveform in what the cancellers leave, however early or late it comes.

On a busy machine the sound system drops or delays blocks. The echo's delay then jumps, and all that has
learned a delay lets it through.
"""

import numpy as np

from saywell.app.ports.audio import HEARING_RATE, Samples

_COMPARED = HEARING_RATE * 16 // 100  # long enough that another voice seldom fits by chance
_SEARCHED = 2**15  # two seconds
_ALIKE = 0.35  # a correlation; a person who talks over the voice seldom reaches it
_RINGING = HEARING_RATE * 16 // 100  # the room rings on after the voice, and that is like nothing played


class VoiceLikeness:
    def __init__(self) -> None:
        self._played: Samples = np.zeros(_SEARCHED, np.float32)
        self._heard: Samples = np.zeros(_COMPARED, np.float32)
        self._since_alike = _RINGING

    def playing(self, samples: Samples) -> None:
        self._played = np.concatenate([self._played, samples])[-_SEARCHED:]

    def hearing(self, samples: Samples) -> None:
        self._heard = np.concatenate([self._heard, samples])[-_COMPARED:]
        self._since_alike += len(samples)

    def is_the_voice(self) -> bool:
        """Whether the latest sound is a copy of something that was played."""
        if self.correlation() > _ALIKE:
            self._since_alike = 0
        return self._since_alike < _RINGING

    def correlation(self) -> float:
        # Differences stress the high notes. The low ones of any two voices are much alike.
        return _best_correlation(np.diff(self._played), np.diff(self._heard)) if self._played.any() else 0


def _best_correlation(long: Samples, short: Samples) -> float:
    spectrum = np.fft.rfft(long, _SEARCHED) * np.fft.rfft(short, _SEARCHED).conj()
    energy = np.cumsum(np.square(long, dtype=np.float64))
    energies = (energy[len(short) :: 2] - energy[: -len(short) : 2] + 1e-6) * (np.dot(short, short) + 1e-9)
    # One side of the spectrum gives the envelope, at every second sample. A speaker's phase leaves it alone.
    envelope = np.abs(np.fft.ifft(spectrum[:-1])[: len(energies)])
    return float((envelope / np.sqrt(energies)).max())
