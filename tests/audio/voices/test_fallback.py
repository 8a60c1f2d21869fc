import pytest

from saywell.app.ports.audio import AudioError
from saywell.audio.voices.edge import voice as edge
from saywell.audio.voices.edge.voice import EdgeVoice
from saywell.audio.voices.fallback import COOL_DOWN_SECONDS, FallbackVoice
from tests.rig.sound.edge_server import edge_server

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


class Desk:
    def __init__(self, server):
        self.server = server
        self.local = LocalVoice()
        self.window = []
        self.now = 0.0
        self.choose(None)

    def choose(self, name):
        self.voice = FallbackVoice(EdgeVoice(name), self.local, self.window.append, lambda: self.now)

    async def say(self, text):
        await self.voice.synthesize(text, "en")


@pytest.fixture
async def desk(monkeypatch):
    async with edge_server(monkeypatch) as server:
        yield Desk(server)


@pytest.mark.parametrize("fault", ["refuse", "hang", "cut", "short"])
async def test_the_local_voice_takes_over_and_the_window_says_so(desk, fault, monkeypatch):
    monkeypatch.setattr(edge, "DEADLINE_SECONDS", 0)
    desk.server.behaviour = fault
    await desk.say(SENTENCE)
    tries = desk.server.connections
    await desk.say("Next.")
    assert desk.local.said == [SENTENCE, "Next."]
    assert desk.server.connections == tries
    [message] = desk.window
    assert message.endswith("The local voice is speaking instead.")


async def test_the_online_voice_comes_back_after_the_cool_down(desk):
    desk.server.behaviour = "refuse"
    await desk.say("One.")
    desk.now += COOL_DOWN_SECONDS
    await desk.say("Two.")
    desk.server.behaviour = "speak"
    await desk.say("Three.")
    desk.now += COOL_DOWN_SECONDS
    await desk.say("Four.")
    assert desk.local.said == ["One.", "Two.", "Three."]
    assert desk.server.texts == ["Four."]
    assert [bool(message) for message in desk.window] == [True, False]


async def test_a_misspelt_online_voice_is_reported_at_the_start(desk):
    desk.choose("Emma")
    await desk.voice.start()
    await desk.say("Hello.")
    assert "“Emma” is not an online voice" in desk.window[0]
    assert desk.local.said == ["Hello."]


async def test_the_online_voice_speaks_though_the_local_one_cannot_be_fetched(desk):
    desk.local.available = False
    await desk.voice.start()
    await desk.say("Hello.")
    assert desk.server.texts == ["Hello."]
    assert desk.window == []


async def test_with_neither_voice_starting_fails(desk):
    desk.choose("Emma")
    desk.local.available = False
    with pytest.raises(AudioError, match="could not be fetched"):
        await desk.voice.start()
