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
        self._spellings = sorted(set(map(letters, terms)))

    def __bool__(self) -> bool:
        return bool(self._spellings or self.prompt)

    def first_with(self, start: str) -> str | None:
        """The letters of the first term that begins with these, which is `start` itself if that is one."""
        index = bisect_left(self._spellings, start)
        found = self._spellings[index] if index < len(self._spellings) else ""
        return found if found.startswith(start) else None


NO_HINTS = Hints()
