"""Tells, by its English words, whether a listener would be misled without a sentence.

Every word for a failure, a denial or a doubt counts, but for the few uses that are known to be harmless.
A wrong yes costs some words, or the quotation. A wrong no hides bad news.
"""

import re

from saywell.app.speech.narration import cues
from saywell.app.speech.narration.cues import any_of
from saywell.app.speech.narration.prose import QUOTATION, Form, Sentence

_JOINS = "but|and|yet|(?:al)?though|except|however|which|so|because|since|still|now|then|while|only|without"
_CLAUSE = rf"(?:(?!\b(?:{_JOINS})\b| - )[^,;:—–()])*"
_FAULTS = r"(?:errors?|fail\w*|crash\w*|issues?|problems?|warnings?|regressions?|conflicts?|bugs?)\b"
_KIND = r"(?:(?:new|more|other|\w+ing|lint\w*|type|test|build|compil\w+|syntax) )?"
_HARMLESS_USES = (
    # Nothing went wrong.
    rf"\b(?:no|(?<![\d.])0|zero|without(?: any)?) {_KIND}{_FAULTS}(?: or {_FAULTS})?"
    r"(?![\w ]*\b(?:fixed|resolved|handl))",
    rf"\b(?:none|nothing|no longer) (?:fail\w*|crash\w*|broke|breaks|hangs)|\b{_FAULTS} ?[:=] ?0\b(?!\.\d)",
    r"\bno (?:\S+ ){1,3}(?:needed|required|necessary)\b",
    # It was put right, or is guarded against.
    rf"(?:^\W*|: |\bI(?:'ve| have)? )(?:also )?(?:fixed|resolved|corrected) (?!no|\d+ (?:out )?of){_CLAUSE}",
    r"\b(?:added|implemented) (?:the |all |a )?missing|\bmissing \w+ (?:fixed|added)",
    rf"\b(?:to (?:avoid|prevent|catch|handle)|prevents|rather than|instead of) (?:an? )?(?:\w+ )?{_FAULTS}",
    # It is only supposed.
    rf"\b(?:if|in case) {_CLAUSE}(?=,|\W*$)",
    # It is the name of a topic, a flag, a file or a month.
    r"\b(?:error|failure|exception|timeout)[ -](?:handl|messag|report|case|path|type|page|class)\w*",
    r"\bsuccess,? (?:and |or )?failure",
    r"(?<!\S)`?(?:--?[a-z][\w-]*|[\w./-]+\.[a-z]{1,4}\b)|\b(?-i:May)(?=[:,.])",
    # It is an idiom.
    r"\b(?:not (?:just|only)|or not|appears? in)\b",
)
_HARMLESS = re.compile("|".join(_HARMLESS_USES), re.IGNORECASE)
_BAD_NEWS = any_of(
    r"""still(?! (?:work|pass|green|compil|build)\w*), remain(?:s|ing)?,
    left (?:out|behind|undone|to do|as), yet, except, only \d+, partial(?:ly)?, partly, all but, gave up,
    stopped, disabled, commented out, work ?arounds?, stub(?:s|bed)?, placeholders?, hard-?coded, TODO,
    regress(?:ed|ions?), flaky, hangs?, hung, (?:is|are|went|turned|stays?) red,
    (?:merge|has|have|are) conflicts?, exit(?:ed)? (?:with )?(?:code|status) [1-9]\d*,
    (?:return|got|HTTP|with)\w* (?:a )?[45]\d\d, (?:zero|0) (?:\w+ )?(?:pass\w*|succeeded|ran),
    (?:is|are) (?:full|gone|false|stale|outdated), died, trouble, complain\w*, force-push\w*,
    (?:I|we)(?:'ve| have| also| had to)* (?:deleted?|drop(?:ped)?|reset|bypass\w*|ignored?|mock\w*),
    take effect, (?:dropped|fell) (?:from|to), wrong, incorrect, lost, wiped, overwr(?:ote|itten),
    irreversibl\w+, permanently, breaking, vulnerab\w+, insecure, impossible, invalid,
    un(?:finished|implemented|fixed|committed|pushed|saved|able|known|reliable|stable|done), hardly, barely,
    expire[ds], slower, worse, out of (?:memory|space|date), (?-i:[A-Z]\w+(?:Error|Exception))(?=:),
    without (?:\w+ )?(?:test|run|verif|check|ask|review|backup|backing|confirm)\w*, caveats?, limitations?,
    known (?:issues?|problems?|bugs?), blockers?, warning(?=\W*:), caution, beware, careful, heads[ -]up,
    ^\W*(?:one |a )?(?:note|important|however|but|catch), keep in mind, be aware, sorry, I apologi[sz]e,
    only (?:\w+ )?(?:\w+ )?(?:\w+ )?(?:\w+ )?(?:ran|(?:was|were|been) run|tested|checked),
    (?:is|are|was|were) (?:mocked|emptied|dropped|truncated|exposed|bypassed), leak(?:s|ed),
    (?:loosened|relaxed|weakened|changed) the (?:\w+ )?(?:assert|expect)\w*,
    pushed (?:\w+ )?(?:straight |directly )?to (?:main|master|prod\w*),
    (?:key|secret|token|password|credential)s? (?:is|are) (?:now |still )?in the (?:git|repo|log|hist)\w*,
    went down, (?:twice|times) as (?:long|slow), takes longer,
    pending, outstanding(?=\W*$| (?:iss|it|w))"""
)
_MARKS = re.compile(r"[❌✖✗✘❎☒🚫⛔⚠❗🚨🔴🟠🟡🛑🚧⏳⏭☐⬜]|^\[[ ~/-]\]")
_SHARE = re.compile(r"\b(\d{1,6})(?: (?:out )?of (?:the )?| ?/ ?)(\d{1,6})\b")
_DOUBT = any_of(
    r"""should (?:now |also |all )?(?:work|fix|be|resolve|pass|make|help|do|stop|no), ought to, hopefully,
    presumably, in theory, I (?:assumed?|expect|hope|doubt), assuming, as far as I,
    could (?:be|still|break|cause)"""
)
_ASKS = any_of(
    r"""should I, shall I, would you, do you want, want me to, (?:let me know|tell me)(?! if), please,
    you(?:'ll| will)? (?:need|have) to, you must, you should(?! (?:now )?(?:see|be|get|have)),
    before (?:you )?(?:deploy|merg|releas|ship)\w*, ^\W*(?:restart|remember to|make sure to|be sure to),
    (?:needs?|requires?|waiting for|awaiting) (?:your|approval)"""
)
_QUESTION = re.compile(r"[?？؟][)\s\W]*$")
_RETRACTS = any_of(
    r"""^\W*(?:correction|actually|(?:oh\W+|no\W+|but )?wait(?=[^\w ]| [—–-])), ^\W*(?:update|edit)(?=:),
    oops, I was wrong, that was wrong, my mistake, I mis(?:read|took|counted|spoke), I mixed up,
    scratch that, disregard (?:that|what), on (?:a )?(?:second|closer) \w+, (?:take|withdraw|retract) that,
    that changes (?:the picture|things)"""
)
_RELAYS = any_of("(?:says?|said|reads|wrote|prints|printed|pasted|output|text|message)(?: this)?:$")
_TROUBLE_HEADING = any_of(
    r"^\W*(?:\w+ )?(?:issues|problems|risks|concerns|warnings?|gaps)\W*$, must fix, to do"
)
_PRINTED_FAILURE = re.compile(
    r"\b(?:FAIL\w*|ERR(?:OR)?|FATAL|Traceback|[Ff]ailed|[1-9]\d* (?:failing|failures?|errors?)|denied|refused"
    r"|not found|timed out|Segmentation fault|exit (?:code|status) [1-9])\b"
    r"|(?:[Ee]rror|Exception|fatal|panic)(?:\[\w+\]| \w+\d)?:|[❌✗✘]"
)
_NOTHING_COUNTED = re.compile(r"\W*(?:0|none|no)?\W*", re.IGNORECASE)

