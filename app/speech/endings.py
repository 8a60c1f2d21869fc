"""Judges whether a reply is whole, since some agents call one complete that a token limit has cut."""

import re
import tomllib
import unicodedata
from enum import Enum, auto
from functools import reduce

from saywell.app.speech.marks import Marks
from saywell.app.speech.speakable.breaks import SENTENCE_END
from saywell.app.speech.tags.lines import LineContext
from saywell.app.speech.tags.names import LineKind
from saywell.resources import read_text

# A token limit seldom falls this early in a reply, and a terse model often leaves out the full stop here.
_TERSE_WORDS = 10  # twice as many, if the last is a name or a number
_TERSE_LEAD_CHARS = 40  # a chatty sentence or two before them
_PHRASE_WORDS = 4  # "21 degrees and sunny"
_CLAUSE_WORDS = 3  # a clause that has fewer after its "but" or "if" has only begun
_SHORT_WORD_CHARS = 3  # a title leaves these in lower case
_TAIL_CHARS = 2000  # more than the last sentence and the one before it

_LISTS = tomllib.loads(read_text("speakable/endings.toml"))
_ADVICE = re.compile("|".join(_LISTS.pop("advice")), re.IGNORECASE)
_WORDS = {name: frozenset(words.split()) for name, words in _LISTS.items()}
_SUBJECTS_AND_VERBS = _WORDS["pronouns"] | _WORDS["verbs"]

_FENCE = re.compile(r"`{3,}|~{3,}")
_EMOTICON = re.compile(r"(?<!\S)(?:[:;=]['-]?[()DPp/3]|<3|[xX]D)\Z")
_ADDRESS = re.compile(r"\w[./\\_@]+[^\W\d]|[^\W\d][./\\_@]+\w|^[#@/~]")  # a link, a path or a hashtag
_VERSION = re.compile(r"v?\d+(?:\.\d+){2,}")  # a full stop after it would look like part of it
_OPEN_MARK = re.compile(r"(?<!\S)[*_`\"]+\Z")
_EARLIER_SENTENCES = re.compile(r"(?s).*(?:[.!?:…।؟][\"'”’)*_]*\s+|[。！？：]|\n)|")
_LEAD_IN = re.compile(r"(?:^|(?<=[.!?。\n]))[^.!?。\n]*[:：][*_\s]*\Z")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")  # about half a word each
_NO_FULL_STOP = ("THAI", "LAO", "TIBETAN", "VARIATION")  # by the first word of a character's name


class Ending(Enum):
    WHOLE = auto()
    UNSURE = auto()  # a short sentence with no full stop: whole, unless more comes
    BROKEN = auto()  # inside a sentence or a code fence


def ending(reply: Marks) -> Ending:
    """How a reply ends. Its `end` must have been called."""
    message = reply.final_message
    if reply.spoken or not message or message.endswith(reply.questions):
        return Ending.WHOLE
    *earlier, last = message.split("\n")
    previous = reduce(LineContext.next, earlier, LineContext())
    line = previous.next(last)
    # Models nest fences of one length, which Markdown does not. Their number is then still even.
    if line.fence and len(_FENCE.findall(message)) % 2:
        return Ending.BROKEN
    last = last[-_TAIL_CHARS:].strip()
    if reply.block_left_open and not SENTENCE_END.search(last):
        return Ending.BROKEN
    is_literal = line.kind is LineKind.LITERAL and not line.fence
    if is_literal or last.startswith("|") or _FENCE.fullmatch(last) or _EMOTICON.search(last):
        return Ending.WHOLE
    if _leaves_open(last):
        return Ending.BROKEN
    if line.kind is LineKind.LIST_ITEM or not _ends_in_word(last):
        return Ending.WHOLE
    if last.startswith("#") and earlier:  # a heading with nothing under it
        return Ending.BROKEN
    in_verse = previous.in_paragraph and previous.kind is LineKind.PROSE and _is_verse(earlier[-1].strip())
    return Ending.WHOLE if in_verse else _unpunctuated(message[-_TAIL_CHARS:])


