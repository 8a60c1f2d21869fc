"""Tells a question about Saywell from an ordinary one, and finds its topic in the written help.

Each topic scores the question's words, in any order. A word that the help does not know is foreign, and
points to another subject: "How do I connect my agent?" is for the help, but not with "my estate agent".
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

import snowballstemmer  # type: ignore[import-untyped]

from saywell.app.words.commands.phrasings import plain
from saywell.resources import read_text

HELP = tomllib.loads(read_text("help.toml"))
UNKNOWN = "unknown"

LONGEST_QUESTION = 200  # characters; longer text only mentions Saywell in passing
HINT_POINTS, TERM_POINTS, PHRASE_POINTS = 1, 2, 3

_GREETING = r"(?:(?:hey|hi|hello|ok|okay)\W+)?"
_ADDRESS = re.compile(rf"^\W*{_GREETING}saywell\s*[,.!:]|,\s*saywell\W*$", re.IGNORECASE)
# With no comma to show it, the name is still a greeting before a whole question, or after one.
_UNMARKED_ADDRESS = re.compile(rf"^{_GREETING}saywell (?=wh|how|tell|please|give|\w+ (?:it|i|you|there)\b)")
_MISHEARD = re.compile(r"\b(?:say|sey|se|sa)[ -]?well?\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Match:
    """How well a question fits one topic."""

    topic: str
    has_phrase: bool
    terms: int
    hints: int

    @property
    def score(self) -> int:
        return PHRASE_POINTS * self.has_phrase + TERM_POINTS * self.terms + HINT_POINTS * self.hints


@dataclass(frozen=True, slots=True)
class _Topic:
    name: str
    phrases: re.Pattern[str]
    terms: set[str]  # stems, as the hints are
    hints: set[str]

    def match(self, text: str, stems: set[str]) -> _Match:
        has_phrase = bool(self.phrases.search(text))
        return _Match(self.name, has_phrase, len(stems & self.terms), len(stems & self.hints))


def topic_of(question: str, *, has_tools: bool = False) -> str | None:
    """None for an ordinary question, and UNKNOWN for one about Saywell that the help does not cover."""
    as_said = _without_address(question)
    if len(question) > LONGEST_QUESTION or _sign("writing_task").search(as_said):
        return None
    text = _sign("impersonal_you").sub("one", _without_address(_MISHEARD.sub("Saywell", question)))
    stems = _stems(text)
    best = max((topic.match(text, stems) for topic in _topics()), key=lambda match: match.score)
    foreign = len(stems - _vocabulary())
    if _sign("name").search(as_said):
        return best.topic if best.score > (HINT_POINTS if foreign else 0) else UNKNOWN
    if has_tools and _sign("request").search(text):  # "Can you run my tests?" is then a task
        return None
    fits = _fits_with_you if _sign("you").search(text) else _fits_without_you
    return best.topic if fits(text, best, foreign) else None


def _fits_with_you(text: str, match: _Match, foreign: int) -> bool:
    """One hint is enough, except in a request, which may be a task such as "Can you speed up the build"."""
    if _sign("request").search(text):
        return not foreign and match.score > HINT_POINTS
    if foreign:
        return match.score >= TERM_POINTS + foreign
    return match.score >= (HINT_POINTS if _sign("question").search(text) else TERM_POINTS)


def _fits_without_you(text: str, match: _Match, foreign: int) -> bool:
    """Any sign of another subject decides against the help."""
    if foreign or _sign("other_subject").search(text):
        return False
    if match.has_phrase:
        return True
    if _sign("how_to").search(text):  # hints are too little: "How do I send a file to the cloud?"
        return match.terms > 0
    return match.score >= TERM_POINTS and bool(_sign("personal").search(text))


def _without_address(text: str) -> str:
    match _UNMARKED_ADDRESS.sub("", plain(_ADDRESS.sub("", text))).split():
        case [*words, before, "saywell"] if before not in HELP["before_the_name"].split():
            return " ".join([*words, before])
        case words:
            return " ".join(words)


def _stems(text: str) -> set[str]:
    return set(snowballstemmer.stemmer("english").stemWords(text.split()))


def _pattern(choices: list[str]) -> re.Pattern[str]:
    def expanded(pattern: str) -> str:
        return re.sub(r"<(\w+)>", lambda piece: f"({expanded(HELP['pieces'][piece[1]])})", pattern)

    return re.compile(rf"\b(?:{expanded('|'.join(choices))})\b")


@cache
def _sign(name: str) -> re.Pattern[str]:
    return _pattern(HELP["signs"][name])


@cache
def _topics() -> list[_Topic]:
    return [
        _Topic(name, _pattern(topic["phrases"]), _stems(topic["terms"]), _stems(topic["hints"]))
        for name, topic in HELP["topics"].items()
    ]


@cache
def _vocabulary() -> set[str]:
    return _stems(HELP["common"]).union(*(topic.terms | topic.hints for topic in _topics()))