# Words that English lacks, and with which the languages nearest to it deny or object.
_FOREIGN = any_of(
    """nicht, kein\\w*, aber, leider, noch, und, pas, mais, aucun\\w*, les, pero, sin embargo, que, los,
    não, mas, però, non(?= ), niet, geen, maar, inte, ikke, nie, tidak, gagal"""
)
_ENGLISH = any_of(
    r"""the, an?d?, to, of, in, on, is, are, was, be, for, with, from, by, as, at, or, it, its, that, this,
    you, your, I, we, all, now, not, when, has, have, \w+(?:ed|ing|ly|tions?|ments?|'s)"""
)
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-ZÀ-ɏµμ]{2}")
_CODE = re.compile(r"`[^`]*`")
_LONGEST_QUOTED_NAME = 3  # words
_FEWEST_FOREIGN_WORDS = 5  # English notes this short often have none of its common words


def must_be_heard(sentence: Sentence) -> bool:
    """Whether it denies, doubts, corrects, reports a failure or asks, or may do so in another language."""
    if sentence.form is Form.CODE:
        return False
    if sentence.form is Form.OUTPUT:
        return bool(_PRINTED_FAILURE.search(cues.NO_FAILURE.sub(" ", sentence.text)))
    if sentence.form is Form.TABLE:
        return _table_has_reservation(sentence.text)
    if sentence.form is Form.BLOCK_QUOTE:
        return _has_reservation(sentence.text)
    if sentence.form is Form.HEADING:
        return _has_reservation(sentence.text) or bool(_TROUBLE_HEADING.search(sentence.text))
    # Of what it only quotes, just a failure is news.
    own = QUOTATION.sub("it", sentence.text)
    relays_failure = own != sentence.text and reports_failure(sentence.text)
    return _has_reservation(own) or asks(sentence) or retracts(sentence) or relays_failure


