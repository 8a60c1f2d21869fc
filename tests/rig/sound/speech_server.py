"""A loopback stand-in for OpenAI's /audio/speech and /audio/transcriptions, on threads of its own."""

import email
import email.policy
import io
import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import numpy as np
import soundfile

RATE = 24_000
SILENCE_SECONDS = 0.3
TONE_SECONDS_PER_CHARACTER = 0.05


def tone_for(text):
    """As 16-bit samples. Its length tells which text it was made for."""
    time = np.arange(round(TONE_SECONDS_PER_CHARACTER * len(text) * RATE)) / RATE
    return np.pad(12_000 * np.sin(2 * np.pi * 220 * time), round(SILENCE_SECONDS * RATE)).astype("<i2")


def encoded(samples, container="wav", codec="pcm_s16le", rate=RATE, layout="mono"):
    frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
    frame.sample_rate = RATE
    file = io.BytesIO()
    with av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        output.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()


@dataclass
class Answer:
    """`delivery` is "whole", "cut" (half of the body), "drip" (without end), "hang" or "drop" (none)."""

    body: bytes | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delivery: str = "whole"


@dataclass
class Request:
    path: str
    authorization: str | None
    fields: dict


class SpeechServer(ThreadingHTTPServer):
    """Gives the `answers` in order, and after them a tone for a text or `transcribe` of a sound."""

    def __init__(self, transcribe):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.transcribe = transcribe
        self.answers = []
        self.requests = []
        self.connections = 0
        self.asked = threading.Event()
        self.closing = threading.Event()

    def answer(self, request):
        self.requests.append(request)
        if self.answers:
            return self.answers.pop(0)
        match request.path:
            case "/v1/audio/speech":
                return Answer(encoded(tone_for(request.fields["input"])))
            case "/v1/audio/transcriptions":
                samples, _ = soundfile.read(io.BytesIO(request.fields["file"]), dtype="float32")
                return Answer({"text": self.transcribe(samples)})
        return Answer({"detail": "Not Found"}, 404)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections += 1
        with suppress(ConnectionError):  # a client that gives up
            super().handle()

    def do_POST(self):
        answer = self.server.answer(Request(self.path, self.headers["authorization"], self._fields()))
        self.server.asked.set()
        self.close_connection = answer.delivery != "whole"
        if answer.delivery == "hang":
            self.server.closing.wait()
        elif answer.delivery != "drop":
            self._send(answer)

    def _fields(self):
        kind, body = self.headers["content-type"], self.rfile.read(int(self.headers["content-length"]))
        if kind == "application/json":
            return json.loads(body)
        form = email.message_from_bytes(
            f"content-type: {kind}\r\n\r\n".encode() + body, policy=email.policy.HTTP
        )
        return {
            part.get_param("name", header="content-disposition"): part.get_content()
            for part in form.iter_parts()
        }

    def _send(self, answer):
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response_only(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        if answer.delivery != "drip":
            self.send_header("content-length", len(body))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if answer.delivery == "cut" else body)
        while answer.delivery == "drip" and not self.server.closing.wait(0.01):
            self.wfile.write(b" ")


@contextmanager
def speech_server(transcribe=lambda samples: "Hello."):
    with SpeechServer(transcribe) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
