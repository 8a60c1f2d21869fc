"""Finds the wake word at the start of a transcript."""

import itertools
import re
from collections.abc import Callable

from saywell.app.words.english import letters, one_slip_apart, sound

MOST_OPENERS = 3  # "Um, okay, hey": after more, the word is in mid-sentence
EXTRA_WORDS = 2  # that a transcriber may split the wake word into, beyond its own
FEWEST_SOUNDS_FOR_A_SLIP = 5  # in a shorter name, one sound makes it someone else's

_OPENER = re.compile(r"hey|hay|hi|hello|ok|okay|oh|so|well|yo|ah+|u+[hm]+|erm?|hm+", re.IGNORECASE)
_UNSPACED = r"\u3040-\u30ff\u4e00-\u9fff"  # Japanese and Chinese, where any character may end a word
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|(?<=\w)['’](?=\w))+")
_PAUSE = re.compile(r"(?:\s|[,.!?:;…–—，。！？、-]++(?![0-9A-Za-z])|[,!?…–—，。！？、])*")
_SPELLINGS = {"ok": "okay", "hay": "hey"}


def after_wake_word(text: str, wake_word: str, is_ordinary: Callable[[str], bool]) -> str | None:
    """The words after it, which may be none; or None when the text does not begin with it."""
    wanted = _WORD.findall(wake_word)
    longest = len(wanted) + EXTRA_WORDS
    words = list(itertools.islice(_WORD.finditer(text), MOST_OPENERS + longest)) if wanted else []
    for first, opening in enumerate(words[: MOST_OPENERS + 1]):
        for last in range(first, min(first + longest, len(words))):
            rest = text[words[last].end() :]
            compound = re.match(r"-\w", rest)  # "computer-generated"
            if not compound and _is_heard([word[0] for word in words[first : last + 1]], wanted, is_ordinary):
                return _PAUSE.sub("", rest, count=1).rstrip()
        if not _OPENER.fullmatch(opening[0]):
            break
    return None


def _is_heard(words: list[str], wanted: list[str], is_ordinary: Callable[[str], bool]) -> bool:
    heard, said = _sounds(words), _sounds(wanted)
    if heard == said or letters("".join(words)) == letters("".join(wanted)):
        return True
    # Ordinary words were most likely said as written: a "commuter" is not calling "computer".
    may_slip = len(said) >= FEWEST_SOUNDS_FOR_A_SLIP
    return may_slip and one_slip_apart(heard, said) and not all(map(is_ordinary, words))


def _sounds(words: list[str]) -> str:
    return "".join(sound(_SPELLINGS.get(word.casefold(), word)) for word in words)
