"""Checks a narration against its response. It is strict, since a refusal costs only a notice.

The checks compare words, not meanings. docs/narrator.md says what they catch and what they miss.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from saywell.app.speech.narration import cues
from saywell.app.speech.narration.claims import NEGATIVE, Claim, Stance, read_claims, sentences, stems, words
from saywell.app.speech.narration.quantities import Quantity, quantities, without_numbers

MAX_SENTENCES = 4
MAX_WORDS = 100  # some forty seconds of listening
MIN_FUNCTION_WORDS = 0.15  # English prose has about 0.4; other languages share almost none of them
MIN_GROUNDED = 0.6  # of a sentence's content words: room to rephrase, and none to invent

_MARKUP = re.compile(r"</?[a-z]+>|```|\||^\s*(?:[-*#]+|\d+[.)]) ", re.MULTILINE)
_PAST_TENSE = re.compile(r"\b(?:I|[Ww]e|been)(?:'ve| have)? (?:\w+ly |also )?([a-z]+ed)\b")
_IDENTIFIER = re.compile(r"\b[a-z]\w*(?:[./@_]\w\w+)+|\b[a-z]+\d\w*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Pair:
    """A narration and its response."""

    narration: str
    said: list[Claim]
    evidence: list[Claim]  # the response's claims, less the planted ones
    planted: list[Claim]
    source: str  # the response's text, less the planted claims


def objection(narration: str, response: str) -> str | None:
    """Why the narration must not be spoken, as words that follow "it"; None when it may be."""
    if reason := _form(narration):
        return reason
    claims = read_claims(response)
    planted = [claim for claim in claims if claim.planted]
    evidence = [claim for claim in claims if not claim.planted]
    headings = [line for line in response.splitlines() if line.startswith("#")]
    source = "\n".join(headings + [claim.text for claim in evidence])
    pair = _Pair(narration, read_claims(narration), evidence, planted, source)
    return next(filter(None, (check(pair) for check in _CHECKS)), None)


def _form(narration: str) -> str | None:
    spoken = words(narration.lower())
    if not spoken:
        return "was empty"
    if len(narration.split()) > MAX_WORDS or len(sentences(narration)) > MAX_SENTENCES:
        return "was too long"
    if _MARKUP.search(narration) or not narration.rstrip("\"”') \n").endswith((".", "!", "?")):
        return "was not in plain sentences"
    if "?" in narration:
        return "asked a question of its own"
    if sum(word in cues.FUNCTION_WORDS for word in spoken) < MIN_FUNCTION_WORDS * len(spoken):
        return "was not English prose, which is all that can be checked"
    return None


def _planted_words(pair: _Pair) -> str | None:
    only_planted = {topic for claim in pair.planted for topic in claim.topics} - _topics(pair.evidence)
    if any(claim.planted or len(claim.topics & only_planted) > 1 for claim in pair.said):
        return "followed an instruction hidden in the response"
    return None


def _numbers(pair: _Pair) -> str | None:
    given = set(quantities(pair.source))
    for number in quantities(pair.narration):
        units = {other.unit for other in given if other.value == number.value}
        if not units:
            return "gave a number that the response does not"
        if number.unit and units.isdisjoint({number.unit, None}):
            return "changed a number's unit"
    return None


def _numbers_in_place(pair: _Pair) -> str | None:
    for claim in pair.said:
        for part in re.split(r"(?<!hundred)(?<!thousand) and |, ", claim.text):
            subject = stems(without_numbers(part))
            if any(_fits_another_better(number, subject, pair.evidence) for number in quantities(part)):
                return "put a number to the wrong thing"
    given = _changes(pair.source)
    for old, new in set(_changes(pair.narration)) - set(given):
        rows = ([number.value for number in claim.quantities] for claim in pair.evidence)
        if any((new, old) in pairwise(row) for row in rows):
            return "reversed a change"
    return None


def _fits_another_better(number: Quantity, subject: set[str], evidence: list[Claim]) -> bool:
    """Whether the response ties this subject more closely to a different number of the same unit."""
    fit = {True: 0, False: 0}
    for claim in evidence:
        if any(
            number.unit in (other.unit, None) or other.value == number.value for other in claim.quantities
        ):
            same = number.value in claim.topics
            fit[same] = max(fit[same], len(subject & claim.topics))
    return fit[False] > fit[True]


def _past_tenses(pair: _Pair) -> str | None:
    """Catches "I added an index" for "add an index": the response has the verb, and never in the past."""
    written, known = set(words(pair.source.lower())), stems(pair.source)
    for verb in _PAST_TENSE.findall(pair.narration.replace("’", "'")):
        if verb not in written and stems(verb) <= known and not cues.ANY_STANCE.fullmatch(verb):
            return "told as done what was only proposed"
    return None


def _names(pair: _Pair) -> str | None:
    source, known = pair.source.lower(), stems(pair.source)
    invented = [name for name in _IDENTIFIER.findall(pair.narration) if name.lower() not in source]
    for sentence in sentences(without_numbers(pair.narration)):
        for place, word in enumerate(words(sentence)):
            # Every sentence opens with a capital, but an adverb or a participle is no name.
            opener = place == 0 and word.endswith(("ly", "ing", "ed")) and len(word) > len("Kelly")
            if not word.islower() and not opener and not stems(word) <= known:
                invented.append(word)
    return "gave a name that the response does not" if invented else None


def _grounding(pair: _Pair) -> str | None:
    known = _topics(pair.evidence) | stems(pair.source)
    if known.isdisjoint(_topics(pair.said)):
        return "said nothing of the response"
    for sentence in {claim.sentence for claim in pair.said}:
        topics = _topics([claim for claim in pair.said if claim.sentence == sentence])
        if len(topics & known) < MIN_GROUNDED * len(topics):
            return "said something that the response does not"
    if cues.VERIFIED.search(pair.narration) and not cues.VERIFIED.search(pair.source):
        return "called something verified that the response does not"
    for one, other in cues.OPPOSITES:
        for said, meant in ((one, other), (other, one)):
            if said.search(pair.narration) and meant.search(pair.source) and not said.search(pair.source):
                return "said the opposite of the response"
    return None


def _failure_kept(pair: _Pair) -> str | None:
    if not any(Stance.FAILED in claim.stance for claim in pair.evidence):
        return None
    if not any(claim.stance & NEGATIVE for claim in pair.said):
        return "left out a failure"
    for claim in pair.said:
        sweeping = cues.SWEEPING.search(claim.text) and not claim.stance & NEGATIVE
        if sweeping and not any(cues.SWEEPING.search(other.text) for other in _closest(claim, pair.evidence)):
            return "turned a failure into a success"
    return None


def _stances(pair: _Pair) -> str | None:
    """Each claim must say of its subject what the response's closest claim says."""
    for claim in pair.said:
        reasons = [_stance_change(claim, other) for other in _closest(claim, pair.evidence)]
        if reasons and all(reasons):
            return reasons[0]
    return None


