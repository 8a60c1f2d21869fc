"""Finds an agent's name at the start of an utterance. A mistake sends words to the wrong party."""

import re
from collections.abc import Mapping

_GREETING = re.compile(r"\W*(?:(?:hey|hi|hello|ok|okay)\W+)?", re.IGNORECASE)
_WORD = re.compile(r"[ _-]?([^\W_]+)")
_PAUSE = re.compile(r"\s*(?:[,:，、]|[.!?。](?=\s|$)|$)\s*")
# Whisper often drops the comma. These words begin a request, and seldom follow a name that is a subject.
_REQUEST = re.compile(
    r" (?=(?:what|who|where|when|why|how|please|tell me|show me"
    r"|(?:can|could|would|will|do|did|are|have) you)\b)",
    re.IGNORECASE,
)
# Letters that a transcriber mixes up in a name that it does not know: "Frita" comes as "Frida".
_ALIKE = str.maketrans("dbkzy", "tpcsi")
_LONGEST_NAME = 3  # words


def addressee(words: str, names: Mapping[str, tuple[str, ...]]) -> tuple[str, str] | None:
    """The agent, and the words after its name. Two agents whose names sound alike are neither."""
    greeting = _GREETING.match(words)
    position, said, found = greeting.end() if greeting else 0, "", None
    for _ in range(_LONGEST_NAME):
        if not (word := _WORD.match(words, position)):
            break
        position, said = word.end(), said + word[1]
        if rest := _PAUSE.match(words, position) or _REQUEST.match(words, position):
            exact = [agent for agent, known in names.items() if _letters(said) in map(_letters, known)]
            alike = exact or [agent for agent, known in names.items() if _sound(said) in map(_sound, known)]
            if len(alike) == 1:
                found = alike[0], words[rest.end() :]
    return found


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _sound(name: str) -> str:
    return re.sub(r"(.)\1", r"\1", _letters(name).translate(_ALIKE))
