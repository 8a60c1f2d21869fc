"""The one player: clips run into each other without a gap, and can be ducked or dropped at once."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np
import soxr

from saywell.app.ports.audio import Clip, Samples
from saywell.audio.ducking import Ducking

# Speech that stops dead clicks. This is about 10 ms, too short to be heard as a fade.
_FADE_SAMPLES = 400
_NOTHING: Samples = np.zeros(0, np.float32)

OnReached = Callable[[], object]
"""Called on the device's thread as the player reaches it, so it must return at once."""


class Player:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._queue: deque[Samples | OnReached] = deque()
        self._cue = _NOTHING
        self._rate = 48_000
        self._gain = 1.0
        self.volume = 1.0  # 0 to 1, in steps that sound even
        self.ducking = Ducking.NONE
        self.last_pull = -math.inf  # on the monotonic clock

    def start(self, rate: int) -> None:
        """A stream has opened. What is left from the last one plays on."""
        self.last_pull = time.monotonic()
        with self._lock:
            before, self._rate = self._rate, rate
            if before != rate:
                parts = (
                    _resample(Clip(p, before), rate) if isinstance(p, np.ndarray) else p for p in self._queue
                )
                self._queue, self._cue = deque(parts), _NOTHING

    @property
    def rate(self) -> int:
        return self._rate

    @property
    def is_empty(self) -> bool:
        return not self._queue

    def add(self, clip: Clip, began: OnReached | None = None, ended: OnReached | None = None) -> None:
        samples = _resample(clip, rate := self._rate)
        with self._lock:
            items = (began, _resample(Clip(samples, rate), self._rate), ended)
            self._queue.extend(item for item in items if item is not None)

    def cue(self, clip: Clip) -> None:
        """A short sound over whatever plays, which no Stop or barge-in touches."""
        self._cue = _resample(clip, self._rate)

    def clear(self) -> None:
        with self._lock:
            head = self._queue[0] if self._queue else None
            self._queue.clear()
            if isinstance(head, np.ndarray):
                tail = head[:_FADE_SAMPLES]
                self._queue.append(tail * np.linspace(1, 0, len(tail), dtype=np.float32))

    def pull(self, frames: int) -> tuple[Samples, Clip]:
        """Up to this many samples for the speaker, and exactly this many of the speech in them.

        The second is for the echo canceller. A cue would set that to work on the user's first word.
        """
        self.last_pull = time.monotonic()
        loudness, ducking = self.volume**2, self.ducking
        before, self._gain = self._gain, loudness * ducking.value
        until_paused = _FADE_SAMPLES if before else 0
        with self._lock:
            taken = self._take(min(frames, until_paused) if ducking is Ducking.PAUSED else frames)
            cue, self._cue = self._cue[:frames], self._cue[frames:]
        speech = np.zeros(frames, np.float32)
        if len(taken):
            speech[: len(taken)] = taken * np.linspace(before, self._gain, len(taken))
        block = speech[: max(len(taken), len(cue))].copy()
        block[: len(cue)] += cue * loudness
        return block, Clip(speech, self._rate)

    def _take(self, frames: int) -> Samples:
        parts = [_NOTHING]
        while self._queue and frames:
            head = self._queue.popleft()
            if not isinstance(head, np.ndarray):
                head()
                continue
            parts.append(head[:frames])
            if len(head) > frames:
                self._queue.appendleft(head[frames:])
            frames -= len(parts[-1])
        return np.concatenate(parts)


def _resample(clip: Clip, rate: int) -> Samples:
    samples: Samples = clip.samples if clip.rate == rate else soxr.resample(clip.samples, clip.rate, rate)
    return samples
