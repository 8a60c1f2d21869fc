"""Speaks one text at a time, synthesizing just ahead of the player."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np

from saywell.app.ports.audio import AudioError, Clip, Voice
from saywell.app.ports.sound import OnPhrase
from saywell.app.system.errors import SaywellError
from saywell.audio.playback.player import Player
from saywell.audio.playback.synthesis import ClipCache, phrases

# Enough in hand that a short phrase followed by a long one leaves no gap.
_PHRASES_AHEAD = 3
# Longer than a dead stream takes to be opened again.
_STALLED = 4.0


class TextSpeaker:
    def __init__(self, player: Player, open_speaker: Callable[[], Future[None]]) -> None:
        self._clips = ClipCache()
        self._player = player
        self._open_speaker = open_speaker
        self._one_at_a_time = asyncio.Lock()
        self.speed = 1.0

    async def prepare(self, voice: Voice, text: str, language: str) -> None:
        with suppress(SaywellError):  # the cache logs it, and speaking will try again
            for phrase in islice(phrases(text, language), _PHRASES_AHEAD):
                await self._clips.clip(voice, phrase.text, language)

    async def speak(
        self, voice: Voice, text: str, language: str, first_sentence: int, began: OnPhrase
    ) -> None:
        """Return when all has been played. Cancelling it silences the speaker at once."""
        later = asyncio.get_running_loop().call_soon_threadsafe
        unplayed: deque[asyncio.Event] = deque()
        remaining = (phrase for phrase in phrases(text, language) if phrase.sentence >= first_sentence)
        async with self._one_at_a_time:  # a cancelled one clears the player as it ends
            try:
                while phrase := await asyncio.to_thread(next, remaining, None):
                    try:
                        clip = await self._clips.clip(voice, phrase.text, language)
                    except SaywellError:
                        await self._wait(unplayed, leaving=0)  # a retry then resumes close to the fault
                        raise
                    if self.speed != 1:
                        clip = await asyncio.to_thread(_at_speed, clip, self.speed)
                    await asyncio.wrap_future(self._open_speaker())
                    unplayed.append(played := asyncio.Event())
                    padded = np.pad(clip.samples, (0, int(phrase.pause / self.speed * clip.rate)))
                    on_start = partial(
                        later, began, phrase.sentence, phrase.text, clip.seconds, phrase.written
                    )
                    self._player.add(Clip(padded, clip.rate), on_start, partial(later, played.set))
                    await self._wait(unplayed, leaving=_PHRASES_AHEAD - 1)
                await self._wait(unplayed, leaving=0)
            finally:
                self._player.clear()

    async def _wait(self, unplayed: deque[asyncio.Event], leaving: int) -> None:
        while len(unplayed) > leaving:
            try:
                await asyncio.wait_for(unplayed[0].wait(), _STALLED / 2)
                unplayed.popleft()
            except TimeoutError:
                if time.monotonic() - self._player.last_pull > _STALLED:
                    raise AudioError(
                        "The speaker stopped playing. Check the system's sound settings."
                    ) from None

    def close(self) -> None:
        self._clips.close()


def _at_speed(clip: Clip, speed: float) -> Clip:
    from saywell.audio.playback.tempo import at_speed  # FFmpeg is large, and few change the speed

    return at_speed(clip, speed)
