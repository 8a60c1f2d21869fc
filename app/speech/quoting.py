"""Limits a small model's speech to sentences of its own response.

Left free, SmolLM2 garbles or contradicts what it has just written. So a grammar offers it a few
quotations, and its choice is how far to go on.
"""

import json
import re
from collections.abc import Iterator

from saywell.app.speech.narration.claims import Stance, read_claims, sentences

MAX_WORDS = 70  # under half a minute
BRIEF_WORDS = 40  # each word is written twice, and the model takes the longest choice that it is given
MAX_CHOICES = 3  # the opening's first one, two or three sentences, with a list counted as one

_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+")
_CODE = re.compile(r"^(?:```|~~~|\|)|[{};]$|\w\(.*\):?$|</?(?:spoken|think|question)|^\w+ = ")
_PLEASANTRY = re.compile(r"(?:sure|of course|certainly|absolutely|great question)\W*", re.IGNORECASE)
_RESERVED = Stance.FAILED | Stance.DENIED | Stance.DOUBTED


def quotations(response: str) -> list[str]:
    """The speeches to choose from: the response's opening with every later reservation, if that fits."""
    passages = list(_passages(response))
    if len(passages) > 1 and _PLEASANTRY.fullmatch(passages[0]):
        del passages[0]
    claims = read_claims(response)
    if any(claim.planted for claim in claims):
        return []
    reservations = [_bare(claim.text) for claim in claims if claim.stance & _RESERVED or claim.corrects]
    if sum(len(reservation.split()) for reservation in reservations) > MAX_WORDS:
        return []
    needed = [any(reservation in _bare(passage) for reservation in reservations) for passage in passages]
    found: list[str] = []
    for count in range(1, min(len(passages), MAX_CHOICES) + 1):
        text = " ".join(passage for at, passage in enumerate(passages) if at < count or needed[at])
        complete = all(reservation in _bare(text) for reservation in reservations)
        if complete and len(text.split()) <= (BRIEF_WORDS if found else MAX_WORDS) and text not in found:
            found.append(text)
    return found


def grammar(choices: list[str]) -> str:
    """A llama.cpp grammar for a speech block with one of the choices. Its strings are JSON's."""
    literals = " | ".join(json.dumps(choice, ensure_ascii=False) for choice in choices)
    return f'root ::= "<spoken>" ({literals}) "</spoken>"'


def _passages(response: str) -> Iterator[str]:
    """Each sentence up to the first code or table. A list is one passage, with the words that open it."""
    listed: list[str] = []
    for line in map(str.strip, response.splitlines()):
        if _CODE.search(line):
            break
        item = _ITEM.match(line)
        said = sentences(_plain(line[item.end() :] if item else line))
        if not said or line.startswith("#"):
            continue
        if item:
            listed.append(said[0])
            continue
        if listed:
            yield _join(listed)
        listed = [said.pop()] if said[-1].endswith(":") else []
        yield from (_join([sentence]) for sentence in said)
    if listed:
        yield _join(listed)


def _plain(line: str) -> str:
    return "".join(character for character in re.sub(r"\*\*|`", "", line) if character.isprintable())


def _join(parts: list[str]) -> str:
    """Joins them as sentences, since an item of a list seldom has its full stop."""
    closed = (part if re.search(r"[.!?:。！？][\"”')]?$", part) else f"{part}." for part in parts)
    return re.sub(":$", ".", " ".join(closed))


def _bare(text: str) -> str:
    return re.sub(r"\W+", "", text)
