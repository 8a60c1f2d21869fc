import numpy as np
import pytest

from saywell.app.ports.audio import HEARING_RATE, Transcript
from saywell.audio.hearing.judges.tone import closing_tone
from saywell.audio.hearing.judges.words import WordsJudge
from saywell.audio.hearing.segmenter import wait_for


def hum(hertz, semitones=0, decibels=0, seconds=2):
    """A voice that moves and fades by this much over its last half second."""
    closing = np.clip(2 * (np.arange(int(seconds * HEARING_RATE)) / HEARING_RATE - seconds) + 1, 0, 1)
    phase = 2 * np.pi * np.cumsum(hertz * 2 ** (semitones * closing / 12)) / HEARING_RATE
    voice = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 6))
    return (0.1 * voice * 10 ** (-decibels * closing / 20)).astype(np.float32)


@pytest.mark.parametrize("hertz", [100, 220])
@pytest.mark.parametrize("semitones", [-5, 0, 5])
def test_a_fall_or_a_rise_is_measured_in_a_low_voice_and_a_high_one(hertz, semitones):
    assert closing_tone(hum(hertz, semitones)).semitones_moved == pytest.approx(abs(semitones), abs=0.8)


def test_the_same_words_are_finished_when_the_voice_falls_and_fades_and_not_when_it_breaks_off():
    words = Transcript("Book a table.", ending=0.9)
    assert wait_for(WordsJudge().doubt(hum(120, -5, 20), words)) < 0.25
    assert wait_for(WordsJudge().doubt(hum(120), words)) > 1.1


def test_a_single_word_is_judged_by_its_text_alone():
    assert wait_for(WordsJudge().doubt(hum(120, seconds=0.3), Transcript("Stop.", ending=0.9))) < 0.25
