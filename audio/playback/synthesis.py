"""Cuts text into phrases, and caches the latest clips so that nothing is synthesized twice."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass

from saywell.app.ports.audio import Clip, Voice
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


def phrases(text: str, language: str) -> Iterator[Phrase]:
    for index, (written, sentence) in enumerate(written_and_said(text, language)):
        # The first sound waits for the first phrase, so that one is kept short.
        clause, rest = first_clause(sentence) if index == 0 else (sentence, "")
        yield Phrase(index, clause, _CLAUSE_PAUSE if rest else _SENTENCE_PAUSE, written)
        if rest:
            yield Phrase(index, rest, _SENTENCE_PAUSE, written)


class ClipCache:
    def __init__(self) -> None:
        self._clips: OrderedDict[tuple[Voice, str, str], asyncio.Task[Clip]] = OrderedDict()

    async def clip(self, voice: Voice, text: str, language: str) -> Clip:
        key = (voice, text, language)
        task = self._clips.get(key)
        if task is None or (task.done() and task.exception()):
            task = self._clips[key] = asyncio.create_task(voice.synthesize(text, language))
            task.add_done_callback(_log_failure)  # it may go unawaited
        self._clips.move_to_end(key)
        while len(self._clips) > _KEPT_CLIPS:
            self._clips.popitem(last=False)[1].cancel()
        return await asyncio.shield(task)

    def close(self) -> None:
        while self._clips:
            self._clips.popitem()[1].cancel()


def _log_failure(synthesis: asyncio.Task[Clip]) -> None:
    if not synthesis.cancelled() and (error := synthesis.exception()):
        log.info("Synthesis failed (%s)", type(error).__name__)  # its message may quote the words
