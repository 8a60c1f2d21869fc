"""Hands a phrase's parts to the player, at the user's speed, and never so early that it would stutter."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

import numpy as np
import soxr

from saywell.app.ports.audio import Clip, ClipPart, Samples
from saywell.audio.playback.player import OnReached, Player

# The next parts may take this much longer than the last one did.
_MARGIN = 1.5
# As sound begins, the device takes up to this many seconds of it at once, to fill its buffer.
TAKEN_AHEAD = 0.045


class PhraseFeed:
    def __init__(
        self, player: Player, speed: float, pause: float, began: Callable[[float], object], ended: OnReached
    ) -> None:
        """`began` gets about how many seconds the phrase lasts. It and `ended` are called as OnReached is."""
        self._player = player
        self._speed = speed
        self._pause = pause / speed
        self._began: Callable[[float], object] | None = began
        self._ended = ended
        self._rate = player.rate
        self._convert: Callable[[ClipPart], Samples] | None = None
        self._held: Samples = np.zeros(0, np.float32)

    def convert(self, part: ClipPart) -> None:
        """It blocks. `release` comes next."""
        self._convert = self._convert or _converter(part.rate, self._rate, self._speed)
        self._held = np.concatenate([self._held, self._convert(part)])

    def release(self, latest: ClipPart) -> None:
        """On a slow or busy machine the phrase starts late, so that the wait falls between sentences."""
        seconds = len(self._held) / self._rate
        is_sounding = not (self._began or self._player.is_empty)
        if not (is_sounding or _will_keep_up(latest, seconds, self._speed)):
            return
        began = self._began and partial(self._began, seconds + sum(latest.to_come) / self._speed)
        pause, ended = (0, None) if latest.to_come else (int(self._pause * self._rate), self._ended)
        self._player.add(Clip(np.pad(self._held, (0, pause)), self._rate), began, ended)
        self._held, self._began = self._held[:0], None


def _will_keep_up(latest: ClipPart, in_hand: float, speed: float) -> bool:
    """Whether each part to come will be made before the sound ahead of it has been played."""
    made_after = accumulate(map(latest.time_to_make, latest.to_come))
    due_after = accumulate((part / speed for part in latest.to_come), initial=in_hand - TAKEN_AHEAD)
    return all(made * _MARGIN < due for made, due in zip(made_after, due_after, strict=False))


def _converter(rate: int, to_rate: int, speed: float) -> Callable[[ClipPart], Samples]:
    """The tempo and the resampler carry their state from part to part, or the joins would click."""
    resampler, tempo = soxr.ResampleStream(rate, to_rate, 1), None
    if speed != 1:
        from saywell.audio.playback.tempo import Tempo  # FFmpeg is large, and few change the speed

        tempo = Tempo(rate, speed)

    def convert(part: ClipPart) -> Samples:
        last = not part.to_come
        samples = tempo.feed(part.samples, last=last) if tempo else part.samples
        return samples if rate == to_rate else resampler.resample_chunk(samples, last)

    return convert
