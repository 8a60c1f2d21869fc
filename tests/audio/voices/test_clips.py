import numpy as np
import pytest

from saywell.app.ports.audio import AudioError
from saywell.audio.voices.clips import finished_clip

RATE = 22_050


def noise(seconds, level):
    return np.random.default_rng(1).uniform(-level, level, round(seconds * RATE)).astype(np.float32)


def test_hiss_is_trimmed_and_soft_consonants_are_kept():
    hiss, consonant, vowel = noise(0.5, 0.001), noise(0.1, 0.01), noise(0.3, 0.5)
    clip = finished_clip(np.concatenate([hiss, consonant, vowel, consonant, hiss]), RATE)
    assert 0.5 < clip.seconds < 0.6


def test_a_faint_clip_is_not_made_into_loud_noise():
    assert np.abs(finished_clip(noise(0.5, 0.001), RATE).samples).max() < 0.01


@pytest.mark.parametrize("length", [0, 1000])
def test_silence_is_an_error(length):
    with pytest.raises(AudioError, match="no sound"):
        finished_clip(np.zeros(length, np.float32), RATE)
