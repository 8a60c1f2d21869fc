"""How a message names a file: @path, or @"path with spaces"."""

import re
from collections.abc import Iterator

_MENTION = re.compile(r'(?<![^\s(])@(?:"([^"\n]+)"|([^\s"]+))')
_BEING_TYPED = re.compile(r'(?<![^\s(])@(?:"([^"\n]*)|([^\s"]*))$')
_PUNCTUATION = ".,;:!?)"


def mention(path: str) -> str:
    return f'@"{path}"' if re.search(r"\s", path) else f"@{path}"


def mentioned(text: str) -> Iterator[tuple[str, ...]]:
    """For each mention, the paths that it may be: a sentence's marks or a line's number may follow one."""
    for found in _MENTION.finditer(text):
        bare = found[2] and found[2].rstrip(_PUNCTUATION)
        yield (found[1],) if found[1] else (found[2], bare, re.sub(r"(:\d+)+$", "", bare))


def being_typed(line: str) -> tuple[int, str] | None:
    """Where the mention at the end of this line begins, and its path so far."""
    found = _BEING_TYPED.search(line)
    return (found.start(), found[1] or found[2] or "") if found else None
