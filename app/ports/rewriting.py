"""The ports of the models that rewrite a text, each in one request apart from the conversation."""

from typing import Protocol


class Narrator(Protocol):
    async def narrate(self, response: str, question: str) -> str:
        """A short, checked speech for a response, without its question. Raises SaywellError with none."""

    async def close(self) -> None: ...


class TranscriptCleaner(Protocol):
    async def start(self) -> None:
        """Get ready, so that the first request is quick, or raise SaywellError."""

    async def clean(self, text: str) -> str:
        """The corrected transcript, or `text` itself when there is none in time that can be trusted."""

    async def close(self) -> None: ...
