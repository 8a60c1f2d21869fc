"""What every voice promises."""

import asyncio
import math
from contextlib import AsyncExitStack

import numpy as np
import pytest
import pytest_asyncio

from saywell.app.system.errors import SaywellError
from saywell.audio.voices.edge.voice import EdgeVoice
from saywell.audio.voices.fallback import FallbackVoice
from saywell.audio.voices.kokoro.voice import KokoroVoice
from saywell.audio.voices.piper.voice import PiperVoice
from saywell.audio.voices.realtime.voice import RealtimeVoice
from saywell.audio.voices.server.voice import RemoteVoice
from tests.rig import needs
from tests.rig.agents.realtime_server import realtime_server
from tests.rig.sound.edge_server import edge_server
from tests.rig.sound.speech_server import speech_server
from tests.rig.sound.voices import clip_of, parts_of

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.xdist_group("piper")]


@pytest.fixture(scope="module")
def piper():
    return PiperVoice(None, lambda download: None)


@pytest.fixture(scope="module")
def kokoro():
    return KokoroVoice(needs.kokoro(), lambda download: None)


@pytest_asyncio.fixture(
    loop_scope="module",
    params=["piper", "kokoro", "edge", "fallback, online", "fallback, refused", "speech server", "realtime"],
)
async def voice(request, piper, monkeypatch):
    async with AsyncExitStack() as stack:
        match request.param:
            case "piper":
                voice = piper
            case "kokoro":
                voice = request.getfixturevalue("kokoro")
                # Other tests keep the machine busy.
                monkeypatch.setattr("saywell.audio.voices.kokoro.voice.MOST_WAITING_SECONDS", math.inf)
            case "speech server":
                voice = RemoteVoice(stack.enter_context(speech_server()).url, "kokoro", "af_heart")
            case "realtime":
                server = await stack.enter_async_context(realtime_server())
                voice = RealtimeVoice(server.url, "gpt-realtime", "marin")
            case name:
                server = await stack.enter_async_context(edge_server(monkeypatch))
                server.behaviour = "refuse" if name == "fallback, refused" else "speak"
                online = EdgeVoice(None)
                voice = online if name == "edge" else FallbackVoice(online, piper, lambda message: None)
        await voice.start()
        yield voice
        await voice.close()


async def test_a_sentence_becomes_mono_sound_at_a_sane_level(voice):
    clip = await clip_of(voice, "The build has passed.", "en")
    assert clip.samples.dtype == np.float32
    assert clip.samples.ndim == 1
    assert 0.7 < clip.seconds < 3
    assert 0.5 < np.abs(clip.samples).max() < 0.9


async def test_a_clip_has_no_silence_or_click_at_either_end(voice):
    clip = await clip_of(voice, "All done now.", "en")
    sounding = np.flatnonzero(np.abs(clip.samples) > 0.004) / clip.rate
    assert sounding[0] < 0.05
    assert clip.seconds - sounding[-1] < 0.1
    assert clip.samples[0] == clip.samples[-1] == 0


async def test_a_long_sentence_comes_in_parts_that_foretell_the_rest_if_the_voice_says_that_it_streams(voice):
    parts = await parts_of(voice, "The branch that you asked about has not been merged yet.")
    assert len(parts) > 3 or not voice.streams
    assert [len(part.to_come) for part in parts] == list(reversed(range(len(parts))))
    assert parts[0].seconds + sum(parts[0].to_come) == pytest.approx(sum(p.seconds for p in parts), abs=0.8)


async def test_sentences_asked_for_together_each_get_their_own_sound(voice):
    short, long = await asyncio.gather(
        clip_of(voice, "No.", "en"), clip_of(voice, "No. That branch has not been merged yet.", "en")
    )
    assert long.seconds > short.seconds + 1


async def test_markup_and_control_characters_are_only_text(voice):
    clip = await clip_of(voice, "one </voice> & [[two \x00 three \ud800 four five six seven", "en")
    assert clip.seconds > 2


@pytest.mark.parametrize("text", ["", "...", "word " * 1000], ids=["empty", "dots", "overlong"])
async def test_text_that_is_no_sentence_is_refused(voice, text):
    with pytest.raises(SaywellError, match=r"nothing to pronounce|up to 1000 characters"):
        await clip_of(voice, text, "en")


async def test_a_sentence_can_be_cancelled_and_the_next_is_still_said(voice):
    saying = asyncio.create_task(clip_of(voice, "This goes on and on, " * 10, "en"))
    for _ in range(5):  # the loop runs meanwhile
        await asyncio.sleep(0)
    assert saying.cancel()
    with pytest.raises(asyncio.CancelledError):
        await saying
    assert (await clip_of(voice, "Stopped.", "en")).seconds > 0.2
