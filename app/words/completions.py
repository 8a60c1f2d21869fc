"""Ranks file paths and command names by what has been typed of one."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator

_LONGEST_QUERY = 200  # characters


def _folded(text: str) -> str:
    """Some file systems keep an accent apart from its letter."""
    return unicodedata.normalize("NFC", text).casefold()


class CompletionIndex:
    def __init__(self, entries: Iterable[str]) -> None:
        """Of two that match equally well, the earlier comes first."""
        self._entries = list(entries)
        self._whole = [_folded(entry) for entry in self._entries]
        self._names = [entry.rpartition("/")[2] for entry in self._whole]

    def best(self, typed: str, count: int) -> list[str]:
        found: dict[int, None] = {}
        for at in self._matches(_folded(typed).replace("\\", "/")) if len(typed) <= _LONGEST_QUERY else ():
            found[at] = None
            if len(found) == count:
                break
        return [self._entries[at] for at in found]

    def _matches(self, typed: str) -> Iterator[int]:
        """Each pass is lazy, so the slow ones run only when the better ones leave room."""
        if not typed:
            return iter(range(len(self._entries)))
        in_order = re.compile("".join(f"[^{each}]*+{each}" for each in map(re.escape, typed))).match
        return itertools.chain(
            (at for at, name in enumerate(self._names) if name == typed or name.startswith(f"{typed}.")),
            (at for at, name in enumerate(self._names) if name.startswith(typed)),
            (at for at, name in enumerate(self._names) if typed in name),
            (at for at, whole in enumerate(self._whole) if typed in whole),
            (at for at, name in enumerate(self._names) if in_order(name)),
            (at for at, whole in enumerate(self._whole) if in_order(whole)),
        )
