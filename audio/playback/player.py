"""The one player: clips run into each other without a gap, and can be dropped at once."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np

from saywell.audio.ports import Samples

# Speech that stops dead clicks. This is about 10 ms, too short to be heard as a fade.
_FADE_SAMPLES = 400
_NOTHING: Samples = np.zeros(0, np.float32)

Cue = Callable[[], object]
"""Called on the device's thread as the player reaches it, so it must return at once."""


class Player:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._queue: deque[Samples | Cue] = deque()
        self.last_sound = -math.inf  # on the monotonic clock, like the next
        self.last_pull = -math.inf

    def add(self, *parts: Samples | Cue) -> None:
        with self._lock:
            self._queue.extend(parts)

    def clear(self) -> None:
        with self._lock:
            head = self._queue[0] if self._queue else None
            self._queue.clear()
            if isinstance(head, np.ndarray):
                tail = head[:_FADE_SAMPLES]
                self._queue.append(tail * np.linspace(1, 0, len(tail), dtype=np.float32))

    def pull(self, frames: int) -> Samples:
        parts = []
        with self._lock:
            while self._queue and frames:
                head = self._queue.popleft()
                if not isinstance(head, np.ndarray):
                    head()
                    continue
                parts.append(head[:frames])
                if len(head) > frames:
                    self._queue.appendleft(head[frames:])
                frames -= len(parts[-1])
        self.last_pull = time.monotonic()
        if not parts:
            return _NOTHING
        self.last_sound = self.last_pull
        return np.concatenate(parts)
