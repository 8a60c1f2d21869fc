"""What every voice does before and after synthesis, so that one can stand in for another."""

import re

import numpy as np

from saywell.app.ports.audio import AudioError, Clip, Samples

LONGEST_TEXT = 1000  # a voice's memory grows faster than its text, and speakable sentences are far shorter
PEAK = 0.8  # leaves room for resampling to overshoot
MOST_GAIN = 4.0  # a near-silent clip must not become loud hiss
FRAME_SECONDS = 0.005  # fine enough that trimming is not heard
SILENCE = 0.01  # 40 dB under the loudest frame: below an "f" or "h", above a voice's own hiss
LEAD_SECONDS = 0.02  # keeps the start of a soft consonant
TAIL_SECONDS = 0.06  # a last consonant dies away more slowly

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def checked_text(text: str) -> str:
    """Without control characters, which are commands to espeak and are not allowed in SSML."""
    if len(text) > LONGEST_TEXT:
        raise AudioError(f"A voice takes up to {LONGEST_TEXT} characters at once. Split the text first.")
    if not any(character.isalnum() for character in text):
        raise AudioError("That text has nothing to pronounce.")
    return _CONTROL.sub(" ", text)


def finished_clip(samples: Samples, rate: int) -> Clip:
    """At a steady level, with no silence at either end: pauses are the player's to add."""
    frame = round(FRAME_SECONDS * rate)
    frames = np.pad(samples, (0, -len(samples) % frame)).reshape(-1, frame)
    levels = frames.std(axis=1)
    if not levels.any():
        raise AudioError("The voice made no sound for that text. Choose a voice that speaks its language.")
    sounding = np.flatnonzero(levels > SILENCE * levels.max())
    start = max(0, sounding[0] * frame - round(LEAD_SECONDS * rate))
    kept = samples[start : (sounding[-1] + 1) * frame + round(TAIL_SECONDS * rate)]
    # The ends fade over one frame, since a step would click.
    from_start = np.arange(len(kept))
    fade = np.minimum(np.minimum(from_start, from_start[::-1]) / frame, 1)
    gain = min(PEAK / np.abs(kept).max(), MOST_GAIN)
    return Clip((kept * fade * gain).astype(np.float32), rate)
