"""Sound for tests: people reading, from Debian's pocketsphinx-testdata, and synthesized speech."""

import asyncio
import re
from difflib import SequenceMatcher
from functools import cache

import numpy as np
import soundfile
import soxr

from saywell.audio.ports import HEARING_RATE
from saywell.audio.voices.piper import PiperVoice
from saywell.audio.whisper.store import locate
from saywell.audio.whisper.transcriber import WhisperTranscriber
from tests.rig import needs

YOUNG_MAN = 880  # "He was not an ill-disposed young man."
AMIABLE = 930  # "He might even have been made amiable himself."


def reading(number):
    name = f"sense_and_sensibility_01_austen_64kb-{number:04}.wav"
    return needs.file(f"/usr/share/pocketsphinx/test/data/librivox/{name}", "pocketsphinx-testdata")


@cache
def _voice():
    return asyncio.Runner(), PiperVoice("en_US-john-medium", lambda download: None)


def synthesized(text, rate=HEARING_RATE):
    """Said by another voice than the assistant's, with a little silence at each end.

    No two of Piper's takes are alike, so one is chosen that is said clearly.
    """
    runner, voice = _voice()
    for _ in range(10):
        clip = runner.run(voice.synthesize(text, "en"))
        samples = np.pad(soxr.resample(clip.samples, clip.rate, rate), int(0.3 * rate))
        if words_in(samples, rate) == words(text):
            break
    return samples


def spoken_file(path, text):
    soundfile.write(path, synthesized(text), HEARING_RATE)
    return path


@cache
def whisper():
    return WhisperTranscriber(locate("base", lambda download: None), "en")


def words(text):
    return " ".join(re.findall(r"\w+", text.lower()))


def words_in(samples, rate):
    """What a listener makes of up to 30 seconds of sound."""
    return words(whisper().transcribe(soxr.resample(samples, rate, HEARING_RATE)).text)


def sounds_like(heard, text):
    """Whisper gets a word of the assistant's wrong now and then."""
    return SequenceMatcher(None, heard, words(text), autojunk=False).ratio() > 0.8
