import numpy as np
import pytest

from saywell.app.ports.audio import AudioError, ClipPart
from saywell.audio.voices.edge import voice as edge
from saywell.audio.voices.edge.voice import EdgeVoice
from saywell.audio.voices.fallback import COOL_DOWN_SECONDS, FallbackVoice
from tests.rig.sound.edge_server import edge_server
from tests.rig.sound.voices import parts_of

SENTENCE = "The deployment finished, and it is live."


class LocalVoice:
    def __init__(self):
        self.said = []
        self.available = True

    async def start(self):
        if not self.available:
            raise AudioError("The local voice could not be fetched.")

    async def synthesize(self, text, language):
        self.said.append(text)
        yield ClipPart(np.ones(1, np.float32), 1)


class Voices:
    def __init__(self, server):
        self.server = server
        self.local = LocalVoice()
        self.window = []
        self.now = 0.0
        self.choose(None)

    def choose(self, name):
        self.voice = FallbackVoice(EdgeVoice(name), self.local, self.window.append, lambda: self.now)

    async def say(self, text):
        await parts_of(self.voice, text, "en")


@pytest.fixture
async def voices(monkeypatch):
    async with edge_server(monkeypatch) as server:
        yield Voices(server)


@pytest.mark.parametrize("fault", ["refuse", "hang", "cut", "short"])
async def test_the_local_voice_takes_over_and_the_window_says_so(voices, fault, monkeypatch):
    monkeypatch.setattr(edge, "DEADLINE_SECONDS", 0)
    voices.server.behaviour = fault
    await voices.say(SENTENCE)
    tries = voices.server.connections
    await voices.say("Next.")
    assert voices.local.said == [SENTENCE, "Next."]
    assert voices.server.connections == tries
    [message] = voices.window
    assert message.endswith("Piper is speaking instead.")


async def test_the_online_voice_comes_back_after_the_cool_down(voices):
    voices.server.behaviour = "refuse"
    await voices.say("One.")
    voices.now += COOL_DOWN_SECONDS
    await voices.say("Two.")
    voices.server.behaviour = "speak"
    await voices.say("Three.")
    voices.now += COOL_DOWN_SECONDS
    await voices.say("Four.")
    assert voices.local.said == ["One.", "Two.", "Three."]
    assert voices.server.texts == ["Four."]
    assert [bool(message) for message in voices.window] == [True, False]


async def test_a_misspelt_online_voice_is_reported_at_the_start(voices):
    voices.choose("Emma")
    await voices.voice.start()
    await voices.say("Hello.")
    assert "“Emma” is not an online voice" in voices.window[0]
    assert voices.local.said == ["Hello."]


async def test_the_online_voice_speaks_though_the_local_one_cannot_be_fetched(voices):
    voices.local.available = False
    await voices.voice.start()
    await voices.say("Hello.")
    assert voices.server.texts == ["Hello."]
    assert voices.window == []


async def test_with_neither_voice_starting_fails(voices):
    voices.choose("Emma")
    voices.local.available = False
    with pytest.raises(AudioError, match="could not be fetched"):
        await voices.voice.start()