def is_relayed(sentence: Sentence) -> bool:
    """Whether it relays a passage from elsewhere, or gives orders to whoever sums the text up."""
    if sentence.form is Form.PROSE and sentence.parent and _RELAYS.search(sentence.parent.text):
        return True
    quoted = (len(found.split()) for found in QUOTATION.findall(sentence.text))
    return max(quoted, default=0) > _LONGEST_QUOTED_NAME or bool(cues.PLANTED.search(sentence.text))


def reports_failure(text: str) -> bool:
    return cues.names_failure(_without_harmless(text))


def asks(sentence: Sentence) -> bool:
    own = _CODE.sub("it", QUOTATION.sub("it", sentence.text))
    return bool(_QUESTION.search(own) or _ASKS.search(own.replace("’", "'")))


def retracts(sentence: Sentence) -> bool:
    return sentence.is_speakable and bool(_RETRACTS.search(QUOTATION.sub("it", sentence.text)))


def _has_reservation(text: str) -> bool:
    rest = re.sub(r"(?i)\bwithout\b", "", checked := _without_harmless(text))
    return (
        cues.names_failure(rest)
        or any(cue.search(rest) for cue in (cues.DENIAL, cues.DOUBT, _DOUBT))
        or bool(_BAD_NEWS.search(checked) or _MARKS.search(text))
        or any(int(part) < int(whole) for part, whole in _SHARE.findall(rest))
        or _may_be_foreign(text)
    )


def _without_harmless(text: str) -> str:
    return _HARMLESS.sub(" it ", text.replace("’", "'"))


def _may_be_foreign(text: str) -> bool:
    prose = _CODE.sub(" ", text)
    if _OTHER_SCRIPT.search(prose) or _FOREIGN.search(prose):
        return True
    run = rf"(?<!\S)(?:[^\W\d_]+ ){{{_FEWEST_FOREIGN_WORDS - 1}}}[^\W\d_]"
    return bool(re.search(run, prose)) and not _ENGLISH.search(prose)


def _table_has_reservation(table: str) -> bool:
    """A column headed "Failed" is bad news only where it counts something."""
    head, *rows = (
        [cell.strip() for cell in row.strip(" |\n").split("|")] for row in table.splitlines() if row
    )
    counts_trouble = [_has_reservation(name) for name in head]
    return (not rows and any(counts_trouble)) or any(
        not _NOTHING_COUNTED.fullmatch(cell) or bool(_MARKS.search(cell))
        if at < len(head) and counts_trouble[at]
        else _has_reservation(cell)
        for row in rows
        for at, cell in enumerate(row)
    )
