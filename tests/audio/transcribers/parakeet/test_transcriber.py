"""The real Parakeet."""

import random
import string

import numpy as np
import pytest

from saywell.app.ports.audio import HEARING_RATE, CancelToken
from saywell.app.words.hints import Hints
from saywell.audio.hearing.files import read_audio
from tests.rig.sound.recordings import AMIABLE, YOUNG_MAN, parakeet, reading, synthesized, words

pytestmark = pytest.mark.xdist_group("parakeet")


def made_up_names(count):
    rng = random.Random(0)
    return ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 12))) for _ in range(count)]


def test_a_hinted_name_is_heard_among_thousands_and_only_while_it_is_hinted():
    sound, hints = synthesized("Why does pytest fail on start?"), Hints(["pytest", *made_up_names(20_000)])
    hinted, plain = parakeet().transcribe(sound, hints=hints), parakeet().transcribe(sound)
    assert "pytest" in words(hinted.text)
    assert "pytest" not in words(plain.text)
    assert (hinted.unhinted.text, plain.unhinted) == (plain.text, None)


def test_a_term_that_only_begins_like_what_was_said_changes_nothing():
    sound = read_audio(reading(AMIABLE))
    hints = Hints(["amiableness", "he mighty evening", "made a mirror", "himselves", *made_up_names(20_000)])
    assert parakeet().transcribe(sound, hints=hints).text == parakeet().transcribe(sound).text


def test_words_that_have_gone_stale_are_given_up_and_the_next_are_heard():
    cancelled, samples = CancelToken(), read_audio(reading(AMIABLE))
    cancelled.set()
    assert parakeet().transcribe(samples, cancelled).text == ""
    assert "amiable" in parakeet().transcribe(samples).text


@pytest.mark.parametrize("length", [1, 200, HEARING_RATE // 10])
def test_a_click_is_no_words(length):
    assert parakeet().transcribe(np.full(length, 0.5, np.float32)).text == ""


def test_quiet_and_loud_speech_are_heard_alike():
    sound = read_audio(reading(YOUNG_MAN))
    assert all("young man" in parakeet().transcribe(np.clip(sound * gain, -1, 1)).text for gain in (0.05, 8))
