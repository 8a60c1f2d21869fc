"""Mixes a stream's channels down to mono."""

import math

import numpy as np

from saywell.app.ports.audio import Samples

# Several seconds at any rate, so that one click between two microphones does not turn a channel over.
_MEMORY_SAMPLES = 200_000
_OPPOSED = -0.5  # correlation


class Downmix:
    """The mean of one stream's channels, after turning over any that would cancel the others.

    A miswired cable, or the microphone pair of some laptops, delivers one channel upside down.
    """

    def __init__(self) -> None:
        self._signs = np.ones(0, np.float32)
        self._covariance = np.zeros(())

    def mono(self, block: Samples) -> Samples:
        """`block` has a column for each channel."""
        if len(self._signs) != block.shape[1]:
            self._signs, self._covariance = np.ones(block.shape[1], np.float32), np.zeros(())
        centred = block - block.mean(axis=0, dtype=np.float64)
        self._covariance = self._covariance * math.exp(-len(block) / _MEMORY_SAMPLES) + centred.T @ centred
        for channel in range(1, len(self._signs)):
            if self._opposes_those_before(channel):
                self._signs[channel] *= -1
        return (block @ self._signs / len(self._signs)).astype(np.float32)

    def _opposes_those_before(self, channel: int) -> bool:
        signs, covariance = self._signs[:channel], self._covariance
        shared = signs @ covariance[:channel, channel] * self._signs[channel]
        energies = signs @ covariance[:channel, :channel] @ signs * covariance[channel, channel]
        return bool(shared < _OPPOSED * math.sqrt(abs(energies)))