def _leaves_open(line: str) -> bool:
    """Whether it ends with a mark or a word that promises more."""
    if line[-1] in ",，、،:：—" or unicodedata.category(line[-1]) in ("Ps", "Pi"):
        return line[-1] not in "“‘«"  # which end a quotation in German
    unclosed = line.count("`") % 2 or line.count("**") % 2 or line.rfind("(") > line.rfind(")")
    if (unclosed and line[-1].isalnum()) or (_OPEN_MARK.search(line) and any(map(str.isalnum, line))):
        return True
    *words, last = line.split()
    is_german = last == "an" and not _WORDS["foreign"].isdisjoint(map(str.lower, words))  # "Das Licht ist an"
    return last in _WORDS["never_last"] and len(words) > (last == "a") and not is_german


def _ends_in_word(line: str) -> bool:
    """False for punctuation, a symbol, an emoji, a link, and a script that has no full stop."""
    is_letter = unicodedata.category(line[-1]) in ("Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Nd")
    script = unicodedata.name(line[-1], "").partition(" ")[0]
    return is_letter and script not in _NO_FULL_STOP and not _ADDRESS.search(line.split()[-1])


def _is_verse(line: str) -> bool:
    """Whether a line has no full stop, as in a poem or a list with no marks."""
    return not line.startswith("#") and (_ends_in_word(line) or line.endswith(","))


def _unpunctuated(text: str) -> Ending:
    """How a message ends whose last word has no full stop after it."""
    sentence = _EARLIER_SENTENCES.sub("", text, count=1)
    before = text.removesuffix(sentence)
    lead, is_value = _LEAD_IN.subn("", before)
    spaced, halves = _UNSPACED.subn(r" \g<0> ", sentence.replace("’", "'"))
    written, words = spaced.split(), spaced.lower().split()
    length = len(words) - halves / 2
    stands_alone = is_value or before.endswith("\n") or sentence.isdigit()
    if length <= 1 and (not before or (stands_alone and words[0] not in _SUBJECTS_AND_VERBS | {"the"})):
        return Ending.WHOLE
    if _needs_more(words, length) or (length >= _PHRASE_WORDS and _ADVICE.search(sentence)):
        return Ending.BROKEN
    is_clause = any({word, word.partition("'")[0]} & _SUBJECTS_AND_VERBS for word in words)
    is_named = written[-1][0].isupper() or written[-1][0].isdigit()
    is_title = is_named and all(word[0].isupper() or len(word) <= _SHORT_WORD_CHARS for word in written)
    is_phrase = not is_clause and (is_title or length <= _PHRASE_WORDS)
    if len(lead) > _TERSE_LEAD_CHARS and not _VERSION.fullmatch(words[-1]):  # its writer uses full stops
        fits = is_value and (is_phrase or length <= _PHRASE_WORDS)
    else:
        fits = is_phrase or length <= _TERSE_WORDS * (1 + is_named)
    return Ending.BROKEN if not fits else Ending.WHOLE if is_phrase else Ending.UNSURE


def _needs_more(words: list[str], length: float) -> bool:
    """Whether grammar forbids a sentence to stop after these words."""
    *_, subject, last = "", "", *(words[:-1] if words[-1] == "not" else words)
    if last in _WORDS["verbs"] or last in ("i", "he", "she", "we", "they"):
        return subject not in _WORDS["pronouns"] or length > _PHRASE_WORDS  # but "Yes it is"
    if last in _WORDS["pronouns"] and (not subject or (last == "that" and subject.endswith(("s", "ed")))):
        return True  # "It shows that"
    if length > _PHRASE_WORDS and last in _WORDS["foreign"]:
        return True
    opens_clause = not _WORDS["clause_openers"].isdisjoint(words[-_CLAUSE_WORDS:])
    return opens_clause or last in _WORDS["seldom_last"] or "the" in (last, words[0] * (length <= 2))
