"""Cuts a sentence into tokens from left to right, and says each exactly once.

A reader sees only the written text, never what another has made of it. So nothing can vanish unless the
reader of that very token leaves it out, and a character that no reader takes is said as written.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

from saywell.app.speech.speakable.lexicon import translate
from saywell.app.speech.speakable.lookalikes import Lookalikes

CONTEXT = 60  # characters that a reader can look back
PAUSE = ", "

_compiled = cache(re.compile)
_AMOUNT = re.compile(r"[$€£¥₹.]?\d")
_NEEDS_SPACE = re.compile(r"[\w,.;:!?%$€][\w$€£¥₹]")


class TokenKind(Enum):
    """What the next token needs to know of this one."""

    NUMBER = auto()
    MEASURE = auto()  # the end of an amount that has its unit or currency
    TIME = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    is_code: bool = False


@dataclass(slots=True)
class Token:
    match: re.Match[str]
    span: Span
    previous: TokenKind
    """The kind of the last token that was not silent."""
    scanner: "SentenceScanner"

    def __getitem__(self, group: int | str) -> str:
        return self.match[group] or ""

    @property
    def in_code(self) -> bool:
        return self.span.is_code

    @property
    def in_english(self) -> bool:
        return self.scanner.language == "en"

    def follows(self, pattern: str) -> re.Match[str] | None:
        start = self.match.start()
        return _compiled(f"(?:{pattern})$").search(self.match.string, max(0, start - CONTEXT), start)

    def precedes(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).match(self.match.string, self.match.end())

    def word(self, english: str) -> str:
        return translate(english, self.scanner.language)


ReadFunction = Callable[[Token], str | None]


@dataclass(frozen=True, slots=True)
class Reader:
    pattern: re.Pattern[str]
    read: ReadFunction
    """The token's words, or None to leave its characters to a later reader."""
    kind: TokenKind


def reads(pattern: str, kind: TokenKind = TokenKind.OTHER) -> Callable[[ReadFunction], Reader]:
    return lambda read: Reader(re.compile(pattern), read, kind)


@dataclass(frozen=True, slots=True)
class SentenceScanner:
    """Says a sentence. Of the readers for a token's first character, the first to take it wins."""

    at_letter: Sequence[Reader]
    at_digit: Sequence[Reader]
    at_sign: Sequence[Reader]
    language: str = "en"
    lookalikes: Lookalikes = field(default_factory=lambda: Lookalikes(""))

    def say(self, text: str, spans: Sequence[Span] = ()) -> str:
        """No token reaches from one of the spans into the next."""
        said, previous, reworded, after_digit = "", TokenKind.OTHER, False, False
        for span in spans or [Span(0, len(text))]:
            at = span.start
            while at < span.end:
                written, words, kind = self._read(text, at, span, previous)
                if after_digit and _AMOUNT.match(written):
                    said += PAUSE  # "20 5" is not twenty-five
                elif (reworded or words != written) and _NEEDS_SPACE.match(said[-1:] + words[:1]):
                    said += " "
                said += words
                at, reworded = at + len(written), words != written
                if words.strip():
                    previous, after_digit = kind, written[-1].isdecimal()
        return said

    def _read(self, text: str, at: int, span: Span, previous: TokenKind) -> tuple[str, str, TokenKind]:
        first = text[at]
        readers = self.at_letter if first.isalpha() else self.at_digit if first.isdecimal() else self.at_sign
        for reader in readers if first != " " else ():
            if (match := reader.pattern.match(text, at, span.end)) and match[0]:
                words = reader.read(Token(match, span, previous, self))
                if words is not None:
                    return match[0], words, reader.kind
        return first, first, TokenKind.OTHER
