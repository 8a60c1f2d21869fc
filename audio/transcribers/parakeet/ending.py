"""Tells from the encoder's last steps whether a sentence is over.

They hold both its words and its melody, of which the transcript's punctuation shows little.
"""

import math

import numpy as np

from saywell.audio.inference import Floats
from saywell.resources import read_text

WEIGHTS_FILE = "parakeet_ending.txt"

_LAST_STEPS = 4  # the silence that follows the speech, and its last sound
_WEIGHTS = np.loadtxt(read_text(WEIGHTS_FILE).splitlines(), np.float32)


def closing_features(sound: Floats) -> Floats:
    """With a constant, for the regression's intercept."""
    return np.append(sound[-_LAST_STEPS:].mean(axis=0), np.float32(1))


def chance_of_ending(sound: Floats) -> float:
    log_odds = float(closing_features(sound) @ _WEIGHTS)
    return (1 + math.tanh(log_odds / 2)) / 2  # a sigmoid that cannot overflow
