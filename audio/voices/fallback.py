"""The voice that the user has chosen, with Piper to stand in for it."""

import logging
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import replace

from saywell.app.ports.audio import AudioError, ClipPart, Voice
from saywell.app.system.errors import SaywellError
from saywell.audio.voices.clips import checked_text

COOL_DOWN_SECONDS = 120.0  # outlasts most speeches, so the voice does not change back and forth within one

log = logging.getLogger(__name__)


class CannotSay(AudioError):
    """Raised before any sound, by a voice that is in order and may well say the next sentence."""


class FallbackVoice:
    def __init__(
        self,
        chosen: Voice,
        piper: Voice,
        report: Callable[[str], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`report` gets a message for the window when Piper takes over, and "" when that ends."""
        self._chosen = chosen
        self._piper = piper
        self._report = report
        self._clock = clock
        self._failed_at: float | None = None
        self._reported = ""
        self.streams = chosen.streams

    async def start(self) -> None:
        """Both are made ready, so that taking over costs no wait. One that works is enough."""
        try:
            await self._chosen.start()
        except SaywellError as error:
            await self._piper.start()
            self._reported = ""  # the user may have asked for this try
            self._fall_back(error)
            return
        self._recover()
        try:
            await self._piper.start()
        except SaywellError as error:
            log.warning("The chosen voice has no Piper behind it yet: %s", error)

    async def synthesize(self, text: str, language: str) -> AsyncIterator[ClipPart]:
        checked_text(text)  # text that no voice takes is not the chosen voice's failure
        failed_at, begun = self._failed_at, False
        if failed_at is None or self._clock() - failed_at >= COOL_DOWN_SECONDS:
            try:
                async for part in self._chosen.synthesize(text, language):
                    begun = True
                    yield part
            except SaywellError as error:
                self._fall_back(error)
                if begun:
                    raise  # one sentence has one voice, so Piper says it from its start at the retry
            else:
                if self._failed_at == failed_at:  # no other sentence has failed meanwhile
                    self._recover()
                return
        async for part in self._piper.synthesize(text, language):
            yield replace(part, by_stand_in=True)

    async def close(self) -> None:
        await self._chosen.close()
        await self._piper.close()

    def _fall_back(self, error: SaywellError) -> None:
        if not isinstance(error, CannotSay):
            self._failed_at = self._clock()
        self._report_change(f"{error} Piper is speaking instead.")

    def _recover(self) -> None:
        self._failed_at = None
        self._report_change("")

    def _report_change(self, message: str) -> None:
        if message != self._reported:
            self._reported = message
            self._report(message)
