"""What every voice does before and after synthesis, so that one can stand in for another."""

import re

import numpy as np

from saywell.app.ports.audio import AudioError, ClipPart, Samples

LONGEST_TEXT = 1000  # a voice's memory grows faster than its text, and speakable sentences are far shorter
PEAK = 0.8  # leaves room for resampling to overshoot
SOFT_SENTENCE = 0.8  # of a trial sentence's peak; most of a voice's sentences peak at 0.8 to 1.5 of that
MOST_GAIN = 4.0  # a near-silent clip must not become loud hiss
FRAME_SECONDS = 0.005  # fine enough that trimming is not heard
SILENCE = 0.003  # about 40 dB under the loudest frame: below an "f" or "h", above a voice's own hiss
TAIL_FRAMES = 12  # a last consonant dies away slowly
NO_SOUND = "The voice made no sound for that text. Choose a voice that speaks its language."

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def checked_text(text: str) -> str:
    """Without control characters, which are commands to espeak and are not allowed in SSML."""
    if len(text) > LONGEST_TEXT:
        raise AudioError(f"A voice takes up to {LONGEST_TEXT} characters at once. Split the text first.")
    if not any(character.isalnum() for character in text):
        raise AudioError("That text has nothing to pronounce.")
    return _CONTROL.sub(" ", text)


class Leveller:
    """Brings a sentence to a steady level, with no silence at either end: pauses are the player's to add.

    The result is the same however the sound is divided among the calls of `feed`.
    """

    def __init__(self, rate: int, peak: float) -> None:
        """`peak` is the highest that is expected. From a higher one on, the sentence is turned down."""
        self.rate = rate
        self._frame = round(FRAME_SECONDS * rate)
        self._gain = PEAK / max(peak, PEAK / MOST_GAIN)
        self._silence = SILENCE / self._gain
        self._held: Samples = np.zeros(0, np.float32)
        self._begun = False

    def feed(self, samples: Samples, *, last: bool) -> Samples:
        """What can be played so far. Silence is held back until more sound shows that it is not the end."""
        held = self._held = np.concatenate([self._held, samples])
        frames = held[: len(held) - len(held) % self._frame].reshape(-1, self._frame)
        sounding = np.flatnonzero(frames.std(axis=1) > self._silence)
        if not sounding.size:
            if last:
                raise AudioError(NO_SOUND)
            return held[:0]
        start = 0 if self._begun else max(0, sounding[0] - 1)
        # The last frame that sounds is held too, since the gain must fall ahead of a peak in it.
        end = min(len(frames), sounding[-1] + 1 + TAIL_FRAMES) if last else sounding[-1]
        if start == end:
            return held[:0]
        peaks = np.abs(frames[start : end + 1]).max(axis=1)
        gains = PEAK / np.maximum.accumulate(np.maximum(peaks.astype(float), PEAK / self._gain))
        self._gain = gains[-1]
        # The ends fade over one frame, since a step would click.
        gains = np.append(gains[: end - start], 0 if last else gains[-1])
        gains[0] *= self._begun
        self._held, self._begun = held[end * self._frame :], True
        ramps = np.linspace(gains[:-1], gains[1:], self._frame, axis=1, dtype=np.float32)
        levelled: Samples = (frames[start:end] * ramps).ravel()
        return levelled


def finished_clip(samples: Samples, rate: int) -> ClipPart:
    """For a sentence that comes whole."""
    return ClipPart(Leveller(rate, float(np.abs(samples).max(initial=0))).feed(samples, last=True), rate)