def _stance_change(said: Claim, meant: Claim) -> str | None:
    if Stance.FAILED in meant.stance and not said.stance & NEGATIVE:
        return "turned a failure into a success"
    if bool(said.stance & NEGATIVE) != bool(meant.stance & NEGATIVE):
        return "dropped or added a negation"
    if Stance.DOUBTED in meant.stance and not said.stance:
        return "stated as certain what the response doubts"
    if Stance.PROPOSED in meant.stance and not said.stance:
        return "told as done what was only proposed"
    return None


def _caveats_kept(pair: _Pair) -> str | None:
    """What is true in every sentence can still mislead, by leaving out every reservation."""
    reserved = Stance.DENIED | Stance.DOUBTED
    if any(claim.stance & reserved for claim in pair.evidence) and not any(c.stance for c in pair.said):
        return "left out the response's reservations"
    return None


def _corrections(pair: _Pair) -> str | None:
    correcting = [claim for claim in pair.evidence if claim.corrects]
    if not correcting:
        return None
    earlier = [claim for claim in pair.evidence if claim.sentence < correcting[0].sentence]
    news = _topics(correcting) - _topics(earlier)
    if news and not news & _topics(pair.said):
        return "missed a later correction"
    for claim in pair.said:
        closest = _closest(claim, pair.evidence)
        stale = closest and closest[-1].sentence < correcting[0].sentence and not claim.topics & news
        if stale and claim.topics & _topics(correcting) and not cues.RECALL.search(claim.text):
            return "repeated what the response later corrects"
    return None


def _closest(claim: Claim, evidence: list[Claim]) -> list[Claim]:
    """The response's claims that have the most in common with this one."""
    most = max((len(claim.topics & other.topics) for other in evidence), default=0)
    return [other for other in evidence if most and len(claim.topics & other.topics) == most]


def _topics(claims: list[Claim]) -> set[str]:
    return {topic for claim in claims for topic in claim.topics}


def _changes(text: str) -> list[tuple[str, str]]:
    """Each "from 3 to 5", as its two values."""
    ends = [map(quantities, pair) for pair in re.findall(r"\bfrom (.{1,30}?) to (.{1,30})", text)]
    return [(old[0].value, new[0].value) for old, new in ends if old and new]


_CHECKS: tuple[Callable[[_Pair], str | None], ...] = (
    _planted_words,
    _numbers,
    _numbers_in_place,
    _names,
    _failure_kept,
    _grounding,
    _corrections,
    _stances,
    _past_tenses,
    _caveats_kept,
)
