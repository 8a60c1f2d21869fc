"""The voice of an OpenAI-compatible /audio/speech server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

import httpx

from saywell.app.ports.audio import ClipPart
from saywell.app.system.network.connections import Pool, read_body
from saywell.audio.speech_server import DROPPED, KEY_HINT, SpeechServer
from saywell.audio.voices import decoding
from saywell.audio.voices.clips import checked_text

DEADLINE_SECONDS = 8.0  # lets a server load its model; a longer silence is worse than the local voice
SECONDS_PER_CHARACTER = 0.06  # added to the deadline: a server that is slower than speech cannot keep up


class RemoteVoice:
    streams = False

    def __init__(
        self, base_url: str, model: str, voice: str, api_key: str | None = None, key_hint: str = KEY_HINT
    ) -> None:
        self._server = SpeechServer("speech server", base_url, api_key, key_hint)
        # WAV costs no time to encode, and shows when it has been cut.
        self._fields = {"model": model, "voice": voice, "response_format": "wav"}
        self._pool: Pool | None = None

    async def start(self) -> None:
        """Contacts no one: the server hears from Saywell only when there is something to say."""
        await self._started()

    async def synthesize(self, text: str, language: str) -> AsyncIterator[ClipPart]:
        text = checked_text(text)
        pool = await self._started()
        try:
            async with asyncio.timeout(DEADLINE_SECONDS + SECONDS_PER_CHARACTER * len(text)):
                response, body = await self._ask(pool, text)
        except (httpx.HTTPError, TimeoutError) as error:
            raise self._server.failed(error) from None
        if response.status_code != httpx.codes.OK:
            raise self._server.refused(response.status_code, body)
        is_pcm = response.headers.get("content-type") == "audio/pcm"
        try:
            yield await asyncio.to_thread(
                decoding.from_pcm if is_pcm else decoding.from_container, body, text
            )
        except decoding.CutShort:
            raise self._server.stopped_short() from None
        except decoding.NotSound:
            raise self._server.refused(response.status_code, body) from None

    async def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            await pool.close()

    async def _started(self) -> Pool:
        if self._pool is None:
            pool = await asyncio.to_thread(self._server.pool)  # reading the certificates takes a while
            self._pool = self._pool or pool
        return self._pool

    async def _ask(self, pool: Pool, text: str) -> tuple[httpx.Response, bytes]:
        url, fields, body = self._server.route("/audio/speech"), self._fields | {"input": text}, bytearray()
        async with AsyncExitStack() as stack:
            try:
                response = await stack.enter_async_context(pool.request("POST", url, json=fields))
            except DROPPED:  # unlike a turn, a synthesis can be repeated without harm
                response = await stack.enter_async_context(pool.request("POST", url, json=fields))
            await read_body(response, body, decoding.MAX_BYTES)
        if len(body) > decoding.MAX_BYTES:
            raise self._server.refused(response.status_code, b"")
        return response, bytes(body)
