"""Cuts text into phrases, and keeps the sound of the latest so that nothing is synthesized twice."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from itertools import count

from saywell.app.ports.audio import ClipPart, Voice
from saywell.app.speech.speakable.breaks import first_clause
from saywell.app.speech.speakable.sentences import written_and_said

log = logging.getLogger(__name__)

# Holds an answer made ahead of the gate, the sentence that a pause returns to, and the usual notices.
_KEPT_CLIPS = 24
# The pauses of unhurried speech; the voices trim their own.
_SENTENCE_PAUSE = 0.18
_CLAUSE_PAUSE = 0.08


@dataclass(frozen=True, slots=True)
class Phrase:
    """What is synthesized in one go: a sentence, or part of the first one."""

    sentence: int
    text: str
    pause: float
    written: str  # the whole sentence, as it stands on screen


def phrases(text: str, language: str, voice: Voice) -> Iterator[Phrase]:
    for index, (written, sentence) in enumerate(written_and_said(text, language)):
        # A cut harms the melody, but is worth it where the first sound waits for the whole first phrase.
        clause, rest = first_clause(sentence) if index == 0 and not voice.streams else (sentence, "")
        yield Phrase(index, clause, _CLAUSE_PAUSE if rest else _SENTENCE_PAUSE, written)
        if rest:
            yield Phrase(index, rest, _SENTENCE_PAUSE, written)


class Synthesis:
    """One phrase's sound. Each part is made once, when it is first wanted."""

    def __init__(self, source: AsyncIterator[ClipPart]) -> None:
        self._source = source
        self._parts: list[asyncio.Task[ClipPart | None]] = []
        self._by_stand_in = False
        self.is_reusable = True

    async def parts(self) -> AsyncIterator[ClipPart]:
        for index in count():
            if index == len(self._parts):
                self._parts.append(asyncio.create_task(self._next()))
                self._parts[-1].add_done_callback(_log_failure)  # it may go unawaited
            if not (part := await asyncio.shield(self._parts[index])):
                return
            self._by_stand_in = part.by_stand_in
            yield part

    def abort(self) -> None:
        """Ends the work on a part, if there is any. Next time, the chosen voice may be back."""
        if (self._parts and self._parts[-1].cancel()) or self._by_stand_in:
            self.is_reusable = False

    async def _next(self) -> ClipPart | None:
        try:
            return await anext(self._source, None)
        except Exception:
            self.is_reusable = False
            raise


class ClipCache:
    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[Voice, str, str], Synthesis] = OrderedDict()

    def synthesis(self, voice: Voice, text: str, language: str) -> Synthesis:
        key = (voice, text, language)
        if key not in self._kept or not self._kept[key].is_reusable:
            self._kept[key] = Synthesis(voice.synthesize(text, language))
        self._kept.move_to_end(key)
        while len(self._kept) > _KEPT_CLIPS:
            self._kept.popitem(last=False)[1].abort()
        return self._kept[key]

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1].abort()


def _log_failure(part: asyncio.Task[ClipPart | None]) -> None:
    if not part.cancelled() and (error := part.exception()):
        log.info("Synthesis failed (%s)", type(error).__name__)  # its message may quote the words
