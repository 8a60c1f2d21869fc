"""Whether the user has finished, judged from what they said."""

import re

from saywell.audio.ports import Samples, Transcript

# Whisper writes a full stop after half of all broken-off sentences, but is seldom this sure of it.
_SURE_OF_ENDING = 0.8
_SENTENCE_END = re.compile(r"(?<!\.)[.?!。？！][\"'”)]?$")
# No English sentence is likely to end on one of these, whatever the transcriber thinks.
_DANGLING = re.compile(r"\b(?:a|an|the|and|or|but|because|if|my|your|um+|uh+|er)\W*$", re.IGNORECASE)


class WordsJudge:
    def is_finished(self, samples: Samples, transcript: Transcript) -> bool:
        if not _SENTENCE_END.search(transcript.text) or _DANGLING.search(transcript.text[-20:]):
            return False
        return transcript.ending is None or transcript.ending >= _SURE_OF_ENDING
