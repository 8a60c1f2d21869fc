"""The real Kokoro, in a voice of its makers."""

from pathlib import Path

import numpy as np
import pytest

from saywell.audio.inference import AbortableRun
from saywell.audio.voices.kokoro import store
from saywell.audio.voices.kokoro.model import KokoroModel
from saywell.audio.voices.kokoro.phonemes import LONGEST, phonemes_of, pieces
from tests.rig import needs
from tests.rig.sound.recordings import words, words_in

pytestmark = pytest.mark.xdist_group("kokoro")

SENTENCE = "It has not been run, since I have no password for it."


@pytest.fixture(scope="module")
def model():
    voice = Path(needs.kokoro())
    return KokoroModel(store.locate(print), voice, store.ACCENTS["a"])


def test_a_sentence_that_is_made_in_windows_is_understood(model):
    parts = list(model.say(SENTENCE, AbortableRun()))
    assert len(parts) > 4
    assert words_in(np.concatenate([part.samples for part in parts]), parts[0].rate) == words(SENTENCE)


def test_a_short_sentence_is_made_whole_and_so_has_no_edges_to_make_it_seem_slow(model):
    [part] = model.say("Done.", AbortableRun())
    assert part.edges == 0


@pytest.mark.parametrize("name", ["af_bella", "am_fenrir"], ids=["slow to begin", "quick to begin"])
def test_the_first_window_reaches_past_the_voices_own_silence(model, name):
    voice = Path(needs.kokoro()).with_stem(name)
    first = next(KokoroModel(store.locate(print), voice, store.ACCENTS["a"]).say(SENTENCE, AbortableRun()))
    assert 0.2 < first.seconds < 0.35


def test_the_windows_join_with_no_seam(model):
    run = AbortableRun()
    sentence = model.in_windows(model.encode(phonemes_of(SENTENCE, store.ACCENTS["a"]), run))
    first, second, *_ = sentence.windows()
    joined = np.concatenate([sentence.sound(first, run), sentence.sound(second, run)])
    assert np.abs(joined).max() > 0.1
    np.testing.assert_allclose(joined, sentence.sound(range(second.stop), run), atol=1e-3)


@pytest.mark.parametrize(
    ("accent", "expected"),
    [("a", "ɡˌO hˈOm, ʧˈIld."), ("b", "ɡˌQ hˈQm, ʧˈIld.")],
    ids=["American", "British"],
)
def test_espeaks_pairs_of_letters_become_kokoros_single_ones(accent, expected):
    assert phonemes_of("Go home, child.", store.ACCENTS[accent]) == expected


@pytest.mark.parametrize("phonemes", ["wˈʌn, tˈu θɹˈi " * 90, "a" * 1000], ids=["clauses", "one word"])
def test_a_long_sentence_is_cut_into_runs_and_loses_nothing(phonemes):
    cut = list(pieces(phonemes))
    assert max(map(len, cut)) <= LONGEST
    assert "".join(cut).replace(" ", "") == phonemes.replace(" ", "")
