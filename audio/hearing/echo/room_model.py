"""Predicts the echo from what was played, and subtracts it: a Kalman filter on each frequency of each delay.

It leaves more echo than WebRTC's canceller does, but it cannot harm the user's words. That one mutes
whatever it is unsure of, which is most of what is said over a loud voice.
"""

import numpy as np

from saywell.app.ports.audio import Samples

_DELAYS = 45  # blocks: the way from the player to the microphone, and the room's response
_FIRST_VARIANCE = 0.03
_DRIFT = 0.01  # of the room's response, in each block
_MEMORY = 0.6  # of the error's power


class RoomModel:
    def __init__(self, block: int) -> None:
        self._block = block
        self._before = np.zeros(block, np.float32)
        self._played = np.zeros((_DELAYS, block + 1), np.complex64)
        self._response = np.zeros_like(self._played)
        self._variance = np.full(self._played.shape, _FIRST_VARIANCE, np.float32)
        self._error_power: np.ndarray = np.zeros(block + 1, np.float32)

    def subtract(self, heard: Samples, played: Samples) -> Samples:
        self._played = np.roll(self._played, 1, axis=0)
        self._played[0], self._before = np.fft.rfft(np.concatenate([self._before, played])), played
        echo = np.fft.irfft((self._response * self._played).sum(axis=0))[self._block :]
        left = heard - echo.astype(np.float32)
        self._learn(np.fft.rfft(np.concatenate([np.zeros_like(left), left])))
        return left

    def _learn(self, error: np.ndarray) -> None:
        """The user's own voice raises the error's power, and so slows the learning while it lasts."""
        self._error_power = _MEMORY * self._error_power + (1 - _MEMORY) * np.abs(error) ** 2
        power = np.abs(self._played) ** 2
        step = self._variance / ((self._variance * power).sum(axis=0) + 2 * self._error_power + 1e-9)
        change = np.fft.irfft(step * self._played.conj() * error)[:, : self._block]  # the rest wraps around
        self._response += np.fft.rfft(change, 2 * self._block)
        strength = np.abs(self._response) ** 2
        self._variance *= 1 - step * power / 2
        self._variance += _DRIFT * (strength + strength.mean(axis=0) - self._variance)
