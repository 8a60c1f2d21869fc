"""OpenAI Realtime as a voice. A model may say anything, so each clip is checked against its transcript."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from saywell.app.ports.audio import ClipPart
from saywell.app.system.network.sleep import SleepWatch
from saywell.audio.speech_server import KEY_HINT, SpeechServer
from saywell.audio.voices import decoding
from saywell.audio.voices.clips import checked_text
from saywell.audio.voices.realtime.connection import NotTaken, RealtimeConnection
from saywell.audio.voices.realtime.same_words import says_the_same

DEADLINE_SECONDS = 6.0  # covers connecting too; a longer silence is worse than the local voice
SECONDS_PER_CHARACTER = 0.06  # added to the deadline: a server that is slower than speech cannot keep up


class RealtimeVoice:
    streams = False

    def __init__(
        self, base_url: str, model: str, voice: str, api_key: str | None = None, key_hint: str = KEY_HINT
    ) -> None:
        self._server = SpeechServer("Realtime voice", base_url, api_key, key_hint, websocket=True)
        self._model = model
        self._voice = voice
        self._connection: RealtimeConnection | None = None
        self._sleep = SleepWatch()

    async def start(self) -> None:
        """Contacts no one: the server hears from Saywell only when there is something to say."""
        self._server.headers()  # which checks the address and the key

    async def synthesize(self, text: str, language: str) -> AsyncIterator[ClipPart]:
        text = checked_text(text)
        if self._sleep.slept():
            await self.close()
        try:
            async with asyncio.timeout(DEADLINE_SECONDS + SECONDS_PER_CHARACTER * len(text)):
                pcm, transcript = await self._read_out(text)
        except TimeoutError:
            await self.close()  # the connection may be dead, as after a change of network
            raise self._server.error("did not answer in time. Check the network.") from None
        if not await asyncio.to_thread(says_the_same, transcript, text, language):
            raise self._server.error("said other words than it was given, so they were not played.")
        try:
            yield await asyncio.to_thread(decoding.from_pcm, pcm, text)
        except decoding.CutShort:
            raise self._server.stopped_short() from None

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()

    async def _read_out(self, text: str) -> tuple[bytes, str]:
        if self._connection and self._connection.is_open:
            with suppress(NotTaken):  # the server limits a connection's age, and this one had reached it
                return await self._connection.read_out(text, self._voice)
        if not (self._connection and self._connection.is_open):  # another sentence may have reconnected
            self._connection = RealtimeConnection(self._server, self._model)
        return await self._connection.read_out(text, self._voice)
