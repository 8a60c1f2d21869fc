"""Transcription by an OpenAI-compatible /audio/transcriptions server, or by whisper.cpp's own."""

import io
import re
import threading
import time
import wave
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import httpx
import numpy as np
from pydantic import BaseModel, ValidationError

from saywell.app.ports.audio import HEARING_RATE, Samples, Transcript
from saywell.app.system.network.sleep import SleepWatch
from saywell.app.words.hints import NO_HINTS, Hints
from saywell.audio.formats import as_pcm
from saywell.audio.speech_server import DROPPED, KEY_HINT, SpeechServer

DEADLINE_SECONDS = 30.0  # lets a server load a large model; failing sooner would lose the utterance
SHORTEST_SECONDS = 1.1  # servers refuse or ignore very short sound, and a quick "No" is a turn
MAX_BODY_BYTES = 1_000_000  # half a minute of words, with every detail that a server may add

_ROUTE = "/audio/transcriptions"
_WHISPER_CPP_ROUTE = "/inference"

# Hearing asks at every dip in speech, and gives most up within this. A request cannot be taken back.
_WAIT_FOR_CANCEL = 0.1

# What Whisper writes for sounds that are not words: [BLANK_AUDIO] anywhere, "(typing)" on a line of its own.
_SOUND_MARK = re.compile(r"(?<!\w)\[[A-Z_ ]{4,30}\]")
_ONLY_SOUNDS = re.compile(r"(?:[\s♪.]|\[[^\]]*+\]|\([^)]*+\)|\*[^*]*+\*)*+")


class _TranscriptionResult(BaseModel):
    text: str
    languages: Any = None  # those that gpt-transcribe heard

    @property
    def language(self) -> str:
        match self.languages:
            case [{"code": str(code)}]:
                return code.partition("-")[0].lower()
        return ""


@dataclass(frozen=True, slots=True)
class _ServerResponse:
    status: int
    body: bytes
    from_whisper_cpp: bool


class RemoteTranscriber:
    def __init__(
        self,
        base_url: str,
        model: str,
        api_key: str | None = None,
        language: str | None = None,
        key_hint: str = KEY_HINT,
    ) -> None:
        """Contacts no one. With no `language` the server detects it."""
        self._server = SpeechServer("transcription server", base_url, api_key, key_hint)
        self._url = self._server.route(
            _WHISPER_CPP_ROUTE if base_url.endswith(_WHISPER_CPP_ROUTE) else _ROUTE
        )
        self._fields = {"model": model, "response_format": "json"}
        if language:
            self._fields["languages[]" if "gpt-transcribe" in model else "language"] = language
        self._client = self._server.client(DEADLINE_SECONDS)
        self._sleep = SleepWatch()

    def transcribe(
        self, samples: Samples, cancelled: threading.Event | None = None, hints: Hints = NO_HINTS
    ) -> Transcript:
        """The hints are names from this computer, and stay on it."""
        if not samples.any():  # Whisper would invent words
            return Transcript("")
        if cancelled and cancelled.wait(_WAIT_FOR_CANCEL):
            return Transcript("")
        if self._sleep.slept():  # waiting on a dead connection would lose the utterance
            self._client.close()
            self._client = self._server.client(DEADLINE_SECONDS)
        wav = _as_wav(samples)
        answer = self._ask(wav)
        if answer.from_whisper_cpp and self._adapt_to_whisper_cpp(answer):
            answer = self._ask(wav)
        if answer.status != httpx.codes.OK:
            raise self._server.refused(answer.status, answer.body)
        try:
            result = _TranscriptionResult.model_validate_json(answer.body)
        except ValidationError:  # whisper.cpp gives its errors status 200
            raise self._server.refused(answer.status, answer.body) from None
        # whisper.cpp ends each segment with a newline, in the middle of a word too.
        words = _words(result.text, joiner="" if answer.from_whisper_cpp else " ")
        return Transcript(words, language=result.language)

    def close(self) -> None:
        self._client.close()

    def _adapt_to_whisper_cpp(self, answer: _ServerResponse) -> bool:
        """Whether anything changed, so that the request is worth making again."""
        before = (self._url, self._fields)
        # It takes no language to mean English, and would translate. Other servers refuse "auto".
        self._fields = {"language": "auto"} | self._fields
        if answer.status == httpx.codes.NOT_FOUND and self._url.path.endswith(_ROUTE):
            base = self._url.path.removesuffix(_ROUTE).removesuffix("/v1")
            self._url = self._url.copy_with(path=base + _WHISPER_CPP_ROUTE)
        return (self._url, self._fields) != before

    def _ask(self, wav: bytes) -> _ServerResponse:
        deadline = time.monotonic() + DEADLINE_SECONDS
        files = {"file": ("utterance.wav", wav, "audio/wav")}
        request = self._client.build_request("POST", self._url, data=self._fields, files=files)
        try:
            try:
                response = self._client.send(request, stream=True)
            except DROPPED:  # unlike a turn, a transcription can be repeated without harm
                response = self._client.send(request, stream=True)
            with closing(response):
                body = self._read(response, deadline)
        except (httpx.HTTPError, TimeoutError) as error:
            raise self._server.failed(error) from None
        return _ServerResponse(response.status_code, body, response.headers.get("server") == "whisper.cpp")

    def _read(self, response: httpx.Response, deadline: float) -> bytes:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise self._server.refused(response.status_code, b"")
            if time.monotonic() > deadline:  # the client's own timeout starts again with each byte
                raise TimeoutError
        return bytes(body)


def _as_wav(samples: Samples) -> bytes:
    padded = np.pad(samples, (0, max(0, round(SHORTEST_SECONDS * HEARING_RATE) - len(samples))))
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, HEARING_RATE, len(padded), "NONE", ""))
        wav.writeframes(as_pcm(padded))
    return file.getvalue()


def _words(text: str, joiner: str) -> str:
    spoken = joiner.join(line for line in text.splitlines() if not _ONLY_SOUNDS.fullmatch(line))
    return " ".join(_SOUND_MARK.sub(" ", spoken).split())
