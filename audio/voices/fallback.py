"""An online voice that falls back to a local one."""

import logging
import time
from collections.abc import AsyncIterator, Callable

from saywell.app.ports.audio import ClipPart, Voice
from saywell.app.system.errors import SaywellError
from saywell.audio.voices.clips import checked_text

COOL_DOWN_SECONDS = 120.0  # outlasts most speeches, so the voice does not change back and forth within one

log = logging.getLogger(__name__)


class FallbackVoice:
    def __init__(
        self,
        online: Voice,
        local: Voice,
        report: Callable[[str], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`report` gets a message for the window when the local voice takes over, and "" when that ends."""
        self._online = online
        self._local = local
        self._report = report
        self._clock = clock
        self._failed_at: float | None = None
        self._reported = ""
        self.streams = online.streams

    async def start(self) -> None:
        """Both are made ready, so that taking over costs no wait. One that works is enough."""
        try:
            await self._online.start()
        except SaywellError as error:
            await self._local.start()
            self._fall_back(error)
            return
        try:
            await self._local.start()
        except SaywellError as error:
            log.warning("The online voice has no local one behind it yet: %s", error)

    async def synthesize(self, text: str, language: str) -> AsyncIterator[ClipPart]:
        checked_text(text)  # text that no voice takes is not the online voice's failure
        failed_at = self._failed_at
        if failed_at is None or self._clock() - failed_at >= COOL_DOWN_SECONDS:
            begun = False
            try:
                async for part in self._online.synthesize(text, language):
                    begun = True
                    yield part
            except SaywellError as error:
                self._fall_back(error)
                if begun:
                    raise  # one sentence has one voice, so Piper says it from its start at the retry
            else:
                if self._failed_at == failed_at:  # no other sentence has failed meanwhile
                    self._failed_at = None
                    self._report_change("")
                return
        async for part in self._local.synthesize(text, language):
            yield part

    async def close(self) -> None:
        await self._online.close()
        await self._local.close()

    def _fall_back(self, error: SaywellError) -> None:
        self._failed_at = self._clock()
        self._report_change(f"{error} The local voice is speaking instead.")

    def _report_change(self, message: str) -> None:
        if message != self._reported:
            self._reported = message
            self._report(message)
