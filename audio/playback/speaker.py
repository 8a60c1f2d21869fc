"""Speaks one text at a time: synthesizes just ahead of the player, and owns the output stream."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
import soxr

from saywell.agent.errors import SaywellError
from saywell.audio.playback.player import Player
from saywell.audio.playback.synthesis import Phrase, Synthesis, phrases
from saywell.audio.ports import AudioDevice, AudioError, Clip, Samples, Stream, Voice

# Enough in hand that a short phrase followed by a long one leaves no gap.
_PHRASES_AHEAD = 3
# A stream that has asked for nothing in this long has died: that is all a lost sound server shows.
_DEAD_STREAM = 2.0
# The room goes on ringing, and the microphone has its own delay.
_ECHO_TAIL = 0.35

OnPhrase = Callable[[Phrase, float], None]
"""Told as each phrase begins to sound, with its length in seconds."""


class Speaker:
    def __init__(self, voice: Voice, device: AudioDevice) -> None:
        self._synthesis = Synthesis(voice)
        self._device = device
        self._player = Player()
        self._stream: Stream | None = None
        self._stream_lock = asyncio.Lock()

    def audible(self) -> bool:
        """Whether the microphone may be picking up the voice. Safe from any thread."""
        stream = self._stream
        return time.monotonic() < self._player.last_sound + _ECHO_TAIL + (stream.latency if stream else 0)

    async def prepare(self, text: str, language: str) -> None:
        with suppress(SaywellError):  # speaking it will try again, and say what is wrong
            for phrase in islice(phrases(text, language), _PHRASES_AHEAD):
                await self._synthesis.clip(phrase.text, language)

    async def speak(self, text: str, language: str, first_sentence: int, began: OnPhrase) -> None:
        """Return when all has been played. Cancelling it silences the speaker at once."""
        loop = asyncio.get_running_loop()
        unplayed: deque[asyncio.Event] = deque()
        remaining = (phrase for phrase in phrases(text, language) if phrase.sentence >= first_sentence)
        try:
            while phrase := await asyncio.to_thread(next, remaining, None):
                try:
                    clip = await self._synthesis.clip(phrase.text, language)
                except SaywellError:
                    await self._wait(unplayed, leaving=0)  # a retry then resumes close to the fault
                    raise
                stream = await self.open()
                unplayed.append(asyncio.Event())
                self._player.add(
                    partial(loop.call_soon_threadsafe, began, phrase, clip.seconds),
                    _for_stream(clip, phrase.pause, stream.rate),
                    partial(loop.call_soon_threadsafe, unplayed[-1].set),
                )
                await self._wait(unplayed, leaving=_PHRASES_AHEAD - 1)
            await self._wait(unplayed, leaving=0)
        finally:
            self._player.clear()

    async def _wait(self, unplayed: deque[asyncio.Event], leaving: int) -> None:
        while len(unplayed) > leaving:
            try:
                await asyncio.wait_for(unplayed[0].wait(), _DEAD_STREAM)
                unplayed.popleft()
            except TimeoutError:
                if time.monotonic() - self._player.last_pull > _DEAD_STREAM:
                    await self.rest()
                    raise AudioError(
                        "The speaker stopped playing. Check the system's sound settings."
                    ) from None

    async def open(self) -> Stream:
        async with self._stream_lock:
            if self._stream is None:
                # Shielded, since a stream that opened for a cancelled caller would play on unowned.
                opening = asyncio.ensure_future(
                    asyncio.to_thread(self._device.open_speaker, self._player.pull)
                )
                try:
                    await asyncio.shield(opening)
                finally:
                    self._stream = await opening
            return self._stream

    async def rest(self) -> None:
        """Let go of the device until it is next needed."""
        async with self._stream_lock:
            stream, self._stream = self._stream, None
            if stream:
                await asyncio.to_thread(stream.close)

    async def close(self) -> None:
        self._synthesis.close()
        await self.rest()


def _for_stream(clip: Clip, pause: float, rate: int) -> Samples:
    samples = clip.samples if clip.rate == rate else soxr.resample(clip.samples, clip.rate, rate)
    return np.concatenate([samples, np.zeros(int(pause * rate), np.float32)])
