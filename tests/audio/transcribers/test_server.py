import logging
import socket
import traceback
from contextlib import closing

import numpy as np
import pytest

from saywell.app.ports.audio import HEARING_RATE, AudioError, CancelToken
from saywell.audio.hearing.files import read_audio
from saywell.audio.transcribers.server import description
from saywell.audio.transcribers.server import transcriber as module
from saywell.audio.transcribers.server.transcriber import RemoteTranscriber
from tests.rig import needs
from tests.rig.sound.speech_server import Answer, speech_server
from tests.rig.sound.whisper_cpp import whisper_cpp_server
from tests.rig.waiting import sleep_an_hour

KEY = "sk-very-secret-0123"
SOUND = np.sin(np.arange(2 * HEARING_RATE, dtype=np.float32) / 10) / 2
WHISPER_CPP = {"server": "whisper.cpp"}


@pytest.fixture
def server():
    with speech_server() as server:
        yield server


@pytest.fixture
def transcriber(server):
    with closing(RemoteTranscriber(server.url, "whisper-1", KEY, key_hint="MY_KEY")) as transcriber:
        yield transcriber


def hear(*arguments, **options):
    with closing(RemoteTranscriber(*arguments, **options)) as transcriber:
        return transcriber.transcribe(SOUND).text


def test_utterances_share_one_connection_and_carry_the_model_and_key(server, transcriber):
    assert server.connections == 0
    assert [transcriber.transcribe(SOUND).text for _ in range(3)] == ["Hello."] * 3
    assert server.connections == 1
    request = server.requests[0]
    assert request.authorization == f"Bearer {KEY}"
    assert request.fields | {"file": ...} == {"model": "whisper-1", "response_format": "json", "file": ...}


def test_sound_that_is_given_up_at_once_is_never_sent(server, transcriber):
    given_up = CancelToken()
    given_up.set()
    assert (transcriber.transcribe(SOUND, given_up).text, server.connections) == ("", 0)


def test_the_server_hears_the_same_sound_and_too_loud_a_one_does_not_wrap_around(server, transcriber):
    heard = []
    server.transcribe = lambda samples: heard.append(samples) or ""
    transcriber.transcribe(SOUND * 3)
    np.testing.assert_allclose(heard[0], (SOUND * 3).clip(-1, 1), atol=1e-4)


@pytest.mark.parametrize("ending", ["/", "/audio/transcriptions"])
def test_the_whole_address_works_as_well_as_its_base(server, ending):
    assert hear(server.url + ending, "whisper-1", language="de") == "Hello."
    assert server.requests[0].fields["language"] == "de"
    assert server.requests[0].authorization is None


@pytest.mark.parametrize(
    ("hosted", "named", "fields"),
    [
        (False, None, {"model": "whisper-1", "language": "de"}),
        (True, None, {"model": "gpt-transcribe", "languages[]": "de"}),
        (True, "whisper-1", {"model": "whisper-1", "language": "de"}),
        (False, "openai/gpt-transcribe", {"model": "openai/gpt-transcribe", "languages[]": "de"}),
    ],
)
def test_openai_gets_its_current_model_and_other_servers_the_name_that_they_know(
    server, monkeypatch, hosted, named, fields
):
    if hosted:
        monkeypatch.setattr(description, "is_openai", lambda url: True)
    settings = description.TranscriptionServerSettings(url=server.url, model=named, language="de")
    with closing(settings.load(print)) as transcriber:
        transcriber.transcribe(SOUND)
    assert server.requests[0].fields | {"file": ...} == fields | {"response_format": "json", "file": ...}


@pytest.mark.parametrize(("codes", "language"), [(["de"], "de"), (["de", "en"], ""), ([], "")])
def test_the_language_that_the_server_heard_is_passed_on_when_it_is_one(server, transcriber, codes, language):
    server.answers = [Answer({"text": "Ja.", "languages": [{"code": code} for code in codes]})]
    assert transcriber.transcribe(SOUND).language == language


def test_a_server_on_this_machine_is_not_reached_through_the_proxy(server, monkeypatch):
    with speech_server() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert hear(server.url, "whisper-1") == "Hello."
        assert proxy.connections == 0


