"""What holds for Whisper's text wherever the model runs: its language, and its loops."""

import re
from collections.abc import Callable, Collection

from saywell.audio.ports import HEARING_RATE, AudioError, Samples

# A word or two sounds like many languages, so only this much, this clearly, changes the language.
_SECONDS_TO_SWITCH = 2.0
_CERTAINTY_TO_SWITCH = 0.8
_CERTAINTY_TO_DOUBT = 0.6
LOOP_COMPRESSION = 2.4  # Whisper's own sign of a loop

_REPEAT = re.compile(
    r"\b(\w+)(?:(?:\W+\1\b){2}|[.,!?]+ \1\b)|\b(\w+(?:\W+\w+){1,110}?)\W+\2\b", re.IGNORECASE
)
_LOOP = re.compile(r"\b(\w.{0,700}?)(?:\W+\1\b)+", re.IGNORECASE)


class Language:
    """The one that was set, or else the one that was last heard clearly."""

    def __init__(self, chosen: str | None, known: Collection[str]) -> None:
        if chosen and chosen not in known:
            raise AudioError(
                f'This Whisper model does not know the language "{chosen}". Check hearing.language.'
            )
        self._follows = chosen is None and len(known) > 1
        self.code = chosen or "en"

    def doubts(self, samples: Samples, detect: Callable[[], tuple[str, float]]) -> bool:
        """Whether this speech may be in another language. `detect` gives a code and how sure it is."""
        if not self._follows or len(samples) < _SECONDS_TO_SWITCH * HEARING_RATE:
            return False
        code, certainty = detect()
        return code != self.code and certainty >= _CERTAINTY_TO_DOUBT

    def detected(self, code: str, certainty: float) -> None:
        if certainty >= _CERTAINTY_TO_SWITCH:
            self.code = code


def repeats(text: str) -> bool:
    """It may be a loop, or the user may really have said something twice."""
    return bool(_REPEAT.search(text))


def first_round(loop: str) -> str:
    """All of a loop that was really said."""
    return _LOOP.sub(r"\1", loop)
