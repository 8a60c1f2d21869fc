"""The names and terms that a transcriber is told to expect."""

from bisect import bisect_left
from collections.abc import Iterable

from saywell.app.words.english import letters


class Hints:
    """Make it ahead of the utterance. Using it costs the same with ten terms as with 100,000."""

    def __init__(self, terms: Iterable[str] = (), prompt: str = "") -> None:
        """Each term as it is said. Only its letters count, so "late_fee" is also "Late fee" and "latefee".

        `prompt` is the few that matter most, for a transcriber that can only read them as text.
        """
        self.prompt = prompt
        self._lists = [spellings] if (spellings := sorted(set(map(letters, terms)))) else []

    def __bool__(self) -> bool:
        return bool(self._lists or self.prompt)

    def __add__(self, other: "Hints") -> "Hints":
        """The terms of both, at no cost, with this one's prompt."""
        both = Hints(prompt=self.prompt)
        both._lists = self._lists + other._lists
        return both

    def first_with(self, start: str) -> str | None:
        """The letters of the first term that begins with these, which is `start` itself if that is one."""
        first = None
        for spellings in self._lists:
            index = bisect_left(spellings, start)
            if index < len(spellings) and (found := spellings[index]).startswith(start):
                first = min(first or found, found)
        return first

    def has_more_in(self, text: str, than: str) -> bool:
        """Whether the first text holds a term that the second lacks. It reads all the terms."""
        text, than = letters(text), letters(than)
        return any(term in text and term not in than for spellings in self._lists for term in spellings)


NO_HINTS = Hints()