@pytest.mark.parametrize(
    ("written", "headers", "heard"),
    [
        (" [BLANK_AUDIO]\n", WHISPER_CPP, ""),
        (" (keyboard clicking)\n *sighs*\n [Music] ♪\n", WHISPER_CPP, ""),
        (" Run the tests. [BLANK_AUDIO]\n", WHISPER_CPP, "Run the tests."),
        (" It is respect\nable.\n Go on.\n", WHISPER_CPP, "It is respectable. Go on."),
        ("One.\nTwo.", {}, "One. Two."),
        ("Print items[FIRST] (not the last).", {}, "Print items[FIRST] (not the last)."),
    ],
)
def test_only_words_come_back(server, written, headers, heard):
    server.answers = [Answer({"text": written}, headers=headers)]
    assert hear(server.url, "whisper-1", language="en") == heard


def test_whisper_cpp_is_found_on_its_own_path_once_and_told_not_to_assume_english(server, transcriber):
    server.answers = [Answer(b"", 404, WHISPER_CPP), *[Answer({"text": " Tag.\n"}, 200, WHISPER_CPP)] * 2]
    assert transcriber.transcribe(SOUND).text == transcriber.transcribe(SOUND).text == "Tag."
    asked = [(request.path, request.fields.get("language")) for request in server.requests]
    assert asked == [("/v1/audio/transcriptions", None), ("/inference", "auto"), ("/inference", "auto")]


def test_the_real_whisper_cpp_can_be_started_on_openais_path():
    name = "/usr/share/pocketsphinx/test/data/librivox/sense_and_sensibility_01_austen_64kb-0880.wav"
    samples = read_audio(needs.file(name, "pocketsphinx-testdata"))
    with (
        whisper_cpp_server("--inference-path", "/v1/audio/transcriptions") as url,
        closing(RemoteTranscriber(f"{url}/v1", "whisper-1", language="en")) as transcriber,
    ):
        assert transcriber.transcribe(samples).text.endswith("young man.")


def test_a_connection_that_the_server_has_let_go_does_not_lose_the_utterance(server, transcriber):
    transcriber.transcribe(SOUND)
    server.answers = [Answer(delivery="drop")]
    assert transcriber.transcribe(SOUND).text == "Hello."


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([Answer({"error": {"message": f"Bad: {KEY[:14]}"}}, 401)], "rejected the API key.* MY_KEY"),
        ([Answer({"error": {"message": f"Bad: {KEY[:14]}"}}, 403)], "denied access.* MY_KEY"),
        ([Answer({"error": {"message": "Slow down."}}, 429)], r"rate limit.*: Slow down\."),
        ([Answer({"detail": "No such model"}, 404)], r"HTTP 404\): No such model"),
        ([Answer({"detail": [{"msg": "Field required"}]}, 422)], "Field required"),
        ([Answer({"error": f"Crashed with {KEY}"}, 500)], r"failed \(HTTP 500\): Crashed with \[key\]"),
        ([Answer({"error": "failed to read audio data"})], "unexpected: failed to read audio data"),
        ([Answer(b"<html>Sign in</html>")], "something unexpected"),
        ([Answer({"text": "word " * 300_000})], "something unexpected"),
        ([Answer(b"", 307, {"location": "/v1/audio/transcriptions"})], "redirects"),
        ([Answer({"text": "Do not delete it."}, delivery="cut")], "stopped short"),
        ([Answer(delivery="drop")] * 2, "stopped short"),
    ],
)
def test_a_failure_is_explained_without_the_key_and_the_next_utterance_is_heard(
    server, transcriber, answers, message, caplog
):
    caplog.set_level(logging.DEBUG)
    server.answers = list(answers)
    with pytest.raises(AudioError, match=message) as failure:
        transcriber.transcribe(SOUND)
    assert "very-secret" not in "".join(traceback.format_exception(failure.value)) + caplog.text
    assert transcriber.transcribe(SOUND).text == "Hello."


@pytest.mark.parametrize("delivery", ["hang", "drip"])
def test_a_server_that_never_finishes_is_given_up_on(server, delivery, monkeypatch):
    monkeypatch.setattr(module, "DEADLINE_SECONDS", 0.1)
    server.answers = [Answer(delivery=delivery)]
    with pytest.raises(AudioError, match="did not answer in time"):
        hear(server.url, "whisper-1")


def test_a_server_that_is_not_running_is_named_by_its_host_alone():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(AudioError, match=f"^Cannot reach the transcription server at {host}\\. Check"):
            hear(f"http://me:password@{host}/v1?key=secret", "whisper-1")


def test_a_connection_from_before_a_sleep_is_not_trusted(server, transcriber, monkeypatch):
    transcriber.transcribe(SOUND)
    sleep_an_hour(monkeypatch)
    assert [transcriber.transcribe(SOUND).text for _ in range(2)] == ["Hello."] * 2
    assert server.connections == 2
