"""The speaker and the player, with a voice whose clips are flat lines and a device turned by hand."""

import asyncio
from concurrent.futures import Future
from unittest.mock import AsyncMock, Mock

import numpy as np
import pytest

from saywell.app.ports.audio import AudioError, Clip, ClipPart
from saywell.audio.ducking import Ducking
from saywell.audio.playback.cues import CUES
from saywell.audio.playback.player import Player
from saywell.audio.playback.speaker import TextSpeaker
from saywell.audio.playback.tempo import Tempo
from saywell.audio.voices.fallback import FallbackVoice

RATE = 8000
LEVELS = {"One.": 0.1, "Two.": 0.2, "Three.": 0.3}


class Playing:
    streams = False

    def __init__(self):
        self.player = Player()
        self.player.start(RATE)
        self.speaker = TextSpeaker(self.player, self.open)
        self.made, self.began, self.out = [], [], []

    def open(self):
        opened = Future()
        opened.set_result(None)
        return opened

    async def synthesize(self, text, language):
        self.made.append(text)
        if text == "Broken.":
            raise AudioError("The voice failed.")
        yield ClipPart(np.full(RATE // 2, LEVELS.get(text, 0.9), np.float32), RATE)

    def speak(self, text, first=0):
        return asyncio.create_task(
            self.speaker.speak(self, text, "en", first, lambda _, words, *rest: self.began.append(words))
        )

    async def play(self, until):
        while not until():
            self.out.extend(self.player.pull(400)[0])
            await asyncio.sleep(0.001)

    @property
    def levels(self):
        """Each run of one level in the output, with its length in seconds."""
        edges = np.flatnonzero(np.diff(self.out)) + 1
        return [(round(float(run[0]), 2), round(len(run) / RATE, 2)) for run in np.split(self.out, edges)]


@pytest.fixture
async def playing():
    playing = Playing()
    yield playing
    playing.speaker.close()


async def test_sentences_play_in_order_once_with_only_their_pause_between(playing):
    await playing.play(until=playing.speak("One. Two. Three.").done)
    assert playing.levels == [(0.1, 0.5), (0, 0.18), (0.2, 0.5), (0, 0.18), (0.3, 0.5), (0, 0.18)]


async def test_what_was_made_ahead_of_the_gate_is_not_played_or_made_again(playing):
    await playing.speaker.prepare(playing, "One. Two.", "en")
    assert len(playing.player.pull(400)[0]) == 0
    await playing.play(until=playing.speak("One. Two.", first=1).done)
    assert (playing.made, playing.began) == (["One.", "Two."], ["Two."])


async def test_what_a_stand_in_said_is_said_again_by_the_chosen_voice_once_that_is_back(playing):
    chosen = Mock(streams=False, start=AsyncMock(side_effect=[AudioError("Not yet."), None]))
    chosen.synthesize = lambda text, language: playing.synthesize("Two.", language)
    voice = FallbackVoice(chosen, Mock(start=AsyncMock(), synthesize=playing.synthesize), print)
    for _ in range(2):
        await voice.start()
        await playing.speaker.prepare(voice, "One.", "en")
        speaking = asyncio.create_task(playing.speaker.speak(voice, "One.", "en", 0, Mock()))
        await playing.play(until=speaking.done)
    assert playing.made == ["One.", "Two."]


async def test_a_huge_text_starts_at_once_and_a_cancel_silences_it(playing):
    speaking = playing.speak("One. " + "More and more. " * 150_000)
    await playing.play(until=lambda: playing.began)
    speaking.cancel()
    await asyncio.wait([speaking])
    assert len(playing.made) <= 3
    fade, _ = playing.player.pull(RATE)
    assert (len(fade) <= 400, fade[-1]) == (True, 0)


@pytest.mark.parametrize("text", ["...", "🎉"])
async def test_text_with_nothing_to_pronounce_asks_the_voice_for_nothing(playing, text):
    await playing.speak(text)
    assert playing.made == []


async def test_a_failed_clip_lets_those_before_it_finish(playing):
    speaking = playing.speak("One. Broken. Three.")
    await playing.play(until=speaking.done)
    assert isinstance(speaking.exception(), AudioError)
    assert playing.levels == [(0.1, 0.5), (0, 0.18)]


@pytest.mark.parametrize(("streams", "phrases"), [(True, 1), (False, 2)])
async def test_the_first_sentence_is_cut_short_only_for_a_voice_that_cannot_stream(playing, streams, phrases):
    playing.streams = streams
    await playing.play(until=playing.speak("The tests pass again, and the branch is ready to merge.").done)
    assert len(playing.made) == phrases


class InParts(Playing):
    """Each sentence is five parts of a second. The third waits until it is let through."""

    streams = True

    def __init__(self):
        super().__init__()
        self.reached, self.let_through, self.aborted = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def synthesize(self, text, language):
        for number in range(5):
            if number == 2:
                self.reached.set()
                try:
                    await self.let_through.wait()
                except asyncio.CancelledError:
                    self.aborted.set()
                    raise
            self.made.append(number)
            yield ClipPart(np.full(RATE, 0.1, np.float32), RATE, (1.0,) * (4 - number))


async def test_a_sentence_plays_before_it_is_all_made_and_a_stop_ends_the_making():
    playing = InParts()
    speaking = playing.speak("One.")
    await playing.play(until=lambda: playing.began and playing.reached.is_set())
    speaking.cancel()
    await asyncio.wait_for(playing.aborted.wait(), 5)

    playing.let_through.set()
    playing.player.pull(RATE)
    playing.out.clear()
    await playing.play(until=playing.speak("One.").done)
    assert playing.levels == [(0.1, 5), (0, 0.18)]


async def test_only_the_start_is_made_ahead_of_the_gate_and_speaking_goes_on_from_there():
    playing = InParts()
    playing.let_through.set()
    await playing.speaker.prepare(playing, "One. Two.", "en")
    assert playing.made == [0, 1]
    await playing.play(until=playing.speak("One.").done)
    assert playing.made == [0, 1, 2, 3, 4]


def test_ducking_lowers_the_voice_and_a_cue_is_kept_from_the_echo_canceller():
    player = Player()
    player.start(RATE)
    player.cue(CUES["sent"])
    block, speech = player.pull(RATE)
    assert (block.any(), speech.samples.any()) == (True, False)
    player.add(Clip(np.ones(RATE, np.float32), RATE), int, int)
    player.ducking = Ducking.LOWERED
    player.pull(100)
    assert player.pull(100)[0].max() == pytest.approx(0.1)


def test_a_paused_voice_fades_out_and_goes_on_from_where_it_stopped():
    player, voice = Player(), np.linspace(0.5, 1, 4000, dtype=np.float32)
    player.start(RATE)
    player.add(Clip(voice, RATE))
    player.ducking = Ducking.PAUSED
    fade, silence = player.pull(1000)[0], player.pull(RATE)[0]
    assert (fade[0], fade[-1], len(fade) < 500, len(silence)) == (0.5, 0, True, 0)
    player.ducking = Ducking.NONE
    player.pull(1000)
    assert np.array_equal(player.pull(RATE)[0], voice[len(fade) + 1000 :])


@pytest.mark.parametrize("speed", [0.5, 1.3, 2.5])
def test_another_speed_keeps_the_pitch(speed):
    tone = Clip(np.sin(2 * np.pi * 220 * np.arange(22_050) / 22_050).astype(np.float32), 22_050)
    changed = Clip(Tempo(tone.rate, speed).feed(tone.samples, last=True), tone.rate)
    pitch = np.abs(np.fft.rfft(changed.samples)).argmax() / changed.seconds
    assert (changed.seconds, pitch) == (pytest.approx(1 / speed, abs=0.02), pytest.approx(220, abs=3))


def test_half_the_volume_is_twelve_decibels_down():
    player = Player()
    player.volume = 0.5
    player.add(Clip(np.ones(2000, np.float32), 48_000), int, int)
    player.pull(1000)
    assert player.pull(1000)[0] == pytest.approx(0.25)
