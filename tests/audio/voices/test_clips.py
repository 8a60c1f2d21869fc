import numpy as np
import pytest

from saywell.app.ports.audio import AudioError
from saywell.audio.voices.clips import PEAK, Leveller

RATE = 16_000


def tones(*levels):
    """A tenth of a second at each level."""
    wave = np.sin(np.arange(RATE // 10) * 2 * np.pi / 40)
    return np.concatenate([level * wave for level in levels]).astype(np.float32)


def levelled(*pieces):
    leveller = Leveller(RATE, peak=0.4)
    return np.concatenate([leveller.feed(piece, last=piece is pieces[-1]) for piece in pieces])


@pytest.mark.parametrize("seed", range(20))
def test_the_sound_is_the_same_wherever_it_is_divided(seed):
    draw = np.random.default_rng(seed)
    sound = tones(*draw.choice([0, 0.0001, 0.1, 0.4, 0.9], 8), 0.2, *draw.choice([0, 0.6], 2))
    pieces = np.split(sound, np.sort(draw.integers(len(sound), size=draw.integers(1, 200))))
    np.testing.assert_allclose(levelled(*pieces), levelled(sound), atol=1e-6)


def test_silence_goes_from_the_ends_and_stays_inside():
    sound = levelled(tones(0.0001, 0, 0.2, 0, 0, 0.2, 0, 0))
    assert np.flatnonzero(np.abs(sound) > 0.01)[0] / RATE < 0.006
    assert len(sound) / RATE == pytest.approx(0.005 + 0.4 + 0.06)


def test_a_peak_above_the_expected_turns_the_sentence_down_and_is_not_clipped():
    sound = levelled(tones(0, 0.2, 0.8, 0.2))[80:]
    assert np.abs(sound).max() <= PEAK + 1e-6
    assert np.abs(sound[:1500]).max() == pytest.approx(0.4)
    np.testing.assert_allclose(sound[1600:4700], tones(0.8, 0.2)[:3100], atol=1e-5)


def test_a_sentence_with_no_sound_is_an_error():
    with pytest.raises(AudioError, match="made no sound"):
        levelled(tones(0), tones(0.0001))
