"""What every transcriber promises."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from saywell.app.ports.audio import HEARING_RATE
from saywell.app.words.hints import Hints
from saywell.audio.hearing.files import read_audio
from saywell.audio.transcribers.parakeet.transcriber import ParakeetTranscriber
from saywell.audio.transcribers.pipecat.transcriber import PipecatTranscriber
from saywell.audio.transcribers.server.transcriber import RemoteTranscriber
from saywell.audio.transcribers.whisper.store import locate
from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber
from tests.rig import needs
from tests.rig.sound.recordings import reading, words
from tests.rig.sound.whisper_cpp import whisper_cpp_server

pytestmark = pytest.mark.xdist_group("whisper")

FIVE_SENTENCES = (
    (870, 880, 890, 920, 930),
    "john.* consider .* young man .* selfish .* respectable .* himself$",
)


def recording(number):
    return read_audio(reading(number))


@pytest.fixture(scope="module")
def local():
    return WhisperTranscriber(locate("base", lambda download: None))


@pytest.fixture(scope="module")
def parakeet():
    return ParakeetTranscriber(needs.parakeet())


@pytest.fixture(scope="module")
def pipecat():
    needs.extra("pipecat")
    return PipecatTranscriber(locate("tiny", lambda download: None), "en")


@pytest.fixture
def window_seconds():
    return 6


@pytest.fixture(params=["parakeet", "local", "pipecat", "whisper.cpp"])
def transcriber(request, window_seconds, monkeypatch):
    if request.param != "whisper.cpp":
        yield request.getfixturevalue(request.param)
        return
    monkeypatch.setattr(
        "saywell.audio.transcribers.server.transcriber.DEADLINE_SECONDS", 200
    )  # for a busy machine
    with (
        whisper_cpp_server(window_seconds=window_seconds) as url,
        closing(RemoteTranscriber(f"{url}/v1", "whisper-1", language="en")) as remote,
    ):
        yield remote


def test_a_sentence_is_heard_in_a_worker_and_its_sound_is_left_as_it_was(transcriber):
    samples = recording(880)
    samples.flags.writeable = False
    with ThreadPoolExecutor(1) as worker:
        heard = words(worker.submit(transcriber.transcribe, samples).result().text)
    assert heard.startswith("he was not")
    assert heard.endswith("young man")


@pytest.mark.parametrize(
    ("transcriber", "window_seconds", "numbers", "words_heard"),
    [
        ("parakeet", 30, *FIVE_SENTENCES),
        ("local", 30, *FIVE_SENTENCES),
        # How these two get through a longer sound is their own affair, and slow.
        ("pipecat", 7, (880, 930), "young man .* himself$"),
        ("whisper.cpp", 7, (880, 930), "young man .* himself$"),
    ],
    indirect=["transcriber"],
    ids=["parakeet", "local", "pipecat", "whisper.cpp"],
)
def test_several_sentences_arrive_whole_as_one_plain_line(transcriber, window_seconds, numbers, words_heard):
    samples = np.concatenate([recording(number) for number in numbers])
    text = transcriber.transcribe(np.pad(samples, (0, window_seconds * HEARING_RATE - len(samples)))).text
    assert text == " ".join(text.split())
    assert not set(text) & set("[]<>")
    assert re.search(words_heard, words(text))


def test_hints_that_were_not_said_are_not_heard(transcriber):
    hints = Hints(["PyTorch", "kubectl"], "PyTorch, kubectl.")
    heard = words(transcriber.transcribe(recording(880), hints=hints).text)
    assert (heard.endswith("young man"), re.search("torch|kube", heard)) == (True, None)


def test_words_that_take_under_a_second_are_heard(transcriber):
    assert words(transcriber.transcribe(recording(880)[: round(0.98 * HEARING_RATE)]).text) == "he was not"


@pytest.mark.parametrize("seconds", [0, 2])
def test_no_sound_is_no_words(transcriber, seconds):
    assert transcriber.transcribe(np.zeros(seconds * HEARING_RATE, np.float32)).text == ""
