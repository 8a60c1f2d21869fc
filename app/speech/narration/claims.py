"""Reads English text as a list of claims: what each clause is about, and what it says of that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto

import snowballstemmer  # type: ignore[import-untyped]

from saywell.app.speech.narration import cues
from saywell.app.speech.narration.quantities import Quantity, quantities, without_numbers

_SENTENCE_END = re.compile(
    r"(?<!\bDr\.)(?<!\bMr\.)(?<!\bMs\.)(?<!\bMrs\.)(?<!\bvs\.)(?<!\be\.g\.)(?<!\bi\.e\.)"
    r"(?:(?<=[.!?])|(?<=[.!?][\"”')]))\s+(?=[^a-z\s])"
)
_CLAUSE_END = re.compile(
    r"[;—]|, (?:and|so|yet|which|with)\b|,(?= (?:not|\d+ \w+ed)\b)"
    r"|\b(?:but|although|though|however|while|whereas|because|except)\b|\band(?= (?:\d|I\b|it\b|no))"
)
_LIST_MARK = re.compile(r"^(?:[-*+]|\d{1,3}[.)])\s+")
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")


class Stance(Flag):
    """How a claim falls short of "this is so". A plain statement has none of these."""

    FAILED = auto()
    DENIED = auto()
    DOUBTED = auto()
    PROPOSED = auto()


NEGATIVE = Stance.FAILED | Stance.DENIED


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    topics: frozenset[str]  # the stems of its content words, and its numbers
    quantities: tuple[Quantity, ...]
    stance: Stance
    sentence: int
    corrects: bool  # it belongs to a passage that takes back something said earlier
    planted: bool  # it gives orders to whoever sums the text up, and so is evidence of nothing


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(" ".join(text.split())) if sentence]


def words(text: str) -> list[str]:
    return _WORD.findall(text.replace("’", "'"))


def stems(text: str) -> set[str]:
    """The stems of its content words."""
    content = {word.removesuffix("'s") for word in words(text.lower())} - cues.FUNCTION_WORDS
    return set(snowballstemmer.stemmer("english").stemWords(content))


def read_claims(text: str) -> list[Claim]:
    claims, count = [], 0
    for lead_in, line in _lines(text):
        corrects, planted = bool(cues.CORRECTION.search(lead_in)), False
        for sentence in sentences(line):
            count += 1
            corrects = corrects or bool(cues.CORRECTION.search(sentence))
            planted = planted or bool(cues.PLANTED.search(sentence))
            for clause in _CLAUSE_END.split(sentence):
                numbers = tuple(quantities(clause))
                topics = stems(without_numbers(cues.ANY_STANCE.sub(" ", clause))) | {n.value for n in numbers}
                stance = _stance(clause) or _stance(lead_in)
                if topics or stance:
                    claims.append(Claim(clause, frozenset(topics), numbers, stance, count, corrects, planted))
    return claims


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line without its marks, after the heading or opening ("Not done:") that governs it."""
    heading = opening = ""
    for raw in text.replace("’", "'").splitlines():
        marked = raw.strip()
        line = re.sub(r"[*`]|^[#> ]+", "", _LIST_MARK.sub("", marked))
        if marked.startswith("#"):
            heading, opening = line, ""
        elif line and not (_LIST_MARK.match(marked) or marked.startswith("|")):
            opening = sentences(line)[-1] if line.endswith(":") else ""
            yield heading, line
        elif line:
            yield opening or heading, line


def _stance(clause: str) -> Stance:
    clause = cues.NO_FAILURE.sub(" ", clause)
    found = Stance(0)
    for stance, cue in (
        (Stance.FAILED, cues.FAILURE),
        (Stance.DENIED, cues.DENIAL),
        (Stance.DOUBTED, cues.DOUBT),
        (Stance.PROPOSED, cues.PROPOSAL),
    ):
        if cue.search(clause):
            found |= stance
    return found
