"""Matches words against one language's file of phrasings."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from num2words import num2words

from saywell.resources import names_in, read_text

# Read now, since the core opens no file. Each is compiled when it is first needed.
_FILES = {language: read_text(f"commands/{language}.toml") for language in names_in("commands")}
_LARGEST_NUMBER = 99

_WORD = re.compile(r"([^\W_]+(?:['’][^\W_]+)*)(\s*[,.;:!?…—–]|\s+-)?")
_TOKEN = re.compile(r"[()\[\]|,]|<\??\w+>|\{\w+\}|[^\s()\[\]|,]+")
_NOTATION = {
    "(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", ",": "(?<=, )",
    "{name}": r"(?P<name>(?:\w+,? ){1,8}?)", "{words}": r"(?:\w+,? )+", "{digits}": r"(?:\d+,? )+",
}  # fmt: skip


class Situation(StrEnum):
    """When a phrasing counts. Each is a table of the file."""

    ANY = "commands"
    SPEAKING = "while_speaking"  # or just after a reading
    PAUSED = "while_paused"
    WORKING = "while_working"
    ASKING = "while_asking"  # for approval


def plain(text: str) -> str:
    """Its words without case, accents or apostrophes, as transcribers differ in all three."""
    bare = unicodedata.normalize("NFKD", re.sub("['’]", "", text.casefold()))
    return " ".join(re.findall(r"[^\W_]+", "".join(c for c in bare if not unicodedata.combining(c))))


@dataclass(frozen=True, slots=True)
class Words:
    text: str  # each plain word, a comma where a pause is marked after it, and a space
    starts: tuple[int, ...]  # of each in the utterance

    @classmethod
    def of(cls, utterance: str) -> "Words":
        found = list(_WORD.finditer(utterance))
        text = "".join(f"{plain(word[1]).replace(' ', '')}{',' * bool(word[2])} " for word in found)
        return cls(text, tuple(word.start() for word in found))


def unspaced(words: str) -> str:
    """Transcribers differ in where a name has spaces, but not in where a number has: 5 5 is not 55."""
    return re.sub(r"(?<!\d) | (?!\d)", "", words)


class Phrasings:
    def __init__(self, language: str) -> None:
        data = tomllib.loads(_FILES[language])
        self._pieces: dict[str, str] = data["pieces"]
        self._numbers = _numbers(language, data["ordinal_endings"])
        self._numbers |= {plain(word): n for word, n in data["numbers"].items()}
        self._cardinals = {plain(num2words(n, lang=language)): str(n) for n in range(_LARGEST_NUMBER + 1)}
        self._option_words = {plain(said): str(written) for said, written in data["options"].items()}
        openers = self._any(data["openers"])
        self._openers = {
            False: re.compile(openers),
            True: re.compile(f"{openers}|{self._any(data['objections'])}"),
        }
        self._closers = f"{self._any(data['closers'])}{{,3}}"
        self._murmurs = re.compile(f"{self._any(data['murmurs'])}{{1,4}}")
        self._commands = {
            (name, situation): self._whole(templates)
            for situation in Situation
            for name, templates in data[situation].items()
        }
        self.word_sets = {name: frozenset(plain(each).split()) for name, each in data["word_sets"].items()}
        self._prefixes = {name: re.compile(self._any(each)) for name, each in data["prefixes"].items()}

    def match(
        self, command: str, words: Words, *, may_object: bool, situations: Iterable[Situation] = ()
    ) -> tuple[int | None, str] | None:
        """The number and the name that go with it, when the words are this command and nothing else.

        With `may_object`, they may open with one of the file's objections. A consent may not.
        """
        patterns = [
            p for each in (Situation.ANY, *situations) for p in self._commands.get((command, each), ())
        ]
        for start in self._starts(words, may_object):
            for pattern in patterns:
                if found := pattern.fullmatch(words.text, start):
                    number, name = (plain(found.groupdict().get(slot) or "") for slot in ("number", "name"))
                    if not number or self._number(number) is not None:
                        return self._number(number), name
        return None

    def prefix_end(self, prefix: str, words: Words) -> int | None:
        """How many of the words are this prefix, with any openers before it."""
        for start in self._starts(words, may_object=prefix == "deny"):
            if found := self._prefixes[prefix].match(words.text, start):
                return words.text.count(" ", 0, found.end())
        return None

    def in_digits(self, word: str) -> str:
        """A plain word as it is, unless it is a cardinal number."""
        return self._cardinals.get(word, word)

    def as_option(self, name: str) -> str:
        """As agents write the name of a mode, a model or an effort: in English, and with digits."""
        words = [self._option_words.get(word, self.in_digits(word)) for word in name.split()]
        return self._option_words.get(name, " ".join(words))

    def is_murmur(self, words: Words) -> bool:
        return bool(self._murmurs.fullmatch(words.text))

    def _starts(self, words: Words, may_object: bool) -> list[int]:
        starts = [0]
        while opener := self._openers[may_object].match(words.text, starts[-1]):
            starts.append(opener.end())
        return starts

    def _number(self, words: str) -> int | None:
        """Two digits may also come one by one."""
        if words in self._numbers:
            return self._numbers[words]
        digits = [self._numbers.get(word, -1) for word in words.split()]
        return 10 * digits[0] + digits[1] if len(digits) == 2 and all(0 <= n <= 9 for n in digits) else None

    def _whole(self, templates: list[str]) -> list[re.Pattern[str]]:
        """One with no slot may be said several times over, as in "stop, please, stop it"."""
        simple = [each for each in templates if "{" not in each]
        patterns = [f"(?:{self._any(simple)}{self._closers}){{1,6}}"] * bool(simple)
        patterns += [self._any([each]) + self._closers for each in templates if each not in simple]
        return [re.compile(pattern) for pattern in patterns]

    def _any(self, templates: list[str]) -> str:
        longest_first = sorted(templates, key=len, reverse=True)
        return f"(?:{''.join(map(self._pattern, _TOKEN.findall('|'.join(longest_first))))})"

    def _pattern(self, token: str) -> str:
        if token == "{number}":
            words = sorted({word for number in self._numbers for word in number.split()})
            return f"(?P<number>(?:(?:{'|'.join(words)}),? ){{1,4}})"
        if token.startswith("<?"):
            return f"(?={self._any([self._pieces[token[2:-1]]])})"
        if token.startswith("<"):
            return self._any([self._pieces[token[1:-1]]])
        return _NOTATION.get(token) or "".join(f"{word},? " for word in plain(token).split())


def phrasings_for(language: str) -> list[Phrasings]:
    """That language's where there are some, and English, which every transcriber falls back on."""
    return [_loaded(each) for each in dict.fromkeys((language, "en")) if each in _FILES]


_loaded = cache(Phrasings)


def _numbers(language: str, ordinal_endings: list[str]) -> dict[str, int]:
    """Each ending takes the place of an ordinal's last letter, for another gender or case."""
    spelled: dict[str, int] = {}
    for n in range(_LARGEST_NUMBER + 1):
        ordinal = num2words(n, lang=language, to="ordinal")
        ordinals = [ordinal, num2words(n, lang=language, to="ordinal_num")]
        ordinals += [ordinal[:-1] + ending for ending in ordinal_endings]
        spelled |= {
            plain(word): n for word in [str(n), num2words(n, lang=language), *(ordinals if n else ())]
        }
    return spelled
