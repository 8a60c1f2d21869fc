"""Judges whether the user has finished, from their words and their closing tone."""

import math
import re

from saywell.app.ports.audio import Samples, Transcript
from saywell.audio.hearing.judges.tone import ClosingTone, closing_tone

# A transcriber writes a full stop after half of all broken-off sentences, but is seldom this sure of it.
_SURE_OF_ENDING = 0.8
_SUREST = 0.99
# Its log-odds of an ending and the tone's must add up to this. docs/hearing.md says how it was chosen.
_ENOUGH_EVIDENCE = 6.2
_SENTENCE_END = re.compile(r"(?<!\.)[.?!。？！][\"'”)]?$")
# No English sentence is likely to end on one of these, whatever the transcriber thinks.
_DANGLING = re.compile(r"\b(?:a|an|the|and|or|but|because|if|my|your|um+|uh+|er)\W*$", re.IGNORECASE)


class WordsJudge:
    def is_finished(self, samples: Samples, transcript: Transcript) -> bool:
        if not _SENTENCE_END.search(transcript.text) or _DANGLING.search(transcript.text[-20:]):
            return False
        ending = _SURE_OF_ENDING if transcript.ending is None else min(transcript.ending, _SUREST)
        if not ending or (tone := closing_tone(samples)) is None:
            return ending >= _SURE_OF_ENDING
        return math.log(ending / (1 - ending)) + _evidence(tone) >= _ENOUGH_EVIDENCE


def _evidence(tone: ClosingTone) -> float:
    """Each sign is capped, so that no one of them decides."""
    moved, faded, trailed = (
        min(tone.semitones_moved, 6),
        min(tone.decibels_faded, 8),
        min(tone.seconds_trailed, 0.2),
    )
    return 0.45 * moved + 0.3 * faded + 20 * trailed
