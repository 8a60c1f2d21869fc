"""Answers questions about Saywell from a written help. Left to the model, it invents buttons.

A question is for the help when it has a topic's cue, and either names Saywell or has no word that is foreign
to the topic. So "How do I connect my agent?" is, and "How do I connect my estate agent with a buyer?" is not.
With no cue, a question on how to do something is for the help when all its words are the help's own: whoever
asks "How do I quit?" here means Saywell, and "How do I quit smoking?" does not.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from saywell.app.words.phrasings import plain
from saywell.resources import read_text

LONGEST_QUESTION = 200  # characters; longer text only mentions Saywell in passing

_HELP = tomllib.loads(read_text("help.toml"))
_SOURCE = "*From Saywell's written help.*"
_MISHEARD = re.compile(r"\b(?:say|sey|se|sa)[ -]?well?\b", re.IGNORECASE)
# "How do I mute you?" is about Saywell as surely as if it had the name.
_NAME = re.compile(r"\bsaywells?\b|\bthis app\b|\bhow (?:do|can) i (?!thank)\w+ your?\b")
_ADDRESS = re.compile(r"^\W*(?:(?:hey|hi|hello|ok|okay)\W+)?saywell\s*[,.!:]|,\s*saywell\W*$", re.IGNORECASE)
# With no comma to show it, the name is still a greeting before a whole question, or after one.
_UNMARKED_ADDRESS = re.compile(
    r"^(?:(?:hey|hi|hello|ok|okay) )?saywell (?=wh|how|tell|please|give|\w+ (?:it|i|you|there)\b)"
)
_POLITE_YOU = re.compile(r"\byou(?= (?:please )?(?:tell|explain|give|show|describe|list|say|know|think) \w)")
_TAKES_AN_OBJECT = set(_HELP["before_the_name"].split())
_HOW_TO = re.compile(_HELP["how_to"])
_TASK = re.compile(r"\b(?:write|draft|translate|spell|rhymes?|poem|story|joke|haiku|slogan|letters)\b")


@dataclass(frozen=True, slots=True)
class _Topic:
    cue: re.Pattern[str]
    subject: re.Pattern[str]
    words: frozenset[str]


def topic_of(question: str) -> str | None:
    """None for an ordinary question, and "unknown" for one about Saywell that the help does not cover."""
    if len(question) > LONGEST_QUESTION:
        return None
    as_said, as_meant = (_without_address(text) for text in (question, _MISHEARD.sub("Saywell", question)))
    as_meant = _POLITE_YOU.sub("one", as_meant)
    names_saywell = bool(_NAME.search(as_said)) and not _TASK.search(as_said)
    for name, topic in _topics().items():
        if topic.cue.search(as_meant) and (names_saywell or topic.words.issuperset(as_meant.split())):
            return name
    if names_saywell or _is_a_how_to(as_meant):
        for name, topic in _topics().items():
            if topic.subject.search(as_meant):
                return name
    return "unknown" if names_saywell else None


def written_answer(question: str, *, voice: bool) -> str | None:
    if (name := topic_of(question)) is None:
        return None
    topic = _HELP["topics"].get(name) or {
        "speech": _HELP["unknown"],
        "more": _HELP["topics"]["about"]["more"],
    }
    spoken = f"\n\n<spoken>{topic['speech']}</spoken>" if voice else ""
    return f"{topic['speech']}\n\n{topic['more']}\n\n{_SOURCE}{spoken}"


def _is_a_how_to(question: str) -> bool:
    known = frozenset().union(*(topic.words for topic in _topics().values()))
    return bool(_HOW_TO.search(question)) and known.issuperset(question.split())


def _without_address(text: str) -> str:
    match _UNMARKED_ADDRESS.sub("", plain(_ADDRESS.sub("", text))).split():
        case [*words, before, "saywell"] if before not in _TAKES_AN_OBJECT:
            return " ".join([*words, before])
        case words:
            return " ".join(words)


@cache
def _topics() -> dict[str, _Topic]:
    def expanded(pattern: str) -> str:
        return re.sub(r"<(\w+)>", lambda piece: f"({_HELP['pieces'][piece[1]]})", rf"\b(?:{pattern})\b")

    def cue(cues: list[str], keywords: str) -> re.Pattern[str]:
        return re.compile(f"{expanded('|'.join(cues))}|^(?=.*{expanded('<self>')}).*{expanded(keywords)}")

    return {
        name: _Topic(
            cue(each["cues"], each["keywords"]),
            re.compile(expanded(each["subjects"])),
            frozenset(f"{_HELP['common']} {each['words']}".split()),
        )
        for name, each in _HELP["topics"].items()
    }
