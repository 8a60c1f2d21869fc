import asyncio

import pytest
from aiohttp import web

from saywell.app.ports.audio import AudioError
from saywell.audio.voices.realtime import connection
from saywell.audio.voices.realtime import voice as realtime
from saywell.audio.voices.realtime.voice import RealtimeVoice
from tests.rig.agents.realtime_server import realtime_server
from tests.rig.sound.voices import clip_of
from tests.rig.waiting import sleep_an_hour

SENTENCE = "The deployment finished, and it is live."
WHOLE = pytest.approx(2.1, abs=0.1)


@pytest.fixture
async def server():
    async with realtime_server() as server:
        yield server


@pytest.fixture
async def voice(server):
    voice = RealtimeVoice(server.url.replace("http", "ws"), "gpt-realtime", "marin", "sk-secret", "MY_KEY")
    await voice.start()
    yield voice
    await voice.close()


async def seconds_of(voice):
    return (await clip_of(voice, SENTENCE, "en")).seconds


async def test_sentences_share_one_connection_with_no_conversation_and_no_tools(server, voice):
    assert server.handshakes == []
    assert await asyncio.gather(seconds_of(voice), seconds_of(voice)) == [WHOLE, WHOLE]
    assert await seconds_of(voice) == WHOLE
    [handshake] = server.handshakes
    assert handshake.query["model"] == "gpt-realtime"
    assert handshake.headers["authorization"] == "Bearer sk-secret"
    assert [event["type"] for event in server.events] == ["response.create"] * 3
    asked = server.events[0]["response"]
    assert (asked["conversation"], asked["input"], asked["tools"]) == ("none", [], [])
    assert asked["audio"]["output"]["voice"] == "marin"
    await voice.close()
    await server.hung_up.wait()


@pytest.mark.parametrize(
    "said",
    [["Yes, go ahead."], ["Sure!", "Shall I delete it?"], ["Shall I delete it?", "Yes."], ["Shall I"], []],
    ids=str,
)
async def test_a_voice_that_answers_or_adds_or_drops_words_is_never_played(server, voice, said):
    server.says = lambda text: said
    with pytest.raises(AudioError, match="said other words"):
        await clip_of(voice, "Shall I delete it?", "en")


async def test_a_transcript_may_write_its_numbers_in_digits(server, voice):
    server.says = lambda text: ["all 21 tests passed"]
    assert (await clip_of(voice, "All twenty-one tests passed.", "en")).seconds > 0.9


@pytest.mark.parametrize(
    ("behaviour", "message"),
    [
        ("incomplete", "did not finish reading: content_filter"),
        ("failed", "You exceeded your quota"),
        ("cancelled", "did not finish reading"),
        ("bad voice", "Invalid value"),
        ("cut", "stopped short"),
        ("mute", "stopped short"),
        ("junk", "something unexpected"),
    ],
)
async def test_a_response_that_did_not_complete_is_an_error_and_the_next_is_said(
    server, voice, behaviour, message
):
    await seconds_of(voice)
    server.behaviours = [behaviour]
    with pytest.raises(AudioError, match=message):
        await seconds_of(voice)
    assert await seconds_of(voice) == WHOLE


async def test_cancelling_stops_that_response_alone_and_keeps_the_connection(server, voice):
    server.behaviours = ["hang", "late"]
    unwanted, wanted = asyncio.create_task(seconds_of(voice)), asyncio.create_task(seconds_of(voice))
    await server.speaking.wait()
    unwanted.cancel()
    assert await server.cancelled.get() == "resp_1"
    server.go.set()
    assert await wanted == WHOLE
    assert len(server.handshakes) == 1


async def test_a_response_that_begins_after_its_cancel_is_stopped_then(server, voice):
    server.behaviours = ["late"]
    saying = asyncio.create_task(clip_of(voice, "This goes on and on, " * 10, "en"))
    await server.asked.wait()
    saying.cancel()
    server.go.set()
    assert await server.cancelled.get() == "resp_1"
    assert await seconds_of(voice) == WHOLE


async def test_a_connection_that_was_closed_while_idle_is_made_again(server, voice):
    await seconds_of(voice)
    await server.sockets[0].close()
    assert await seconds_of(voice) == WHOLE


async def test_a_connection_that_expires_just_as_it_is_used_costs_no_sentence(server, voice):
    await seconds_of(voice)
    server.behaviours = ["expire"]
    assert await seconds_of(voice) == WHOLE
    assert len(server.handshakes) == 2


async def test_a_silent_connection_is_given_up_on_and_replaced(server, voice, monkeypatch):
    await seconds_of(voice)
    server.behaviours = ["hang"]
    with monkeypatch.context() as impatient:
        impatient.setattr(realtime, "DEADLINE_SECONDS", 0)
        with pytest.raises(AudioError, match="did not answer in time"):
            await clip_of(voice, "No.", "en")
    assert await seconds_of(voice) == WHOLE
    assert len(server.handshakes) == 2


async def test_closing_the_voice_ends_a_waiting_sentence_and_does_not_reconnect(server, voice):
    await seconds_of(voice)
    server.behaviours = ["late"]
    server.asked.clear()
    saying = asyncio.create_task(seconds_of(voice))
    await server.asked.wait()
    await voice.close()
    with pytest.raises(AudioError):
        await saying
    assert len(server.handshakes) == 1


async def test_endless_sound_is_refused(voice, monkeypatch):
    monkeypatch.setattr(connection, "MAX_PCM_BYTES", 1000)
    with pytest.raises(AudioError, match="something unexpected"):
        await seconds_of(voice)


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (401, "rejected the API key"),
        (429, r"quota.*: Not for \[key\]"),
        (302, "redirects"),
        (200, "unexpected"),
    ],
)
async def test_a_refused_connection_says_why_and_is_not_tried_again(server, voice, status, message):
    body = {"error": {"message": "Not for sk-secret"}}
    server.refusal = lambda: web.json_response(body, status=status, headers={"location": "/v1/realtime"})
    with pytest.raises(AudioError, match=message):
        await seconds_of(voice)
    assert len(server.handshakes) == 1


async def test_a_key_that_is_rejected_after_connecting_is_not_repeated(server, voice):
    server.complaint = ("invalid_api_key", "Incorrect API key provided: sk-sec***.")
    with pytest.raises(AudioError, match=r"rejected the API key\. Put a valid one in MY_KEY\.$"):
        await seconds_of(voice)


async def test_a_connection_from_before_a_sleep_is_not_trusted(server, voice, monkeypatch):
    await seconds_of(voice)
    sleep_an_hour(monkeypatch)
    assert [await seconds_of(voice), await seconds_of(voice), len(server.handshakes)] == [WHOLE, WHOLE, 2]
