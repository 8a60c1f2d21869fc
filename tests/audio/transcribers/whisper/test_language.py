"""Which language is transcribed: the rule on made-up chances, and then with the real Whisper."""

import subprocess
import sys

import numpy as np
import pytest

from saywell.app.ports.audio import HEARING_RATE
from saywell.app.system.desktop.language import system_language
from saywell.audio.hearing.files import read_audio
from saywell.audio.transcribers.whisper.language import LanguageTracker
from saywell.audio.transcribers.whisper.store import locate
from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber
from tests.rig import needs
from tests.rig.sound.recordings import YOUNG_MAN, reading, synthesized, words

pytestmark = pytest.mark.xdist_group("whisper")

KNOWN = dict.fromkeys(("en", "de", "zh"), 0.001)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="sets the system's language by a variable")


def after(language, seconds, in_full=None, **chances):
    language.hear(seconds, KNOWN | chances, lambda: KNOWN | (in_full or chances))
    return language.code


def test_a_short_utterance_changes_the_language_on_strong_evidence_alone():
    assert after(LanguageTracker((), KNOWN), 1.2, zh=0.9, en=0.05) == "en"
    assert after(LanguageTracker((), KNOWN), 1.2, de=0.95, en=0.003) == "de"


def test_the_systems_language_needs_little_evidence_until_english_has_been_heard_clearly():
    assert after(LanguageTracker((), KNOWN, system="de"), 1.2, de=0.4, en=0.1) == "de"
    language = LanguageTracker((), KNOWN, system="de")
    assert [after(language, 3, en=0.99), after(language, 1.2, de=0.4, en=0.1)] == ["en", "en"]


def test_a_doubtful_word_stays_in_the_language_last_heard_and_a_sentence_leaves_it():
    language = LanguageTracker((), KNOWN)
    heard = [after(language, 3, de=0.99), after(language, 1, en=0.6, de=0.02), after(language, 3, en=0.9)]
    assert heard == ["de", "de", "en"]


def test_the_full_window_is_asked_only_before_a_change_and_has_the_last_word():
    language = LanguageTracker((), KNOWN)
    language.hear(3, KNOWN | {"en": 0.5}, pytest.fail)
    assert after(language, 3, zh=0.95, in_full={"zh": 0.6, "en": 0.3}) == "en"


@linux_only
@pytest.mark.parametrize(
    ("name", "code"),
    [("de_DE.UTF-8", "de"), ("pt_BR:en", "pt"), ("nb_NO", "no"), ("C.UTF-8", "en"), ("POSIX", "en")],
)
def test_the_systems_language_is_read_from_its_locale(monkeypatch, name, code):
    monkeypatch.setenv("LANGUAGE", name)
    assert system_language() == code


@pytest.fixture
def german(tmp_path):
    def say(text):
        espeak = needs.program("espeak-ng", "espeak-ng")
        subprocess.run([espeak, "-v", "de", "-s", "140", "-w", tmp_path / "a.wav", text], check=True)
        return np.pad(np.trim_zeros(read_audio(tmp_path / "a.wav")), (HEARING_RATE // 2, HEARING_RATE // 10))

    return say


def transcriber():
    return WhisperTranscriber(locate("base", lambda download: None))


@pytest.mark.parametrize(
    "text", ["Ich bin fertig.", "Guten Morgen. Ich habe eine Frage, und ich brauche Hilfe."]
)
def test_german_is_transcribed_as_german_and_english_after_it_as_english(german, text):
    whisper = transcriber()
    first = whisper.transcribe(german(text))
    assert words(first.text) == words(text)
    second = whisper.transcribe(read_audio(reading(YOUNG_MAN)))
    assert (first.language, second.language, "young man" in second.text) == ("de", "en", True)


@linux_only
def test_on_a_german_system_an_english_no_is_english_and_a_short_german_answer_german(german, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de_DE")
    whisper = transcriber()
    no, thanks = (whisper.transcribe(sound) for sound in (synthesized("No."), german("Nein, danke.")))
    assert (words(no.text), no.language, thanks.language) == ("no", "en", "de")
