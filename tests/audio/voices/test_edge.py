import asyncio

import pytest

from saywell.app.ports.audio import AudioError
from saywell.audio.voices.edge import voice as edge
from saywell.audio.voices.edge.voice import EdgeVoice
from tests.rig.sound.edge_server import edge_server
from tests.rig.sound.voices import clip_of

SENTENCE = "The deployment finished, and all of the checks have passed."


@pytest.fixture
async def server(monkeypatch):
    async with edge_server(monkeypatch) as server:
        yield server


async def test_starting_contacts_no_one(server):
    await EdgeVoice(None).start()
    assert server.connections == 0


async def test_text_stays_text_in_the_request(server):
    text = "a </prosody><audio src='x'/> &amp; b"
    await clip_of(EdgeVoice("en-GB-SoniaNeural"), text, "en")
    assert server.texts == [text]
    [voice] = server.requests[0]
    assert voice.get("name").endswith("(en-GB, SoniaNeural)")


@pytest.mark.parametrize("name", ["Sonia", "en-US-x'><audio src='y'/><voice name='Neural", "en-US-ANeural\n"])
async def test_a_name_that_is_no_voice_is_refused_before_anything_is_sent(server, name):
    with pytest.raises(AudioError, match="is not an online voice"):
        await clip_of(EdgeVoice(name), SENTENCE, "en")
    assert server.connections == 0


@pytest.mark.parametrize(
    ("behaviour", "message"),
    [
        ("refuse", "HTTP 403"),
        ("cut", "stopped short"),
        ("short", "stopped short"),
        ("silent", "sent no sound"),
        ("noise", "could not be read"),
        ("nonsense", "something unexpected"),
    ],
)
async def test_a_faulty_service_gives_a_clear_error_and_never_part_of_a_sentence(server, behaviour, message):
    server.behaviour = behaviour
    with pytest.raises(AudioError, match=message):
        await clip_of(EdgeVoice(None), SENTENCE, "en")


async def test_a_service_that_hangs_is_given_up_on(server, monkeypatch):
    monkeypatch.setattr(edge, "DEADLINE_SECONDS", 0.1)
    server.behaviour = "hang"
    with pytest.raises(AudioError, match="did not answer in time"):
        await clip_of(EdgeVoice(None), "Hello.", "en")


async def test_cancelling_leaves_no_request_behind(server):
    server.behaviour = "hang"
    saying = asyncio.create_task(clip_of(EdgeVoice(None), SENTENCE, "en"))
    await server.asked.wait()
    saying.cancel()
    await asyncio.wait([saying])
    assert saying.cancelled()
    assert "_request" not in [task.get_coro().__name__ for task in asyncio.all_tasks()]
