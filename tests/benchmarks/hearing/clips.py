"""A folder of labelled recordings, and how a transcript is scored against its labels."""

import json
import re
from dataclasses import dataclass, replace

import numpy as np
import soundfile
import soxr

from saywell.app.ports.audio import HEARING_RATE
from saywell.audio.hearing.vad.detector import FRAME_SECONDS, SpeechDetector, SpeechState, frames
from tests.rig.sound.room import RATE

_NUMBERS = {"8": "eight", "12": "twelve", "16": "sixteen", "20": "twenty", "oz": "ounce"}


@dataclass(frozen=True)
class Clip:
    samples: np.ndarray
    start: float
    end: float
    phrases: tuple[str, ...] = ()
    rate: int = RATE

    def quietest(self, first, last):
        """Between these shares of the speech, as a sample's index."""
        length = self.end - self.start
        low, step = int((self.start + first * length) * self.rate), self.rate // 25
        steps = max(1, int((last - first) * length * self.rate) // step)
        stretch = self.samples[low : low + steps * step].reshape(-1, step)
        return low + int(np.argmin((stretch**2).mean(axis=1))) * step + step // 2

    def middle_pause(self):
        return self.quietest(1 / 3, 2 / 3)

    def with_pause(self):
        """With a second of silence in its middle."""
        samples = np.insert(self.samples, self.middle_pause(), np.zeros(self.rate, np.float32))
        return replace(self, samples=samples, end=self.end + 1)


def load(path, rate=RATE):
    samples, own_rate = soundfile.read(path, dtype="float32")
    return np.asarray(soxr.resample(samples, own_rate, rate) * 0.5 / np.abs(samples).max(), np.float32)


def with_its_times(samples):
    """For sound at HEARING_RATE that has no labelled times."""
    detector = SpeechDetector()
    speech = np.flatnonzero([detector.speech_in(frame) is not SpeechState.NONE for frame in frames(samples)])
    return Clip(samples, speech[0] * FRAME_SECONDS, speech[-1] * FRAME_SECONDS, rate=HEARING_RATE)


def labels(folder):
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8-sig").splitlines()]


def clips(folder, count=None, rate=RATE):
    return [
        Clip(
            load(folder / row["file"], rate),
            row["speech_start"],
            row["speech_end"],
            tuple(row["phrases"]),
            rate,
        )
        for row in labels(folder)[:count]
    ]


def held_out(data, count=None, rate=RATE):
    """Every second command. The turn judge and its wait were fitted on the others."""
    return clips(data / "commands", count and 2 * count, rate)[1::2]


def squeeze(text):
    return "".join(_NUMBERS.get(word, word) for word in re.findall(r"[a-z]+|\d+", text.lower()))


def phrases_heard(phrase_lists, transcripts):
    pairs = zip(phrase_lists, transcripts, strict=True)
    found = [squeeze(phrase) in squeeze(text) for phrases, text in pairs for phrase in phrases]
    return round(sum(found) / len(found), 3)


def spread(seconds):
    """In milliseconds."""
    if not len(seconds):
        return None
    figures = {"p50": np.median(seconds), "p95": np.percentile(seconds, 95), "mean": np.mean(seconds)}
    return {name: round(1000 * float(figure)) for name, figure in figures.items()}
