"""The events of OpenAI's Realtime protocol that reading out a text takes. No I/O."""

from typing import Any

from pydantic import BaseModel

from saywell.audio.voices.decoding import PCM_RATE
from saywell.resources import read_text

ClientEvent = dict[str, Any]

_TAG = "reading"


def read_out(tag: str, text: str, voice: str) -> ClientEvent:
    """An out-of-band response: it sees no conversation, joins none, and has no tools."""
    return {
        "type": "response.create",
        "event_id": tag,  # comes back in an error, as the metadata does in the response
        "response": {
            "metadata": {_TAG: tag},
            "conversation": "none",
            "input": [],
            "tools": [],
            "tool_choice": "none",
            "instructions": f"{read_text('prompts/read_aloud.md')}\n{text}",
            "output_modalities": ["audio"],
            "audio": {"output": {"voice": voice, "format": {"type": "audio/pcm", "rate": PCM_RATE}}},
        },
    }


def cancel(response_id: str) -> ClientEvent:
    return {"type": "response.cancel", "event_id": f"cancel_{response_id}", "response_id": response_id}


class ErrorDetails(BaseModel):
    code: str | None = None
    message: str | None = None
    event_id: str | None = None


class _StatusDetails(BaseModel):
    reason: str | None = None
    error: ErrorDetails | None = None


class _Content(BaseModel):
    transcript: str | None = None


class _OutputItem(BaseModel):
    content: list[_Content] | None = None


class Response(BaseModel):
    id: str
    status: str | None = None
    status_details: _StatusDetails | None = None
    metadata: dict[str, str] | None = None
    output: list[_OutputItem] | None = None

    @property
    def tag(self) -> str:
        return (self.metadata or {}).get(_TAG, "")

    @property
    def transcript(self) -> str:
        """Of all its items, since the sound of all of them would be played."""
        return " ".join(part.transcript or "" for item in self.output or [] for part in item.content or [])

    @property
    def problem(self) -> ErrorDetails:
        details = self.status_details or _StatusDetails()
        return details.error or ErrorDetails(message=details.reason or self.status)


class ResponseEvent(BaseModel):
    response: Response


class AudioDelta(BaseModel):
    response_id: str
    delta: str


class ErrorEvent(BaseModel):
    error: ErrorDetails
