"""Which voice speaks, and when Piper has to. The model is a stand-in here."""

import asyncio
import hashlib
import threading

import numpy as np
import pytest

from saywell.app.ports.audio import ClipPart
from saywell.app.system.errors import SaywellError
from saywell.audio.voices import loading
from saywell.audio.voices.fallback import COOL_DOWN_SECONDS, FallbackVoice
from saywell.audio.voices.kokoro import store
from saywell.audio.voices.kokoro import voice as kokoro
from saywell.audio.voices.kokoro.description import KokoroSettings
from tests.rig import needs
from tests.rig.scripted_hub import scripted_hub
from tests.rig.sound.voices import parts_of

FOUR_SECONDS = np.zeros(400, np.float32)


class Voices:
    """Stands in for Kokoro's models and for Piper, and notes who spoke."""

    def __init__(self, monkeypatch):
        self.speakers, self.window, self.refused = [], [], set()
        self.pace, self.now, self.arrived = 0.4, 0.0, threading.Event()
        self.arrived.set()
        monkeypatch.setattr(kokoro, "_load", self.load)
        chosen = kokoro.KokoroVoice("bm_george", print)
        self.voice = FallbackVoice(chosen, self, self.window.append, lambda: self.now)

    def load(self, name, progress):
        self.arrived.wait()
        if name in self.refused:
            raise SaywellError("The hub refused.")
        voices = self

        class Model:
            def say(self, text, run):
                yield ClipPart(FOUR_SECONDS, 100, (), voices.pace)
                voices.speakers.append(name)

        return Model()

    async def start(self):
        pass

    async def synthesize(self, text, language):
        self.speakers.append("Piper")
        yield ClipPart(FOUR_SECONDS, 100)

    async def say(self, *languages):
        for language in languages:
            await parts_of(self.voice, "One, two.", language)
        return self.speakers[-len(languages) :]


@pytest.fixture
def voices(monkeypatch):
    return Voices(monkeypatch)


async def test_each_language_has_a_voice_and_piper_takes_only_those_that_kokoro_lacks(voices):
    voices.refused.add("ef_dora")
    spoke = await voices.say("en", "fr", "de", "es", "en")
    assert spoke == ["bm_george", "ff_siwis", "Piper", "Piper", "bm_george"]
    assert voices.window == [
        "Kokoro does not speak this language (de). Piper is speaking instead.",
        "Kokoro's voice ef_dora is unavailable. The hub refused. Piper is speaking instead.",
        "",
    ]


async def test_piper_speaks_until_the_download_is_done(voices, monkeypatch):
    monkeypatch.setattr(loading, "PATIENCE_SECONDS", 0)
    voices.arrived.clear()
    starting = asyncio.create_task(voices.voice.start())
    assert await voices.say("en") == ["Piper"]
    voices.arrived.set()
    await starting
    assert voices.window == ["Kokoro is not ready yet. Piper is speaking instead.", ""]
    assert await voices.say("en") == ["bm_george"]


async def test_a_failed_download_is_tried_again_at_the_next_start(voices):
    voices.refused.add("bm_george")
    await voices.voice.start()
    assert await voices.say("en") == ["Piper"]
    voices.refused.clear()
    await voices.voice.start()
    assert (await voices.say("en"), voices.window[-1]) == (["bm_george"], "")


async def test_piper_takes_over_for_a_while_on_a_computer_that_cannot_keep_up(voices):
    voices.pace = 1.5
    assert await voices.say("en", "en", "en") == ["bm_george", "Piper", "Piper"]
    assert "too slow or too busy" in voices.window[0]
    voices.now += COOL_DOWN_SECONDS
    voices.pace = 0.4
    assert await voices.say("en") == ["bm_george"]


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("heart", "not a Kokoro voice"), ("jf_alpha", "not a Kokoro voice"), ("lost.bin", "no Kokoro voice at")],
)
def test_a_wrong_name_is_explained(name, complaint):
    with pytest.raises(SaywellError, match=complaint):
        KokoroSettings().check(name)


def test_the_listed_sums_are_those_of_the_makers_voices():
    folder = needs.peer("kokoro", "voices")
    sums = {name: hashlib.sha256((folder / f"{name}.bin").read_bytes()).hexdigest() for name in store.VOICES}
    assert sums == store.VOICES
    assert {*dict(KokoroSettings.voices), *(each.default for each in store.ACCENTS.values())} <= sums.keys()


def test_a_voice_comes_from_the_hub_once_and_only_if_it_is_the_makers(monkeypatch, tmp_path):
    heart = needs.peer("kokoro", "voices/af_heart.bin").read_bytes()
    with scripted_hub(monkeypatch, tmp_path / "models") as hub:
        hub.repos[store.REPO] = {"voices/af_heart.bin": heart, "voices/af_bella.bin": heart}
        assert store.voice_file("af_heart", print).read_bytes() == heart
        asked, reports = len(hub.requests), []
        store.voice_file("af_heart", reports.append)
        assert (len(hub.requests), reports) == (asked, [])
        with pytest.raises(SaywellError, match="damaged"):
            store.voice_file("af_bella", print)
