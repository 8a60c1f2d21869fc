import asyncio

import pytest

from saywell.app.ports.audio import AudioError
from saywell.audio.voices import decoding
from saywell.audio.voices.server import description
from saywell.audio.voices.server import voice as speech
from saywell.audio.voices.server.voice import RemoteVoice
from tests.rig.agents.realtime_server import realtime_server
from tests.rig.sound.speech_server import Answer, encoded, speech_server, tone_for
from tests.rig.sound.voices import clip_of
from tests.rig.waiting import sleep_an_hour

SENTENCE = "The deployment finished, and it is live."
TONE = tone_for(SENTENCE)
WAV = encoded(TONE)
WHOLE = pytest.approx(2.1, abs=0.1)


def streamed(wav, size=b"\xff\xff\xff\xff"):
    """With the header of a server that does not know the length yet."""
    head, data, rest = wav.partition(b"data")
    return head[:4] + size + head[8:] + data + size + rest[4:]


@pytest.fixture
def server():
    with speech_server() as server:
        yield server


@pytest.fixture
async def voice(server):
    voice = RemoteVoice(server.url, "kokoro", "af_heart", "sk-secret")
    await voice.start()
    yield voice
    await voice.close()


async def seconds_of(voice):
    return (await clip_of(voice, SENTENCE, "en")).seconds


async def test_sentences_share_one_connection_made_when_there_is_something_to_say(server, voice):
    assert server.connections == 0
    assert [await seconds_of(voice), await seconds_of(voice)] == [WHOLE, WHOLE]
    assert server.connections == 1
    asked = {"model": "kokoro", "voice": "af_heart", "input": SENTENCE, "response_format": "wav"}
    assert (server.requests[0].fields, server.requests[0].authorization) == (asked, "Bearer sk-secret")


@pytest.mark.parametrize(
    "form",
    [
        ("wav", "pcm_f32le", 44_100, "stereo"),
        ("wav", "pcm_u8", 8_000),
        ("mp3", "mp3"),
        ("ogg", "libopus", 48_000),
        ("flac", "flac", 96_000),
        ("adts", "aac"),
        ("mp4", "aac"),
        ("webm", "libopus", 48_000),
    ],
    ids=str,
)
async def test_the_server_may_answer_in_any_container(server, voice, form):
    server.answers = [Answer(encoded(TONE, *form), headers={"content-type": "audio/wav"})]
    assert await seconds_of(voice) == WHOLE


@pytest.mark.parametrize(
    "answer",
    [
        Answer(streamed(WAV)),
        Answer(streamed(WAV, bytes(4))),
        Answer(TONE.tobytes(), headers={"content-type": "audio/pcm"}),
    ],
)
async def test_sound_of_no_declared_length_is_taken(server, voice, answer):
    server.answers = [answer]
    assert await seconds_of(voice) == WHOLE


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(streamed(WAV), delivery="cut"), "stopped short"),
        (Answer(WAV[:-20_000]), "stopped short"),
        (Answer(streamed(WAV)[:30_000]), "stopped short"),
        (Answer(b""), "stopped short"),
        (Answer(encoded(TONE * 0)), "made no sound"),
        (Answer(b"<html>Sign in</html>"), "something unexpected"),
        (Answer(b"ffconcat version 1.0\nfile sound.wav\n"), "something unexpected"),
        (Answer({"error": "Out of memory"}), "unexpected: Out of memory"),
        (Answer({"detail": {"message": "No voice af_heart"}}, 400), "No voice af_heart"),
        (Answer(WAV, 401), "rejected the API key"),
    ],
)
async def test_anything_but_a_whole_clip_is_an_error_and_the_next_is_said(server, voice, answer, message):
    server.answers = [answer]
    with pytest.raises(AudioError, match=message):
        await seconds_of(voice)
    assert await seconds_of(voice) == WHOLE


@pytest.mark.parametrize(("limit", "value"), [("LONGEST_SECONDS", 1), ("MAX_BYTES", 1000)])
async def test_endless_sound_is_refused(voice, monkeypatch, limit, value):
    monkeypatch.setattr(decoding, limit, value)
    with pytest.raises(AudioError, match="something unexpected"):
        await seconds_of(voice)


@pytest.mark.parametrize("delivery", ["hang", "drip"])
async def test_a_server_that_never_finishes_is_given_up_on(server, voice, delivery, monkeypatch):
    monkeypatch.setattr(speech, "DEADLINE_SECONDS", 0)
    server.answers = [Answer(delivery=delivery)]
    with pytest.raises(AudioError, match="did not answer in time"):
        await clip_of(voice, "No.", "en")


async def test_a_sentence_that_the_server_is_working_on_can_be_cancelled(server, voice):
    server.answers = [Answer(delivery="hang")]
    saying = asyncio.create_task(seconds_of(voice))
    await asyncio.to_thread(server.asked.wait)
    saying.cancel()
    assert await seconds_of(voice) == WHOLE
    assert saying.cancelled()


async def test_a_connection_that_the_server_has_let_go_is_made_again(server, voice):
    await seconds_of(voice)
    server.answers = [Answer(delivery="drop")]
    assert await seconds_of(voice) == WHOLE


async def test_a_connection_from_before_a_sleep_is_not_trusted(server, voice, monkeypatch):
    await seconds_of(voice)
    sleep_an_hour(monkeypatch)
    assert [await seconds_of(voice), await seconds_of(voice), server.connections] == [WHOLE, WHOLE, 2]


async def spoken_with(name, **settings):
    voice = description.SpeechServerSettings(**settings).online_voice(name)
    try:
        return (await clip_of(voice, SENTENCE, "en")).seconds
    finally:
        await voice.close()


async def test_with_no_model_named_openai_speaks_through_realtime_and_other_servers_as_before(
    server, monkeypatch
):
    assert await spoken_with("nova", url=server.url) == WHOLE
    monkeypatch.setattr(description, "is_openai", lambda url: True)
    monkeypatch.setenv("MY_KEY", "sk-secret")
    assert await spoken_with("nova", url=server.url, model="a-later-one") == WHOLE
    assert [request.fields["model"] for request in server.requests] == ["tts-1", "a-later-one"]
    async with realtime_server() as realtime:
        assert await spoken_with("nova", url=f"{realtime.url}/audio/speech", api_key_env="MY_KEY") == WHOLE
    [handshake] = realtime.handshakes
    assert (handshake.query["model"], handshake.headers["authorization"]) == (
        "gpt-realtime-2.1-mini",
        "Bearer sk-secret",
    )
    assert "'voice': 'marin'" in str(realtime.events)
