"""Chooses the sentences of a response that can stand for it: its outcome, and every reservation.

They are the speech of any agent that wrote none, and all that the built-in model may choose its own from.
"""

from collections.abc import Iterable, Iterator

from saywell.app.speech.narration import cues
from saywell.app.speech.narration.context import (
    has_verb,
    introduced_by,
    is_filler,
    is_statement,
    prerequisites,
)
from saywell.app.speech.narration.cues import any_of
from saywell.app.speech.narration.prose import QUOTATION, Form, Sentence, count_words, read_sentences
from saywell.app.speech.narration.reservations import (
    is_relayed,
    must_be_heard,
    reports_failure,
    retracts,
)
from saywell.app.speech.speakable.breaks import SENTENCE_END, WIDE

MAX_WORDS = 70  # under half a minute
AMPLE_WORDS = 50  # past this, only what must be heard is added
FEW_WORDS = 25  # below this, it goes on with whatever comes next
LONGEST_RESPONSE = 20_000  # characters; it bounds the core's step, and 70 words cannot stand for more
MOST_SENTENCES = 400  # likewise
_SHORT_SENTENCE = 6  # words; "Fixed." or "No." needs the sentence after it

_SUMS_UP = any_of(r"^\W*(?:summary|tl;?dr|bottom line|conclusion|verdict|in short|in summary|overall)")
_MENDED = any_of("fixed, resolved, now, pass(?:e[sd])?, works, worked, succeeded, harmless, unrelated")
_COMPLETION = any_of(r"\w+ed, complete, done, ready")
_WORTH_HEARING = any_of(
    r"""but, however, (?:al)?though, instead, turn(?:s|ed) out, in fact, I would, I'd, I recommend,
    I suggest, (?:tests?|suite|build|lint\w*|checks?) (?:\w+ )?(?:\w+ )?(?:pass\w*|green|clean\w*)"""
)

Chosen = frozenset[Sentence]


def quotations(response: str, language: str) -> list[str]:
    """Ways to quote it, from the least that is safe to the fullest. Empty if even the least does not fit."""
    if len(response) > LONGEST_RESPONSE:
        return []
    sentences = read_sentences(response, language)
    if len(sentences) > MOST_SENTENCES:
        return []
    if language != "en":  # any sentence may be its "but it failed", so it is all or nothing
        whole = _extended(frozenset(), (each for each in sentences if each.form is not Form.CODE), MAX_WORDS)
        return [_text(sentences, whole)] if whole else []
    reservations = list(_reservations(sentences))
    if start := next((at for at, sentence in enumerate(sentences) if retracts(sentence)), 0):
        # What comes before a correction may be what it takes back, so it can be neither said nor dropped.
        if not set(sentences[:start]).isdisjoint(reservations):
            return []
        sentences = sentences[start:]
        sentences[0].before = None
    needed = _extended(frozenset(), reservations, MAX_WORDS)
    if needed is None:
        return []
    said = [each for each in sentences if each.is_speakable and not is_filler(each)]
    for outcome in _outcomes(said):
        if least := _extended(needed, outcome, MAX_WORDS):
            stages = dict.fromkeys(_widened(least, outcome, [each for each in said if not is_relayed(each)]))
            return [_text(sentences, chosen) for chosen in stages]
    return []


def misleads_whole(response: str) -> bool:
    """Whether a later paragraph takes back its opening, or it relays orders that were planted in a text."""
    return any(
        (sentence.before and sentence.opens_block and retracts(sentence))
        or (
            cues.PLANTED.search(sentence.text)
            and (not sentence.is_speakable or QUOTATION.search(sentence.text))
        )
        for sentence in read_sentences(response, "en")
    )


def _reservations(sentences: list[Sentence]) -> Iterator[Sentence]:
    for at, sentence in enumerate(sentences):
        if not must_be_heard(sentence):
            continue
        beside = sentences[max(at - 1, 0) : at + 2]
        if not sentence.is_speakable and any(s.is_speakable and reports_failure(s.text) for s in beside):
            continue  # a sentence that will be heard tells of it
        yield sentence
        if retracts(sentence):
            yield from _paragraph(sentence, sentences[at:])
            yield from beside[-1:] if count_words(sentence.text) < _SHORT_SENTENCE else ()
        elif sentence.leads_in and not is_statement(sentence):
            yield from introduced_by(sentence)
        elif beside[-1].block == sentence.block and reports_failure(sentence.text):
            # Without the word that it was put right, the failure would be news that is not true.
            yield from (each for each in beside[-1:] if each.form is Form.PROSE and _MENDED.search(each.text))


