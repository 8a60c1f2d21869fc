"""One websocket to a Realtime server, which several readings share."""

import asyncio
import base64
import json
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import aiohttp

from saywell.app.ports.audio import AudioError
from saywell.app.system.network.websocket import NO_WEBSOCKET, UpgradeRefused, open_websocket
from saywell.audio.speech_server import SpeechServer
from saywell.audio.voices.decoding import LONGEST_SECONDS, PCM_RATE
from saywell.audio.voices.realtime import wire

HEARTBEAT_SECONDS = 20.0  # keeps routers from forgetting the connection, and finds out when they have
MAX_PCM_BYTES = LONGEST_SECONDS * PCM_RATE * 2


class NotTaken(AudioError):
    """The connection ended before the server began the reading."""


@dataclass(slots=True)
class _Reading:
    outcome: asyncio.Future[wire.Response]
    response_id: str | None = None
    pcm: bytearray = field(default_factory=bytearray)


class RealtimeConnection:
    def __init__(self, server: SpeechServer, model: str) -> None:
        """Connects in the background, and lasts until either side closes it."""
        self._server = server
        self._url = server.route("/realtime").copy_merge_params({"model": model})
        self._headers = server.headers()
        self._tags = (f"reading_{number}" for number in count(1))
        self._readings: dict[str, _Reading] = {}
        self._outbox: asyncio.Queue[wire.ClientEvent] = asyncio.Queue()
        self._failure = server.stopped_short()  # until a better reason is known
        self._running = asyncio.create_task(self._run())
        self._running.add_done_callback(lambda _: self._end())
        self.is_open = True

    async def read_out(self, text: str, voice: str) -> tuple[bytes, str]:
        """The sound and the transcript of a response that completed."""
        tag = next(self._tags)
        reading = self._readings[tag] = _Reading(asyncio.get_running_loop().create_future())
        self._outbox.put_nowait(wire.read_out(tag, text, voice))
        try:
            response = await reading.outcome
        finally:
            del self._readings[tag]
            if reading.outcome.cancelled() and reading.response_id:
                self._outbox.put_nowait(wire.cancel(reading.response_id))
        if response.status != "completed":
            raise self._explain(response.problem)
        return bytes(reading.pcm), response.transcript

    async def close(self) -> None:
        self._end(not_begun=AudioError)  # so that no waiting sentence connects again
        self._running.cancel()
        await asyncio.wait([self._running])

    async def _run(self) -> None:
        try:
            async with open_websocket(self._url, self._headers, heartbeat=HEARTBEAT_SECONDS) as socket:
                await self._exchange(socket)
        except UpgradeRefused as refusal:
            self._failure = self._server.refused(refusal.status, refusal.body)
        except NO_WEBSOCKET as error:
            self._failure = self._server.unreachable(error)

    async def _exchange(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        async def send() -> None:
            with suppress(aiohttp.ClientError, OSError):  # the reader sees the connection end too
                while True:
                    await socket.send_json(await self._outbox.get())

        sending = asyncio.create_task(send())
        try:
            async for message in socket:
                if message.type is aiohttp.WSMsgType.TEXT:
                    self._receive(message.data)
        except (ValueError, RecursionError):  # what could not be read may have been part of the sound
            self._failure = self._server.error("sent something unexpected. Check the address and the model.")
        finally:
            self._end()
            sending.cancel()
            await asyncio.wait([sending])

    def _receive(self, message: str) -> None:
        match event := json.loads(message):
            case {"type": "response.created"}:
                response = wire.ResponseEvent.model_validate(event).response
                if reading := self._waiting(response.tag):
                    reading.response_id = response.id
                else:  # it was cancelled before it had an id to be cancelled by
                    self._outbox.put_nowait(wire.cancel(response.id))
            case {"type": "response.output_audio.delta"}:
                audio = wire.AudioDelta.model_validate(event)
                if reading := self._begun(audio.response_id):
                    reading.pcm += base64.b64decode(audio.delta, validate=True)
                    if len(reading.pcm) > MAX_PCM_BYTES:
                        raise ValueError("more sound than any sentence has")
            case {"type": "response.done"}:
                response = wire.ResponseEvent.model_validate(event).response
                if reading := self._begun(response.id):
                    reading.outcome.set_result(response)
            case {"type": "error"}:
                problem = wire.ErrorEvent.model_validate(event).error
                if problem.event_id is None:  # about the connection, which the server closes if it must
                    self._failure = self._explain(problem)
                elif reading := self._waiting(problem.event_id):
                    reading.outcome.set_exception(self._explain(problem))

    def _waiting(self, tag: str) -> _Reading | None:
        reading = self._readings.get(tag)
        return reading if reading and not reading.outcome.done() else None

    def _begun(self, response_id: str) -> _Reading | None:
        tags = (tag for tag, reading in self._readings.items() if reading.response_id == response_id)
        return self._waiting(next(tags, ""))

    def _explain(self, problem: wire.ErrorDetails) -> AudioError:
        if problem.code == "invalid_api_key":
            return self._server.error(self._server.key.rejected)
        reason = self._server.key.reason(problem.message or problem.code)
        return self._server.error(f"did not finish reading{reason}. If this goes on, check its settings.")

    def _end(self, not_begun: type[AudioError] = NotTaken) -> None:
        self.is_open = False
        for reading in self._readings.values():
            if not reading.outcome.done():
                kind = AudioError if reading.response_id else not_begun
                reading.outcome.set_exception(kind(str(self._failure)))
