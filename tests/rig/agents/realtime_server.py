"""A loopback stand-in for OpenAI Realtime, which follows the published (GA) protocol."""

import asyncio
import base64
from contextlib import asynccontextmanager, suppress
from itertools import count

from aiohttp import web

from tests.rig.sound.speech_server import tone_for

DELTA_BYTES = 9_600


class RealtimeServer:
    """`behaviours` are taken in order, one for each response, and after them it speaks as it should.

    They are "late" (begins at `go`), "hang" (in mid-sound), "cut", "expire", "junk", "mute", "bad voice",
    and the statuses "incomplete", "failed" and "cancelled".
    """

    def __init__(self):
        self.url = None
        self.refusal = None
        self.complaint = None
        self.behaviours = []
        self.says = lambda text: [text]
        self.handshakes = []
        self.sockets = []
        self.events = []
        self.asked = asyncio.Event()
        self.go = asyncio.Event()
        self.speaking = asyncio.Event()
        self.cancelled = asyncio.Queue()
        self.hung_up = asyncio.Event()
        self._numbers = count(1)

    async def handle(self, request):
        self.handshakes.append(request)
        if self.refusal is not None:
            return self.refusal()
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.sockets.append(socket)
        if self.complaint:
            await self._error(socket, *self.complaint)
            await socket.close()
            return socket
        await self._send(socket, "session.created", session={"type": "realtime"})
        responses = {}
        async for message in socket:
            self.events.append(event := message.json())
            if event["type"] == "response.create":
                name = f"resp_{next(self._numbers)}"
                responses[name] = asyncio.create_task(self._respond(socket, name, event))
            elif event["type"] == "response.cancel":
                await self._cancel(socket, responses[event["response_id"]], event)
        for response in responses.values():
            response.cancel()
        self.hung_up.set()
        return socket

    async def _cancel(self, socket, response, event):
        if response.cancel():
            cancelled = {"id": event["response_id"], "status": "cancelled"}
            await self._send(socket, "response.done", response=cancelled)
        else:
            await self._error(socket, "response_cancel_not_active", "No active response.", event["event_id"])
        self.cancelled.put_nowait(event["response_id"])

    async def _respond(self, socket, name, event):
        behaviour = self.behaviours.pop(0) if self.behaviours else "speak"
        self.asked.set()
        match behaviour:
            case "late":
                await self.go.wait()
            case "bad voice":
                return await self._error(socket, "invalid_value", "Invalid value: 'x'.", event["event_id"])
            case "expire":
                await self._error(socket, "session_expired", "Your session hit the maximum duration.")
                return await socket.close()
        response = {"id": name, "object": "realtime.response", "metadata": event["response"]["metadata"]}
        await self._send(socket, "response.created", response=response | {"status": "in_progress"})
        await self._send(socket, "rate_limits.updated", rate_limits=[])
        said = self.says(event["response"]["instructions"].rpartition("\n")[2])
        output = [await self._speak(socket, name, index, text, behaviour) for index, text in enumerate(said)]
        details = {
            "incomplete": {"reason": "content_filter"},
            "cancelled": {"reason": "turn_detected"},
            "failed": {"error": {"type": "insufficient_quota", "message": "You exceeded your quota."}},
        }.get(behaviour)
        ending = {
            "status": behaviour if details else "completed",
            "status_details": details,
            "output": output,
        }
        return await self._send(socket, "response.done", response=response | ending)

    async def _speak(self, socket, name, index, text, behaviour):
        place = {"response_id": name, "item_id": f"item_{index}", "output_index": index, "content_index": 0}
        pcm = b"" if behaviour == "mute" else tone_for(text).tobytes()
        for start in range(0, len(pcm), DELTA_BYTES):
            delta = base64.b64encode(pcm[start : start + DELTA_BYTES]).decode()
            await self._send(socket, "response.output_audio.delta", delta=delta, **place)
            await asyncio.sleep(0)  # so that parallel responses interleave
        self.speaking.set()
        match behaviour:
            case "hang":
                await asyncio.Future()
            case "cut":
                await socket.close()
            case "junk":
                await socket.send_str("not JSON")
        await self._send(socket, "response.output_audio.done", **place)
        await self._send(socket, "response.output_audio_transcript.done", transcript=text, **place)
        content = [{"type": "output_audio", "transcript": text}]
        return {"id": place["item_id"], "type": "message", "role": "assistant", "content": content}

    async def _error(self, socket, code, message, event_id=None):
        error = {"type": "invalid_request_error", "code": code, "message": message, "event_id": event_id}
        await self._send(socket, "error", error=error)

    async def _send(self, socket, kind, **fields):
        with suppress(ConnectionError):
            await socket.send_json({"type": kind, "event_id": f"event_{id(fields)}", **fields})


@asynccontextmanager
async def realtime_server():
    server = RealtimeServer()
    app = web.Application()
    app.router.add_get("/v1/realtime", server.handle)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    try:
        yield server
    finally:
        await runner.cleanup()
