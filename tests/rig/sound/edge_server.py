"""A loopback stand-in for the online voice service, which the real edge-tts client talks to."""

import asyncio
import io
import json
from contextlib import asynccontextmanager
from xml.etree import ElementTree

import av
import numpy as np
from aiohttp import web

RATE = 24_000
SILENCE_SECONDS = 0.4
TONE_SECONDS_PER_CHARACTER = 0.05


def tone_as_mp3(seconds):
    silence = np.zeros(round(SILENCE_SECONDS * RATE))
    tone = 0.4 * np.sin(2 * np.pi * 220 * np.arange(round(seconds * RATE)) / RATE)
    samples = np.concatenate([silence, tone, silence]).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
    frame.sample_rate = RATE
    mp3 = io.BytesIO()
    with av.open(mp3, "w", format="mp3", options={"write_xing": "0", "id3v2_version": "0"}) as container:
        stream = container.add_stream("mp3", rate=RATE, layout="mono", bit_rate=48_000)
        container.mux(stream.encode(frame) + stream.encode(None))
    return mp3.getvalue()


class EdgeServer:
    """`behaviour` is "speak", "refuse", "hang", "cut", "short", "silent", "noise" or "nonsense"."""

    def __init__(self):
        self.behaviour = "speak"
        self.connections = 0
        self.requests = []
        self.asked = asyncio.Event()
        self.closing = asyncio.Event()

    @property
    def texts(self):
        return ["".join(ssml.itertext()) for ssml in self.requests]

    async def handle(self, request):
        self.connections += 1
        if self.behaviour == "refuse":
            return web.Response(status=403)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            headers, _, body = message.data.partition("\r\n\r\n")
            if "Path:ssml" in headers:
                self.requests.append(ElementTree.fromstring(body))
                self.asked.set()
                await self._answer(socket, self.texts[-1])
        return socket

    async def _answer(self, socket, text):
        async def send(path, body="{}"):
            await socket.send_str(f"X-RequestId:1\r\nPath:{path}\r\n\r\n{body}")

        await send("turn.start")
        if self.behaviour == "hang":
            await self.closing.wait()
            return
        seconds = TONE_SECONDS_PER_CHARACTER * len(text)
        timing = {"Offset": SILENCE_SECONDS * 1e7, "Duration": seconds * 1e7, "text": {"Text": "word"}}
        metadata = json.dumps({"Metadata": [{"Type": "WordBoundary", "Data": timing}]})
        await send("audio.metadata", "not JSON" if self.behaviour == "nonsense" else metadata)
        mp3 = tone_as_mp3(seconds)
        sound = {"short": mp3[: len(mp3) // 3], "silent": b"", "noise": b"not sound"}.get(self.behaviour, mp3)
        if sound:
            headers = b"X-RequestId:1\r\nContent-Type:audio/mpeg\r\nPath:audio\r\n"
            await socket.send_bytes(len(headers).to_bytes(2, "big") + headers + sound)
        if self.behaviour == "cut":
            await socket.close()
        else:
            await send("turn.end")


@asynccontextmanager
async def edge_server(monkeypatch):
    server = EdgeServer()
    app = web.Application()
    app.router.add_get("/", server.handle)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("edge_tts.communicate.WSS_URL", f"ws://127.0.0.1:{runner.addresses[0][1]}/?test=1")
    try:
        yield server
    finally:
        server.closing.set()
        await runner.cleanup()
