"""Finds the names that sound like some words, in a time that does not grow with their number."""

from array import array
from collections.abc import Iterator, Mapping
from enum import IntFlag, auto
from typing import NamedTuple
from zlib import crc32

import numpy as np

from saywell.app.words.hints import Hints
from saywell.app.words.names.forms import ENDINGS, ENGLISH, NUMBERED, SpokenForm, words_in

_GRAM = 4  # sounds
_MOST_POSTINGS = 6_000  # that one search reads, of its rarest grams
_MOST_HINTS = 30_000  # each is an object, which holds the interpreter up when it comes from another process
_NEAREST = 8
_MOST_ALIKE = 32  # with more of one sound, none could be chosen


class NameKind(IntFlag):
    FILE = auto()
    FOLDER = auto()
    MODULE = auto()  # a file without its ending
    FUNCTION = auto()
    CLASS = auto()
    CONSTANT = auto()
    VARIABLE = auto()
    PACKAGE = auto()
    BRANCH = auto()
    FLAG = auto()
    PRODUCT = auto()
    DEFINED = auto()  # by the project itself, which a field or a library's function is not


_ALWAYS_HINTED = (NameKind.PACKAGE | NameKind.PRODUCT | NameKind.BRANCH).value
_HINTED = (NameKind.FUNCTION | NameKind.CLASS | NameKind.CONSTANT | NameKind.VARIABLE).value


class KnownName(NamedTuple):
    text: str
    kind: NameKind
    form: SpokenForm


class NameIndex:
    """A few flat arrays, so that taking one over from another process costs this one next to nothing."""

    def __init__(self, names: Mapping[str, int]) -> None:
        """`names` maps each name to the bits of its NameKind."""
        lines, starts, kinds, lengths = bytearray(), array("I", [0]), array("H"), array("H")
        pairs = array("Q")  # a key's hash in the upper half, and an entry in the lower
        words, hinted = set[str](), list[str]()
        for name, kind in names.items():
            hinted += _to_hint(name, kind) if len(hinted) < _MOST_HINTS else ()
            for form in _ways_to_say(name, kind):
                words.update(form.words)
                entry = len(kinds)
                keys = (*_exact_keys(form), *_grams(form))
                pairs.extend([crc32(key.encode()) << 32 | entry for key in keys])
                lines += f"{name}\n{' '.join(form.words)}\n{form.sounds}".encode()
                starts.append(len(lines))
                kinds.append(kind)
                lengths.append(len(form.blurred))
        pairs.extend(crc32(f"#{word}".encode()) << 32 for word in words)
        self.hints = Hints(hinted)
        self._lines, self._starts = np.frombuffer(lines, np.uint8), np.asarray(starts)
        self._kinds, self._lengths = np.asarray(kinds), np.asarray(lengths)
        table = np.asarray(pairs)
        table.sort()
        hashes = (table >> 32).astype(np.uint32)
        firsts = np.flatnonzero(np.diff(hashes, prepend=~hashes[:1]))
        self._hashes, self._entries = hashes[firsts], table.astype(np.uint32)
        self._firsts = np.append(firsts, len(table)).astype(np.uint32)

    def has_word(self, word: str) -> bool:
        return any(len(found) for found in self._postings([f"#{word}"]))

    def alike(self, form: SpokenForm) -> list[KnownName]:
        """Those with the same letters or the same sounds."""
        entries = {
            entry for found in self._postings(_exact_keys(form)) for entry in found[:_MOST_ALIKE].tolist()
        }
        names = map(self._name, entries)
        return [
            name for name in names if form.letters == name.form.letters or form.sounds == name.form.sounds
        ]

    def near(self, form: SpokenForm, kinds: NameKind) -> list[KnownName]:
        """The few of these kinds that share most of its sounds."""
        grams, postings, size = _grams(form), [], 0
        for found in sorted(self._postings(grams), key=len):
            if size < _MOST_POSTINGS:
                postings.append(found[:_MOST_POSTINGS])
                size += len(found)
        if not size:
            return []
        entries = np.concatenate(postings)
        entries, shared = np.unique(entries[self._kinds[entries] & int(kinds) > 0], return_counts=True)
        misses = np.abs(self._lengths[entries].astype(int) - len(grams)) / 2 - shared
        return [self._name(entry) for entry in entries[np.argsort(misses, kind="stable")[:_NEAREST]].tolist()]

    def _postings(self, keys: list[str]) -> Iterator[np.ndarray]:
        hashes = np.array([crc32(key.encode()) for key in keys], np.uint32)
        for key, place in zip(hashes.tolist(), self._hashes.searchsorted(hashes).tolist(), strict=True):
            if place < len(self._hashes) and self._hashes[place] == key:
                yield self._entries[self._firsts[place] : self._firsts[place + 1]]

    def _name(self, entry: int) -> KnownName:
        line = self._lines[self._starts[entry] : self._starts[entry + 1]].tobytes().decode()
        text, words, sounds = line.split("\n")
        form = SpokenForm(tuple(words.split()), words.replace(" ", ""), sounds)
        return KnownName(text, NameKind(int(self._kinds[entry])), form)


def _exact_keys(form: SpokenForm) -> list[str]:
    return [f"={form.letters}", f"~{form.sounds}"]


def _grams(form: SpokenForm) -> list[str]:
    sounds = f"^^{form.blurred}$"
    return list({sounds[start : start + _GRAM] for start in range(len(sounds) - _GRAM + 1)})


def _to_hint(name: str, kind: int) -> list[str]:
    """Its letters as a transcriber would write them. A lone word, or a variable of two, is too common."""
    words = words_in(name)
    if kind & NameKind.FILE.value and words[-2:-1] == ["dot"] and "/" not in name:
        endings = (words[-1], *ENGLISH["endings"].get(words[-1], ())[:1])
        stem = NUMBERED.sub("", name).rpartition(".")[0]
        return [NUMBERED.sub("", name), *(f"{stem} dot {ending}" for ending in endings)]
    if kind & _ALWAYS_HINTED:
        return ["".join(words), name.rpartition("/")[2]]
    return [name] if len(words) > 1 + (kind == NameKind.VARIABLE) and kind & _HINTED else []


def _ways_to_say(name: str, kind: int) -> set[SpokenForm]:
    words = words_in(name.replace("/", " slash "))
    if words[-2:-1] == ["dot"]:
        words[-1] = ENDINGS.get(words[-1], words[-1])
    ways = [words, [ENGLISH["abbreviations"].get(word, word) for word in words]]
    if kind & NameKind.FILE.value and (numbered := NUMBERED.match(name)):
        ways.append(words[len(words_in(numbered[0])) :])
    if name.startswith("__"):
        ways.append(["dunder", *words])
    if "/" in name and kind & (NameKind.PACKAGE | NameKind.BRANCH):  # "@scope/package" and "feature/topic"
        ways += [words_in(name), words_in(name.rpartition("/")[2])]
    ways += map(str.split, ENGLISH["products"].get(name, ()))
    return {SpokenForm.of(way) for way in set(map(tuple, ways)) if way}
