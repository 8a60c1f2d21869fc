"""A phrase that comes in parts, on a clock that is turned by hand."""

import numpy as np
import pytest

from saywell.app.ports.audio import ClipPart
from saywell.app.settings.schema import FASTEST, SLOWEST
from saywell.audio.playback.feed import PhraseFeed
from saywell.audio.playback.player import Player

RATE = 22_050
LENGTHS = [0.2, 0.2, 0.2, 0.3, 0.45, 0.7, 1, 1, 1, 0.1]


def played(samples, lengths, speed=1.0, pace=0.0, edges=0.0, device_rate=48_000):
    """What the speaker gives from the moment that the voice begins, with the length that was announced."""
    player, out, announced = Player(), [], []
    player.start(device_rate)
    feed = PhraseFeed(player, speed, 0, announced.append, int)
    for index, piece in enumerate(np.split(samples, np.round(np.cumsum(lengths[:-1]) * RATE).astype(int))):
        if waited := round((lengths[index] + edges) * pace * device_rate):
            out.append(player.pull(waited)[1].samples)
        feed.convert(part := ClipPart(piece, RATE, tuple(lengths[index + 1 :]), pace, edges))
        was_silent = player.is_empty
        feed.release(part)
        if was_silent and not player.is_empty:  # the device fills its buffer
            out.append(player.pull(round(0.045 * device_rate))[1].samples)
    return np.concatenate([*out, player.pull(60 * device_rate)[0]]), announced


@pytest.mark.parametrize("device_rate", [RATE, 48_000])
@pytest.mark.parametrize("speed", [SLOWEST, 0.85, 1, 1.3, FASTEST])
def test_parts_sound_the_same_as_the_whole_at_every_speed(speed, device_rate):
    time = np.arange(round(sum(LENGTHS) * RATE)) / RATE
    sweep = (0.5 * np.sin(2 * np.pi * (100 + 300 * time) * time)).astype(np.float32)
    whole, _ = played(sweep, [sum(LENGTHS)], speed, device_rate=device_rate)
    parts, [announced] = played(sweep, LENGTHS, speed, device_rate=device_rate)
    np.testing.assert_allclose(parts, whole, atol=1e-4)
    assert announced == pytest.approx(len(whole) / device_rate, abs=0.3)


@pytest.mark.parametrize("speed", [SLOWEST, 1, FASTEST])
@pytest.mark.parametrize("pace", [0.05, 0.3, 0.7, 1, 3])
@pytest.mark.parametrize("edges", [0, 0.28])
@pytest.mark.parametrize("first", [0.05, 0.14, 0.2], ids="{} s after its silence is trimmed".format)
def test_a_slow_voice_starts_late_and_never_breaks_off(first, edges, pace, speed):
    lengths = [first, *LENGTHS]
    out, _ = played(np.full(round(sum(lengths) * RATE), 0.5, np.float32), lengths, speed, pace, edges)
    assert np.trim_zeros(out).all()


def test_a_quick_voice_starts_with_its_first_part():
    out, _ = played(np.full(round(sum(LENGTHS) * RATE), 0.5, np.float32), LENGTHS, pace=0.25)
    assert np.flatnonzero(out)[0] / 48_000 == pytest.approx(0.25 * LENGTHS[0])
