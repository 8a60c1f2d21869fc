"""Speaks one text at a time, synthesizing just ahead of the player."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import islice

from saywell.app.ports.audio import AudioError, Voice
from saywell.app.ports.sound import OnPhrase
from saywell.app.system.errors import SaywellError
from saywell.audio.playback.feed import PhraseFeed
from saywell.audio.playback.player import Player
from saywell.audio.playback.synthesis import ClipCache, Phrase, Synthesis, phrases

# Enough in hand that a short phrase followed by a long one leaves no gap.
_PHRASES_AHEAD = 3
# Covers the making of what follows. More would be work for nothing whenever the reply is stopped or changed.
_PREPARED_SECONDS = 2.0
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
        made = 0.0
        with suppress(SaywellError):  # the cache logs it, and speaking will try again
            for phrase in islice(phrases(text, language, voice), _PHRASES_AHEAD):
                async for part in self._clips.synthesis(voice, phrase.text, language).parts():
                    if (made := made + part.seconds) >= _PREPARED_SECONDS:
                        return

    async def speak(
        self, voice: Voice, text: str, language: str, first_sentence: int, began: OnPhrase
    ) -> None:
        """Return when all has been played. Cancelling it silences the speaker and the voice at once."""
        unplayed: deque[asyncio.Event] = deque()
        remaining = (each for each in phrases(text, language, voice) if each.sentence >= first_sentence)
        async with self._one_at_a_time:  # a cancelled one clears the player as it ends
            try:
                while phrase := await asyncio.to_thread(next, remaining, None):
                    synthesis = self._clips.synthesis(voice, phrase.text, language)
                    try:
                        unplayed.append(await self._queue(phrase, synthesis, began))
                    except SaywellError:
                        await self._wait(unplayed, leaving=0)  # a retry then resumes close to the fault
                        raise
                    finally:
                        synthesis.abort()
                    await self._wait(unplayed, leaving=_PHRASES_AHEAD - 1)
                await self._wait(unplayed, leaving=0)
            finally:
                self._player.clear()

    async def _queue(self, phrase: Phrase, synthesis: Synthesis, began: OnPhrase) -> asyncio.Event:
        """Returns once the player has all of it. The event is set when it has been played."""
        later, played = asyncio.get_running_loop().call_soon_threadsafe, asyncio.Event()

        def on_start(seconds: float) -> None:
            later(began, phrase.sentence, phrase.text, seconds, phrase.written)

        opened, feed = self._open_speaker(), None
        async for part in synthesis.parts():
            if feed is None:
                await asyncio.wrap_future(opened)  # which settles the player's rate
                feed = PhraseFeed(
                    self._player, self.speed, phrase.pause, on_start, partial(later, played.set)
                )
            await asyncio.to_thread(feed.convert, part)
            feed.release(part)
        return played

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
