"""The user's names and terms, which steer the transcriber and mend its near misses.

A wrong mend changes what the user said, so the more ordinary the words, the closer they must be:

- One ordinary word is never mended: "cloud" is not "Claude".
- Several ordinary words must sound just like the term: "pie torch" is "PyTorch".
- A word that is not ordinary may be one sound off in the middle of a long term: "expresso".
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from saywell.app.words import english
from saywell.app.words.dictionary import is_ordinary, ordinary_words
from saywell.app.words.english import letters, one_slip_apart, sound
from saywell.app.words.hints import Hints
from saywell.app.words.terms import read_terms

PROMPT_BYTES = 400  # about 150 of the 223 tokens that Whisper reads; each one slows every transcript
ECHO_TERMS = 3  # fewer could well be the user's answer to "Which ones?"
MOST_WORDS = 4  # that one term is looked for across
FEWEST_SOUNDS = 4  # shorter terms sound like too much else
FEWEST_SOUNDS_FOR_A_SLIP = 7  # in shorter terms, one sound is what tells "Maria" from "Marta"

# A word that stands alone: no part of a path, an address, an identifier or a contraction.
_WORD = re.compile(r"(?<![\w/\\@])(?<!\w[.'’])[^\W\d_]++(?![\w/\\@]|\.\w|['’](?!s\b)\w)")
_TERM_PART = re.compile(r"[A-Z]?[a-z]+(?![^\W\dA-Z_])|[^\W_]+")
_GAPS = (" ", "-")


class _Mend(NamedTuple):
    """Of those that overlap, the one that sorts first is made."""

    slips: int
    shortness: int
    start: int
    end: int
    text: str


class Vocabulary:
    """A term written "heard => meant" also replaces exactly those words, and "heard =>" drops them.

    With any terms, making one reads a word list, which takes a moment.
    """

    def __init__(self, terms: Sequence[str]) -> None:
        entries = list(read_terms(terms))
        meant = list(dict.fromkeys(term for _, term in entries if letters(term)))
        self._rules = [(_exactly(heard), term) for heard, term in entries if heard and term]
        self._unwanted = [_with_its_gap(heard) for heard, term in entries if not term]
        # Digits and symbols, as in "S3" and "C++", are not heard in the letters.
        mendable = [term for term in meant if re.fullmatch(r"(?:[^\W\d_]|[ .'’-])+", term)]
        self._spellings = {letters(term): term for term in mendable}
        self._sounds: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for term in mendable:
            for said in _ways_to_say(term):
                self._sounds[_ends(said)].append((said, term))
        sizes = itertools.accumulate(len(f"{term}, ".encode(errors="replace")) for term in meant)
        self._prompted = [term for term, size in zip(meant, sizes, strict=True) if size <= PROMPT_BYTES]
        self.prompt = f"{', '.join(self._prompted)}." if self._prompted else ""
        self.hints = Hints(meant, self.prompt)
        if meant:
            ordinary_words()  # now, so that no utterance waits for it

    def mend(self, text: str) -> str:
        made, taken = [], bytearray(len(text))
        for mend in sorted([*self._ruled(text), *self._near_misses(text)]):
            if not any(taken[mend.start : mend.end]):
                taken[mend.start : mend.end] = b"\1" * (mend.end - mend.start)
                made.append(mend)
        pieces, done = [], 0
        for mend in sorted(made, key=lambda mend: mend.start):
            pieces += [text[done : mend.start], mend.text]
            done = mend.end
        text = "".join(pieces) + text[done:]
        for unwanted in self._unwanted:
            text = unwanted.sub("", text)
        return text

    def is_echo(self, text: str) -> bool:
        """Whether the text is nothing but a stretch of the prompt, in its order, once or over and over."""
        said, terms = letters(text), [letters(term) for term in self._prompted]
        for first in range(len(terms)):
            done = count = 0
            for term in itertools.cycle(terms[first:] + terms[:first]):
                if not said.startswith(term, done):
                    break
                done, count = done + len(term), count + 1
            if count >= ECHO_TERMS and term.startswith(said[done:]):  # it may break off anywhere
                return True
        return False

    def _ruled(self, text: str) -> Iterator[_Mend]:
        for heard, term in self._rules:
            for found in heard.finditer(text):
                yield _Mend(-1, -len(found[0]), *found.span(), term)

    def _near_misses(self, text: str) -> Iterator[_Mend]:
        for run in _runs(text) if self._spellings else ():
            sounds = [sound(word[0]) for word in run]
            for first in range(len(run)):
                for last in range(first, min(first + MOST_WORDS, len(run))):
                    words = [word[0] for word in run[first : last + 1]]
                    start, end = run[first].start(), run[last].end()
                    if match := self._match(text[start:end], words, "".join(sounds[first : last + 1])):
                        yield _Mend(match[0], start - end, start, end, match[1])

    def _match(self, written: str, words: list[str], heard: str) -> tuple[int, str] | None:
        """How many sounds off the nearest term is, and what to write."""
        ordinary = all(map(is_ordinary, words))
        edged = not english.SMALL_WORDS.isdisjoint((words[0].casefold(), words[-1].casefold()))
        spelled = self._spellings.get(letters(written))
        if ordinary and (len(words) == 1 or edged):  # "it is linked in the notes"
            return None
        if spelled:
            # Where the term is plain words, their case and hyphens are the sentence's business.
            plain = spelled.islower() and spelled.split() == [word.lower() for word in words]
            return 0, written if plain or is_ordinary(spelled) else spelled
        may_slip = not (ordinary or edged)
        if match := self._nearest(heard, may_slip):
            return match
        if written.endswith("s") and not ordinary:
            if letters(written[:-1]) in self._spellings:
                return 0, written
            if match := self._nearest(heard[:-1], may_slip):
                return match[0], f"{match[1]}s"
        return None

    def _nearest(self, heard: str, may_slip: bool) -> tuple[int, str] | None:
        found = set()
        for said, term in self._sounds.get(_ends(heard), ()):
            if heard == said:
                found.add((0, term))
            elif may_slip and len(said) >= FEWEST_SOUNDS_FOR_A_SLIP and one_slip_apart(heard, said):
                found.add((1, term))
        best = [match for match in found if match[0] == min(found)[0]]
        return best[0] if len(best) == 1 else None  # between two terms, it would be a guess


def _exactly(heard: str) -> re.Pattern[str]:
    words = r"[\s-]+".join(map(re.escape, heard.split()))
    return re.compile(rf"(?<!\w){words}(?!\w|['’]t\b)", re.IGNORECASE)


def _with_its_gap(heard: str) -> re.Pattern[str]:
    """With the comma and space that set it off, and the full stop if it is a sentence by itself."""
    words = rf"(?<!\w-){_exactly(heard).pattern}(?!-\w)"
    alone = rf"(?:^|(?<=[.!?] )){words}[.!?…]+(?: |$)"
    return re.compile(rf"{alone}|(?<=\w),? {words}(?=[.!?…]|$)|{words},? ?", re.IGNORECASE)


def _ends(sounds: str) -> str:
    """What a term shares with its near misses, and so is filed under."""
    return sounds[:1] + sounds[-1:]


def _ways_to_say(term: str) -> set[str]:
    parts = _TERM_PART.findall(term)
    whole = "".join(map(sound, parts))
    ways = {whole, sound(term)}
    if len(term.split()) > 1 and term.endswith("st"):
        ways.add(whole[:-1])  # that "t" is seldom said
    if term.endswith("ctl"):
        ways |= {sound(term.removesuffix("ctl")) + sound(ending) for ending in ("control", "cuddle")}
    return {way for way in ways if len(way) >= FEWEST_SOUNDS}


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    """The stretches of words that no punctuation, number or negation breaks."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        if word[0].casefold() in english.NUMBERS_AND_NEGATIONS:
            continue
        if run and text[run[-1].end() : word.start()] not in _GAPS:
            yield run
            run = []
        run.append(word)
    yield run