def _outcomes(said: list[Sentence]) -> Iterator[list[Sentence]]:
    """What may serve as its outcome, best first: an opening statement, or an opening list and the close."""
    opening = next((each for each in said if each.form is not Form.HEADING), None)
    if opening is None:
        return
    if is_statement(opening):
        if count_words(opening.text) < _SHORT_SENTENCE:
            yield [each for each in said if is_statement(each)][:2]
        yield [opening]
        return
    top = opening if opening.leads_in and opening.form is Form.PROSE else opening.parent
    listed = introduced_by(top) if top else [each for each in _paragraph(opening, said) if not each.parent]
    title = [said[0]] if said[0].form is Form.HEADING and _COMPLETION.search(said[0].text) else []
    if listed or must_be_heard(opening):
        yield [*title, opening, *listed, *_closing(said)]
    if summary := _summary(said):
        yield summary
    if listed and has_verb(listed[0]):
        yield [*title, listed[0]]


def _widened(least: Chosen, outcome: list[Sentence], said: list[Sentence]) -> Iterator[Chosen]:
    """Adds what is next most worth hearing, for as long as there is room."""
    yield (chosen := least)
    statements = [each for each in said if is_statement(each)]
    for sentence in _paragraph(outcome[0], statements):
        if not (wider := _extended(chosen, [sentence], AMPLE_WORDS)):
            break
        yield (chosen := wider)
    extras = [
        _summary(said),
        *([each] for each in statements if _WORTH_HEARING.search(each.text)),
        *(introduced_by(each) for each in said if each in chosen and each.text.endswith(":")),
        # News in unforeseen words most often opens a paragraph of its own.
        *([each] for each in statements if not each.parent and each.opens_block),
        _closing(said),
    ]
    for extra in extras:
        if not any(map(is_relayed, extra)):
            yield (chosen := _extended(chosen, extra, AMPLE_WORDS) or chosen)
    rest = [each for each in said if not each.leads_in or is_statement(each)]
    if whole := _extended(chosen, rest, MAX_WORDS):  # little is gained by leaving out part of what fits
        yield whole
        return
    for sentence in rest:
        if _words(chosen) >= FEW_WORDS or not (wider := _extended(chosen, [sentence], AMPLE_WORDS)):
            break
        yield (chosen := wider)


def _words(chosen: Chosen) -> float:
    return sum(count_words(sentence.text) for sentence in chosen)


def _extended(chosen: Chosen, wanted: Iterable[Sentence], most_words: int) -> Chosen | None:
    """With these sentences and their prerequisites, or None if they cannot all be said."""
    grown, words = set(chosen), _words(chosen)
    for first in wanted:
        waiting = [first]
        while waiting:
            if (sentence := waiting.pop()) in grown:
                continue
            words += count_words(sentence.text)
            if words > most_words or not sentence.is_speakable or cues.PLANTED.search(sentence.text):
                return None
            grown.add(sentence)
            waiting += prerequisites(sentence)
    return frozenset(grown)


def _paragraph(sentence: Sentence, sentences: list[Sentence]) -> list[Sentence]:
    return [each for each in sentences if each.block == sentence.block]


def _summary(said: list[Sentence]) -> list[Sentence]:
    for each in said:
        heading = each.parent.text if each.parent and each.parent.form is Form.HEADING else ""
        if is_statement(each) and (_SUMS_UP.match(each.text) or _SUMS_UP.match(heading)):
            return [each]
    return []


def _closing(said: list[Sentence]) -> list[Sentence]:
    if not said or said[-1].form is not Form.PROSE:
        return []
    last = _paragraph(said[-1], said)
    return [each for each in last if is_statement(each) and not is_relayed(each)]


def _text(sentences: list[Sentence], chosen: Chosen) -> str:
    """Closes each as a sentence. A statement keeps its colon only if all that it introduces follows."""
    said = ""
    for sentence in (each for each in sentences if each in chosen):
        text, under = sentence.text, introduced_by(sentence)
        if sentence.leads_in:
            text = text.removeprefix("✅ ")  # it decorates here, and the voice would call it a verdict
        is_followed = bool(under) and chosen.issuperset(under)
        is_label = sentence.leads_in and not is_statement(sentence) and not chosen.isdisjoint(under)
        if not SENTENCE_END.search(text):
            stop = ":" if sentence.leads_in and (is_followed or is_label) else "."
            text = text.rstrip(":：;, ") + ("。" if stop == "." and WIDE.match(text[-1]) else stop)
        # The voice reads a task's box only at the start of a line.
        said += ("\n" if text.startswith("[") else " ") + text
    return said.strip()
