"""Recognises the sentences with which an agent accompanies its work, and which hold no news."""

import re

from saywell.app.speech.narration.cues import DENIAL, NO_FAILURE, any_of

_SENTENCE_BREAK = re.compile(r"(?<=[.!?…:;])\s+|(?<=[。！？])|\n+")
_FILLER = "ok, okay, alright, hmm+, so, now, next, first, then, wait"
_LOOK = re.compile(
    rf"(?i)(?:{any_of(_FILLER).pattern}\W+){{0,3}}"
    r"(?:$|(?:let me|let's|i(?: should| need to| will|'ll|(?: a|')m going to))"
    r"(?: now| first| also| just| probably)? "
    r"(?:check|look|search|read|think|see|try|start|begin|run|find|open|examine|investigate|verify|figure)\b"
    r"(?!.*\b(?:but|because|since|although|failed|passed|found)\b))"
)
_COURTESY = any_of(
    rf"""{_FILLER}, sure, yes, of course, certainly, got it, on it, good, great, perfect, done, finally,
    (?:just a|one) (?:moment|sec\w*), hold on, please, gerne?, klar, (?:einen )?moment, un momento, 好的"""
)
_OPENING = re.compile(rf"(?i)(?:{_COURTESY.pattern}\W*){{0,4}}")
_ROUTINE = any_of(
    r"""let me, let's, (?:I|we)(?:'ll| will| need to), I(?:'m| am) (?:now )?\w+ing,
    it(?: is|'s) probably \w+\W*$,
    (?!\w*thing|warning|missing|during)[a-z]+ing(?!.*\b(?:is|are|was|were|ha[sd]|gave|got|took|\w+ed)\b),
    (?:all|the|that|it) [\w ]*(?:\bpass(?:e[ds])?|succeeded|\bsuccessfully|worked|with no errors)\W*$,
    ich (?:werde|schaue?|prüfe), lass mich, je (?:vais|vérifie|regarde), voy a, déjame, vou, сейчас,
    (?:我来|让我|我将|我先|正在)\w*, \w*(?:確認|実行)します"""
)
_RESERVATION = any_of(
    r"""but, because, since, (?:al)?though, however, despite, instead, anyway, again, still, only, some, most,
    few, half, gone, skip\w*, ignor\w+, retry\w*, restor\w+, undo\w*, roll\w* back"""
)
_SECOND_CLAUSE = re.compile(r",(?! and | then )|[，—(]")


def sentences(text: str) -> list[str]:
    return _SENTENCE_BREAK.split(text.replace("’", "'").strip())


def plans_a_look(sentence: str) -> bool:
    return bool(_LOOK.match(sentence))


def is_routine(sentence: str) -> bool:
    """Whether it only announces a step, guesses its result or says that it went well."""
    rest = _OPENING.sub("", sentence, count=1)
    reserved = any(cue.search(NO_FAILURE.sub(" ", rest)) for cue in (DENIAL, _RESERVATION, _SECOND_CLAUSE))
    return not rest or (bool(_ROUTINE.match(rest)) and not reserved)
