"""Pipecat's Whisper service as the transcriber."""

import asyncio
from pathlib import Path

from saywell.app.ports.audio import AudioError, CancelToken, Samples, Transcript
from saywell.app.words.hints import NO_HINTS, Hints
from saywell.audio.formats import as_pcm
from saywell.audio.pipecat_library import importing_pipecat


class PipecatTranscriber:
    def __init__(self, folder: Path, language: str | None = None) -> None:
        with importing_pipecat():
            from pipecat.services.whisper.stt import WhisperSTTService

        settings = WhisperSTTService.Settings(model=str(folder), language=language)
        try:
            self._service = WhisperSTTService(device="cpu", compute_type="int8", settings=settings)
        except (RuntimeError, ValueError) as error:
            raise AudioError(f"The Whisper model in {folder} cannot be loaded: {error}") from error

    def transcribe(
        self, samples: Samples, cancelled: CancelToken | None = None, hints: Hints = NO_HINTS
    ) -> Transcript:
        return Transcript(asyncio.run(self._text(samples, hints.prompt)))

    async def _text(self, samples: Samples, prompt: str) -> str:
        # The public way to change a setting needs a running pipeline.
        self._service._settings.hotwords = prompt or None  # type: ignore[attr-defined]
        frames = self._service.run_stt(as_pcm(samples))
        return " ".join("".join([getattr(frame, "text", "") async for frame in frames]).split())
