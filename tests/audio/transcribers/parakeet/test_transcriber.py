"""The real Parakeet."""

import random
import re
import string
import subprocess

import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor

from saywell.app.ports.audio import HEARING_RATE, CancelToken
from saywell.app.words.hints import Hints
from saywell.audio.hearing.files import read_audio
from saywell.audio.hearing.judges.words import WordsJudge
from saywell.audio.hearing.segmenter import wait_for
from saywell.audio.transcribers.parakeet.network import mel_filters
from saywell.audio.transcribers.parakeet.store import TOKENIZER
from saywell.audio.transcribers.parakeet.tokens import TokenTable
from tests.rig import needs
from tests.rig.sound.pieces import pieces_heard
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


def test_the_mel_filters_are_the_standard_ones():
    assert (
        pytest.approx(FeatureExtractor.get_mel_filters(HEARING_RATE, 512, 128), abs=1e-7) == mel_filters().T
    )


def test_quiet_and_loud_speech_are_heard_alike():
    sound = read_audio(reading(YOUNG_MAN))
    assert all("young man" in parakeet().transcribe(np.clip(sound * gain, -1, 1)).text for gain in (0.05, 8))


def test_a_whole_sentence_is_judged_finished_and_its_parts_are_not():
    sound = read_audio(reading(870))
    parts = [sound[: seconds * HEARING_RATE] for seconds in (2, 3, 4)]
    waits = [wait_for(WordsJudge().doubt(each, parakeet().transcribe(each))) for each in (sound, *parts)]
    assert (waits[0] < 0.3, min(waits[1:]) > 1.1) == (True, True)


@pytest.mark.parametrize("said", ["Yes.", "Stop.", "Thank you.", "Send it.", "Which one?"])
def test_a_word_or_two_can_be_a_whole_turn(said):
    [sound] = pieces_heard(synthesized(said, voice="en_GB-cori-high"))
    assert wait_for(WordsJudge().doubt(sound, parakeet().transcribe(sound))) < 0.3


def test_typing_that_got_past_the_gate_is_no_words():
    keys = sorted(needs.file("/usr/share/buckle/wav", "bucklespring-data").glob("1*.wav"))
    bursts = [
        np.concatenate([read_audio(key) for key in keys[start : start + 6]]) for start in range(0, 24, 6)
    ]
    assert [parakeet().transcribe(burst).text for burst in bursts] == [""] * 4


@pytest.fixture
def said_in(tmp_path):
    def say(language, text):
        espeak = needs.program("espeak-ng", "espeak-ng")
        subprocess.run([espeak, "-v", language, "-s", "140", "-w", tmp_path / "a.wav", text], check=True)
        return np.pad(read_audio(tmp_path / "a.wav"), (HEARING_RATE // 2, 0))

    return say


def test_the_language_follows_the_words_and_a_lone_word_stays_in_the_last(said_in):
    german = said_in("de", "Guten Morgen. Ich habe eine Frage, und ich brauche Hilfe.")
    heard = [
        parakeet().transcribe(each) for each in (german, synthesized("Okay."), read_audio(reading(AMIABLE)))
    ]
    assert "ich habe eine frage" in words(heard[0].text)
    assert [each.language for each in heard] == ["de", "de", "en"]


def test_another_script_is_written_unless_the_user_has_named_only_languages_without_it(said_in):
    russian = said_in("ru", "Доброе утро. У меня есть вопрос, и мне нужна помощь.")
    assert "вопрос" in parakeet().transcribe(russian).text
    table = TokenTable(needs.parakeet() / TOKENIZER, ["en", "de"])
    allowed = table.text(np.flatnonzero(np.isfinite(table.penalties)).tolist())
    assert ("ß" in allowed, re.search("[а-яα-ω]", allowed)) == (True, None)
