"""Measures how an utterance's pitch and loudness change at its end."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from saywell.app.ports.audio import HEARING_RATE, Samples

_LOOKED_AT = 5 * HEARING_RATE  # long enough to know the speaker's usual pitch
_WINDOW, _STEP = HEARING_RATE // 25, HEARING_RATE // 100
_PERIODS = np.arange(HEARING_RATE // 400, HEARING_RATE // 64)  # of a human voice, in samples
_FFT_SIZE = 1024  # holds a window and the longest period
_OCTAVE_COST = 0.04  # twice a period fits as well as the period itself, so the shorter is preferred
_VOICED = 0.6  # autocorrelation
_SPEECH_RANGE = 25.0  # decibels below the loudest
_WIDEST_LEAP = 9.0  # semitones from the usual pitch; further is the estimate's error
_LOUD_RANGE = 8.0  # decibels again
_LEAST_VOICED_STEPS = 50  # a word or two has no usual pitch to move from
_LAST_PITCH_STEPS, _LAST_LOUDNESS_STEPS = 8, 30


@dataclass(frozen=True, slots=True)
class ClosingTone:
    """A finished sentence falls or rises, fades and trails off. One that goes on stays level and strong."""

    semitones_moved: float
    decibels_faded: float
    seconds_trailed: float  # from the last loud sound to the last of any


def closing_tone(samples: Samples) -> ClosingTone | None:
    """None for too little voice to tell, as in a single word or a whisper."""
    if len(samples) < _WINDOW:
        return None
    frames = sliding_window_view(samples[-_LOOKED_AT:], _WINDOW)[::_STEP]
    taper = np.hanning(_WINDOW).astype(np.float32)
    fits, taper_fits = (
        _autocorrelation((frames - frames.mean(axis=1, keepdims=True)) * taper),
        _autocorrelation(taper),
    )
    energy = fits[:, 0] + 1e-12
    fits = fits[:, _PERIODS] / energy[:, None] / (taper_fits[_PERIODS] / taper_fits[0])
    best = np.argmax(fits - _OCTAVE_COST * np.log2(_PERIODS), axis=1)

    decibels = 10 * np.log10(energy)
    loudest = np.percentile(decibels, 95)
    is_speech = decibels > loudest - _SPEECH_RANGE
    pitch = -12 * np.log2(_PERIODS[best][is_speech & (fits[np.arange(len(fits)), best] > _VOICED)])
    if len(pitch) < _LEAST_VOICED_STEPS:
        return None
    pitch -= np.percentile(pitch, 50, method="nearest")
    moved = np.median(pitch[np.abs(pitch) < _WIDEST_LEAP][-_LAST_PITCH_STEPS:])
    faded = loudest - decibels[is_speech][-_LAST_LOUDNESS_STEPS:].max()
    trailed = np.flatnonzero(is_speech)[-1] - np.flatnonzero(decibels > loudest - _LOUD_RANGE)[-1]
    return ClosingTone(abs(float(moved)), max(0.0, float(faded)), float(trailed) * _STEP / HEARING_RATE)


def _autocorrelation(frames: Samples) -> Samples:
    return np.fft.irfft(np.abs(np.fft.rfft(frames, _FFT_SIZE)) ** 2).astype(np.float32)
