"""Decides which language to transcribe in, wherever Whisper runs."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence

from saywell.app.ports.audio import AudioError

LanguageChances = Mapping[str, float]
"""Whisper's probability of each language, by its code."""

# Evidence is the log-odds of a language against the present one, times the seconds of sound, since a word
# or two sounds like many languages. docs/hearing.md says how these were chosen.
_MOST_SECONDS = 3.0
_TO_SWITCH = 5.0
_TO_RETURN = 7.0  # to English, which Whisper leans to whenever it is unsure
_TO_BEGIN = 1.5  # between English and the system's language, until one has been heard clearly
_CLEAR = 0.7  # a probability, which a language needs that the user is not known to speak


class LanguageTracker:
    """Keeps the language last heard, until there is evidence of another that the user may speak."""

    def __init__(self, chosen: Sequence[str], known: Collection[str], system: str = "en") -> None:
        """With none `chosen`, the user may speak any."""
        if unknown := [code for code in chosen if code not in known]:
            raise AudioError(
                f'This Whisper model does not know the language "{unknown[0]}". '
                "Check hearing.language and hearing.languages."
            )
        self._possible = set(chosen or known)
        self._spoken = set(chosen) or {"en", system} & self._possible
        self.code = "en" if "en" in self._possible else chosen[0]
        self.follows = len(self._possible) > 1
        self._heard_clearly = False

    def hear(
        self, seconds: float, chances: LanguageChances, full_window: Callable[[], LanguageChances]
    ) -> None:
        """The full window is slow, so it is asked only before a change: a short one can be sure and wrong."""
        if self._likeliest(seconds, chances) != self.code:
            chances = full_window()
            self.code = self._likeliest(seconds, chances)
            self._spoken.add(self.code)
        self._heard_clearly |= seconds >= _MOST_SECONDS / 2 and chances[self.code] >= _CLEAR

    def _likeliest(self, seconds: float, chances: LanguageChances) -> str:
        candidates = (code for code in self._possible if code in self._spoken or chances[code] >= _CLEAR)
        best = max(candidates, key=chances.__getitem__)
        evidence = math.log((chances[best] + 1e-9) / (chances[self.code] + 1e-9)) * min(
            seconds, _MOST_SECONDS
        )
        return best if evidence >= self._enough_for(best) else self.code

    def _enough_for(self, code: str) -> float:
        if code in self._spoken and not self._heard_clearly:
            return _TO_BEGIN
        return _TO_RETURN if code == "en" else _TO_SWITCH
