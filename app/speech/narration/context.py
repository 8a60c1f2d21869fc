"""Tells what an English sentence says by itself, and which others it depends on."""

import re
from collections.abc import Iterator

from saywell.app.speech.narration import cues
from saywell.app.speech.narration.cues import any_of
from saywell.app.speech.narration.prose import Form, Sentence, count_words
from saywell.app.speech.narration.reservations import asks, is_relayed

_LONGEST_LABEL = 3  # words; "Updated files:" is no statement

_PLEASANTRY = any_of(
    r"""(?:that's a )?(?:good|great|excellent) (?:question|catch|point|idea|call|news), perfect, great,
    excellent, awesome, wonderful, good, nice, sure, of course, certainly, absolutely, ok, okay, alright,
    got it, understood, done, all (?:done|good|set), thanks, thank you, success, happy to help,
    you(?:'re| are) (?:absolutely )?right, (?:now )?I (?:can |now )?(?:see|found|understand|have),
    (?:the|a) (?:\w+ )?(?:issue|problem|picture), it, now"""
)
_BARE_HEADING = any_of(
    """a, the, key, main, final, quick, short, brief, executive, of, what, was, I've, I, we, all, work,
    made, done, did, changed, changes, summary, overview, results?, details, status, updates?, findings,
    report, testing, verification, notes"""
)
_ANNOUNCEMENT = any_of(
    r"""^\W*(?:\w+\W+)?(?:here(?:'s| is| are)|below (?:is|are)|let me|let's), ^looking at(?=[\w ]*:$),
    ^(?:interesting|hmm+)(?=\W*$)"""
)
_POINTS_ON = any_of(
    r"""here, following, follows, below,
    (?:this|these|like|by|with|to|of|as|that|but|and|for|in|on|at|from)(?=:$),
    (?:is|are|was|were|be|has|have|I|includes?|requires?|says?|reads?|shows?|means|run|use)(?=:$),
    (?:cover|includ|ensur|show|us|document|contain|say)ing(?=:$)"""
)
_VERB = any_of(
    r"""I, we, you, is, are, was, were, has, have, had, does, did, can, will, \w+n't, it's, pass(?:es)?,
    works?, now, ^\W*(?:\w+ed|ran|made|built|wrote|rewrote|found|set|split|kept|sent)(?= \S+ \S)"""
)
_NOUN_PHRASE = any_of("^(?:the|an?|my|its|your|for|in|from)")
_PRONOUN = any_of("it, them, this, that, these, those")
_REFERS_BACK = any_of(
    r"""^\W*(?:it|its|they|their|this|that|these|those|both|neither|either|each of|such|he|she),
    ^\W*(?:so|but|however|otherwise|then|instead|therefore|until then|which|or|same|none),
    ^\W*(?:every|all|any) other,
    ^\W*the (?:first|second|third|former|latter|other|same|rest|remaining),
    ^\W*(?:\S+ )?(?:\S+ )?(?:\S+ )?(?:it|them), (?:this|that|them|either|too|one)(?=\W*$)"""
)
_NOT_YET_SO = any_of("plans?, examples?, expected, before, alternatives?, ideas?, future, goals?, possible")


def is_filler(sentence: Sentence) -> bool:
    """Whether it is a "Perfect!", a "Here is a summary:" or a heading such as "Key changes"."""
    text = sentence.text.replace("’", "'")
    if sentence.leads_in and _is_all(_BARE_HEADING, text):
        return True
    return sentence.form is Form.PROSE and (_is_all(_PLEASANTRY, text) or bool(_ANNOUNCEMENT.match(text)))


def is_statement(sentence: Sentence) -> bool:
    """Whether it says something without what stands over it, or the list or code that follows it."""
    if sentence.form not in (Form.PROSE, Form.ITEM):
        return False
    if sentence.leads_in:
        shows_code = any(child.form in (Form.CODE, Form.OUTPUT) for child in sentence.children)
        is_clause = has_verb(sentence) or (shows_code and not _NOUN_PHRASE.match(sentence.text))
        points_on = _POINTS_ON.search(sentence.text) or asks(sentence)
        return is_clause and count_words(sentence.text) > _LONGEST_LABEL and not points_on
    if sentence.form is Form.ITEM:
        return has_verb(sentence) and (not sentence.parent or is_filler(sentence.parent))
    return not re.fullmatch(r"`[^`]*`", sentence.text)


def has_verb(sentence: Sentence) -> bool:
    return bool(_VERB.search(sentence.text.replace("’", "'")))


def prerequisites(sentence: Sentence) -> Iterator[Sentence]:
    """The sentences without which it would mean something else."""
    parent = sentence.parent
    while parent and _can_go_unsaid(parent, sentence):
        parent = parent.parent
    if parent:
        yield parent
    refers = _REFERS_BACK.search(sentence.text) or (_PRONOUN.search(sentence.text) and asks(sentence))
    before = sentence.before if refers and sentence.form is not Form.HEADING else None
    while before and (not before.is_speakable or is_relayed(before)):
        before = before.before
    if before and before.block != sentence.block:
        while before and before.form is Form.ITEM:  # it refers to the list as a whole
            before = before.parent
    if before and not is_filler(before) and (not before.leads_in or is_statement(before)):
        yield before


def introduced_by(lead_in: Sentence) -> list[Sentence]:
    """The first sentence of each item and paragraph under it."""
    found: list[Sentence] = []
    for child in lead_in.children:
        if child.is_speakable and not (child.form is Form.PROSE and found and found[-1].block == child.block):
            found += [child, *(introduced_by(child) if child.leads_in else ())]
    return found


def _can_go_unsaid(parent: Sentence, sentence: Sentence) -> bool:
    if is_relayed(parent) and not parent.leads_in:
        return True
    if cues.PROPOSAL.search(parent.text) or _NOT_YET_SO.search(parent.text):
        return False
    is_title = parent.before is None and is_statement(sentence)
    return is_filler(parent) or (parent.form is Form.HEADING and (is_title or sentence.leads_in))


def _is_all(cue: re.Pattern[str], text: str) -> bool:
    return not re.search(r"\w", cue.sub("", text))
