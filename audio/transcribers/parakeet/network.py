"""Runs the graphs that graphs.py has written."""

import math
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from saywell.app.ports.audio import HEARING_RATE, Samples
from saywell.audio import inference
from saywell.audio.inference import Floats

BANDS = 128
MOST_STEPS = 400  # of 80 ms each
STATE = 4 * 640  # the hidden state and the cell of two LSTM layers
BLANK = 8192  # the last token; the logits of the durations follow it

# From the checkpoint's processor_config.json.
_FFT_SIZE, _WINDOW, _HOP, _PREEMPHASIS = 512, 400, 160, np.float32(0.97)
_FRAMES_A_STEP = 8
_BLOCK = 24 * _FRAMES_A_STEP  # subsampling all at once would take 7 MB for each second of sound
# Where the sound breaks off, it guesses how the sentence goes on. Silence after it says that it does not.
_SILENCE_AFTER = HEARING_RATE // 4
_MOST_THREADS = 8  # beyond these, it waits for the memory


def mel_filters() -> Floats:
    """Slaney's, a column for each band. faster-whisper has them too, but its import takes 30 MB."""
    knee, step = 15, 6.4 ** (1 / 27)  # the scale is linear up to 1,000 Hz, which is 15 mels
    mels = np.linspace(0, knee + math.log(HEARING_RATE / 2 / 1000, step), BANDS + 2)
    edges = 1000 * np.where(mels < knee, mels / knee, step ** (mels - knee))
    hertz = np.fft.rfftfreq(_FFT_SIZE, 1 / HEARING_RATE)
    triangles = (np.interp(hertz, each, [0, 2 / np.ptp(each), 0]) for each in sliding_window_view(edges, 3))
    return np.column_stack([*triangles]).astype(np.float32)


class ParakeetNetwork:
    def __init__(self, folder: Path) -> None:
        self._subsampler, self._encoder = (
            inference.session(folder / f"{name}.onnx", _MOST_THREADS, keeps_buffers=True)
            for name in ("subsampler", "encoder")
        )
        self._decoder = inference.session(folder / "decoder.onnx", 1)  # a step is over before a thread wakes
        self._filters = mel_filters()
        self._window = np.pad(np.hanning(_WINDOW), (_FFT_SIZE - _WINDOW) // 2).astype(np.float32)

    def encode(self, samples: Samples, run: inference.AbortableRun) -> Floats:
        """A row for each step."""
        features, rows = self._features(np.pad(samples, (0, _SILENCE_AFTER))), []
        for start in range(0, len(features), _BLOCK):
            before = min(start, _FRAMES_A_STEP)  # a step also sees the one before it
            block = features[start - before : start + _BLOCK]
            rows.append(self._subsampler.run(None, {"features": block}, run.options)[0][bool(before) :])
        sound: Floats = self._encoder.run(None, {"rows": np.concatenate(rows)[None]}, run.options)[0]
        return sound

    def decode(
        self, sound: Floats, tokens: list[int], states: list[Floats], run: inference.AbortableRun
    ) -> tuple[Floats, Floats]:
        """At one step of sound. Takes each guess's last token and the state before it."""
        inputs = {"sound": sound[None], "tokens": np.array(tokens, np.int64), "states": np.array(states)}
        logits, next_states = self._decoder.run(None, inputs, run.options)
        return logits, next_states

    def _features(self, samples: Samples) -> Floats:
        emphasized = np.append(samples[0], samples[1:] - _PREEMPHASIS * samples[:-1])
        frames = sliding_window_view(np.pad(emphasized, _FFT_SIZE // 2), _FFT_SIZE)[::_HOP]
        power = np.abs(np.fft.rfft(frames[: len(samples) // _HOP] * self._window)) ** 2
        bands = np.log(power @ self._filters + 2**-24)
        return np.asarray((bands - bands.mean(axis=0)) / (bands.std(axis=0, ddof=1) + 1e-5), np.float32)
