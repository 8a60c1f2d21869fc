"""Finds the paths and names of one text that would sound the same in their usual short form."""

import re
from collections import Counter
from functools import cached_property

_SEARCHED_CHARS = 30_000  # half an hour of speech, and little enough not to delay the first sentence
_DEEPEST = 12  # folders that are compared

_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_PATH = re.compile(r"(?:[A-Za-z\d_.@~$+{}/\\-]|(?<=/)[\[(][\w.\[\]]+[\])](?=/)|(?<=/):)++")
_CODE = re.compile(r"```.*?(?:```|\Z)|`([^`\n]+)`", re.DOTALL)


def path_parts(path: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", path) if part]


class Lookalikes:
    def __init__(self, markdown: str) -> None:
        self._text = markdown[:_SEARCHED_CHARS]

    def parts_needed(self, parts: list[str]) -> int:
        """How many of a path's last parts tell it from every other path."""
        counts = range(1, len(parts))
        return next((count for count in counts if self._endings[tuple(parts[-count:])] < 2), len(parts))

    def has_twin(self, name: str) -> bool:
        """Whether another name in code differs from it only in capitals and underscores."""
        return self._names[name.lower().replace("_", "")] > 1

    @cached_property
    def _endings(self) -> Counter[tuple[str, ...]]:
        found = (path.rstrip(".") for path in _PATH.findall(_LINK_TARGET.sub(" ", self._text)))
        paths = {tuple(path_parts(path)) for path in found if re.search(r"[./\\]", path)}
        return Counter(path[-count:] for path in paths for count in range(1, min(len(path), _DEEPEST) + 1))

    @cached_property
    def _names(self) -> Counter[str]:
        names = set(re.findall(r"\w+", " ".join(_CODE.findall(self._text))))
        return Counter(name.lower().replace("_", "") for name in names)
