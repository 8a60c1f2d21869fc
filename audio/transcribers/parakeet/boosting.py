"""Scores a guess for the hinted terms that it spells, letter by letter, whatever its tokens."""

from dataclasses import dataclass

from saywell.app.words.hints import Hints

# In nats. Among thousands of terms, any few letters are one, so the first of them earn nothing.
_FREE_LETTERS = 3
_PER_LETTER = 0.8
_MOST = 5.0


@dataclass(frozen=True, slots=True)
class Boost:
    """A term counts from a word's start to a word's end."""

    earned: float = 0.0
    begun: tuple[tuple[str, float], ...] = ()  # the letters so far, and what had been earned before them
    on_trial: bool = False  # the guess took a less likely token for a term, and ends if that is not finished

    def after(self, hints: Hints, letters: str, *, new_word: bool, likeliest: bool) -> "Boost | None":
        """With one more token. None if the guess is not worth following."""
        earned = self._settled(hints) if new_word else self.earned
        on_trial = self.on_trial and earned == self.earned
        starts = (("", earned), *self.begun) if new_word and not on_trial else self.begun
        longer = ((start + letters, before) for start, before in starts)
        begun = tuple(each for each in longer if hints.first_with(each[0]) is not None)
        if not likeliest and not (letters and begun):
            return None
        return Boost(earned, begun, on_trial or not likeliest) if begun or not on_trial else None

    @property
    def letters_begun(self) -> int:
        return max((len(start) for start, _ in self.begun), default=0)

    @property
    def hoped(self) -> float:
        """The most that it can have once the terms that it has begun are finished."""
        return max([self.earned, *(before + _MOST for _, before in self.begun)])

    def at_end(self, hints: Hints) -> float | None:
        earned = self._settled(hints)
        return None if self.on_trial and earned == self.earned else earned

    def _settled(self, hints: Hints) -> float:
        whole = (before + _worth(start) for start, before in self.begun if hints.first_with(start) == start)
        return max([self.earned, *whole])


def _worth(letters: str) -> float:
    return min(_MOST, _PER_LETTER * max(0, len(letters) - _FREE_LETTERS))
