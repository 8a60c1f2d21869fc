"""Judges whether the user has finished, from their words and their closing tone."""

import math
import re

from saywell.app.ports.audio import Samples, Transcript
from saywell.audio.hearing.judges.tone import ClosingTone, closing_tone

# For a transcriber that gives no chance of an ending. It writes a full stop after half of all broken-off
# sentences too.
_ENDING_WITH_A_STOP = 0.92
_SUREST = 0.9995
# In log-odds. docs/hearing.md says how these and the tone's weights were fitted.
ENDING_WEIGHT = 0.66
_USUAL_TONE = 2.6
_SENTENCE_END = re.compile(r"(?<!\.)[.?!。？！][\"'”)]?$")
# No English sentence is likely to end on one of these, whatever the transcriber thinks.
_DANGLING = re.compile(r"\b(?:a|an|the|and|or|but|because|if|my|your|um+|uh+|er)\W*$", re.IGNORECASE)


class WordsJudge:
    def doubt(self, samples: Samples, transcript: Transcript) -> float:
        ending = transcript.ending
        if ending is None:
            ending = _ENDING_WITH_A_STOP if _SENTENCE_END.search(transcript.text) else 0
        if not ending or _DANGLING.search(transcript.text[-20:]):
            return 1.0
        ending, tone = min(ending, _SUREST), closing_tone(samples)
        evidence = ENDING_WEIGHT * math.log(ending / (1 - ending)) + (_evidence(tone) if tone else 0)
        return 1 / (1 + math.exp(evidence))


def _evidence(tone: ClosingTone) -> float:
    """Each sign is capped, so that no one of them decides."""
    moved, faded, trailed = (
        min(tone.semitones_moved, 6),
        min(tone.decibels_faded, 8),
        min(tone.seconds_trailed, 0.2),
    )
    return 0.3 * moved + 0.16 * faded + 5.2 * trailed - _USUAL_TONE
