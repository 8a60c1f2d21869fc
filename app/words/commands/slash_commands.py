"""An agent's slash command, as it is said: "slash compact, keep the tests"."""

import re
from collections.abc import Iterable

from saywell.app.words.commands.phrasings import Words, phrasings_for, plain

_LONGEST_NAME = 6  # words
_OPENING = 200  # characters, in which the name stands


def slash_command(utterance: str, names: Iterable[str], language: str) -> str | None:
    """As it would be typed. A name must be said exactly, since the agent runs a command unasked."""
    text = re.sub(r"^\s*/", "slash ", utterance)
    words = Words.of(text[:_OPENING])
    first = next(filter(None, (each.prefix_end("slash", words) for each in phrasings_for(language))), None)
    if first is None:
        return None
    said, by_letters = plain(words.text).split(), _by_letters(names)
    for end in range(min(len(said), first + _LONGEST_NAME), first, -1):
        if len(found := by_letters.get("".join(said[first:end]), [])) == 1:
            rest = text[words.starts[end] :] if end < len(said) else ""
            return f"/{found[0]} {rest if '. ' in rest else rest.rstrip('.')}".strip()
    return None


def _by_letters(names: Iterable[str]) -> dict[str, list[str]]:
    """Hyphens and spaces are not heard."""
    found: dict[str, list[str]] = {}
    for name in names:
        found.setdefault(plain(name).replace(" ", ""), []).append(name)
    return found
