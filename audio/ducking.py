"""How far the voice gives way to a sound that may be the user, before that is known to be an utterance."""

from enum import Enum


class Ducking(Enum):
    """Each value is the voice's gain."""

    NONE = 1.0
    LOWERED = 0.1  # the voice is still there, and its echo is too faint to hide the user's words
    PAUSED = 0.0  # it goes on from the same sample, so a false alarm loses no word
