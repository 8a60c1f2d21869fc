"""Finds the name of an agent or a project in an utterance. A mistake sends words to the wrong party."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from saywell.app.words.addressing.names_aloud import sounds, spellings

Names = Mapping[str, Sequence[str]]  # of each agent

_GREETING = re.compile(r"\W*(?:(?:hey|hi|hello|ok|okay)\W+)?", re.IGNORECASE)
_WORD = re.compile(r"(?:[ _./'’-]| ?& ?)?[^\W_]+[+#]*")
_PAUSE = re.compile(r"\s*(?:[,:，、]|[.!?。](?=\s|$)|$)\s*")
# Whisper often drops the comma. These words begin a request, and seldom follow a name that is a subject.
_REQUEST = re.compile(
    r" (?=(?:what|who|where|when|why|how|please|tell me|show me"
    r"|(?:can|could|would|will|do|did|are|have) you)\b)",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r" (?=(?:add|build|check|commit|create|delete|deploy|explain|find|fix|make|open|push|read|remove|rename"
    r"|review|run|start|stop|test|update|write) (?:the|a|an|it|this|that|all|my|our)\b)",
    re.IGNORECASE,
)
_PLURAL = re.compile(r"\w+s", re.IGNORECASE)  # "Workers run the job twice" is a statement
# Folders have such names, but "test what happens" and "build please" are orders.
_VERB = re.compile(
    "benchmark|build|check|debug|demo|deploy|document|explain|explore|find|fix|learn|list|log|monitor|note"
    "|plan|profile|report|research|review|run|search|see|show|study|test|track|try|watch",
    re.IGNORECASE,
)
_LONGEST_NAME = 10  # words
_NAMES_KEPT = 1024


def addressed(words: str, names: Names, language: str = "en") -> tuple[list[str], str] | None:
    """The agents whose name begins these words, and the words after it."""
    greeting = _GREETING.match(words)
    found = None
    for start in dict.fromkeys((greeting.end() if greeting else 0, 0)):  # as in "hello-world"
        position = start
        for _ in range(_LONGEST_NAME):
            if not (word := _WORD.match(words, position)):
                break
            position = word.end()
            said = words[start:position]
            rest = _after_name(said, words, position)
            if rest and (agents := called(said, names, language)):
                found = agents, words[rest.end() :]
    return found


def _after_name(name: str, words: str, end: int) -> re.Match[str] | None:
    """What shows that the name is not the beginning of a sentence."""
    if (pause := _PAUSE.match(words, end)) or _VERB.fullmatch(name):
        return pause
    return _REQUEST.match(words, end) or (None if _PLURAL.fullmatch(name) else _ORDER.match(words, end))


def called(said: str, names: Names, language: str = "en") -> list[str]:
    """The agents that have this name, or else those with one that sounds like it."""
    for kind, heard in enumerate((spellings(said, language), sounds(said, language))):
        agents = [
            agent
            for agent, known in names.items()
            if any(heard & _forms(name, language)[kind] for name in known)
        ]
        if agents:
            return agents
    return []


@lru_cache(_NAMES_KEPT)
def _forms(name: str, language: str) -> tuple[set[str], set[str]]:
    return spellings(name, language), sounds(name, language)
