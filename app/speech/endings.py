"""Whether a reply looks whole, since some agents call one complete that a token limit has cut."""

import re
import unicodedata
from enum import Enum, auto
from functools import reduce

from saywell.app.speech.marks import Marks
from saywell.app.speech.tags.lines import LineContext
from saywell.app.speech.tags.names import LineKind

_SHORT_ANSWER_WORDS = 4  # "The answer is 42"; models leave the full stop off these, and seldom off more
_SHORT_REPLY_CHARS = 40  # a chatty line or two, after which a few more words may lack one too
_SHORT_WORD_CHARS = 3  # a title leaves these in lower case
_TAIL_CHARS = 2000  # more than the last sentence and the one before it

# English words that no sentence ends with; and those that only a longer one can ("what it is made of").
_NEEDS_MORE = {
    "a",
    "an",
    "the",
    "and",
    "or",
    "but",
    "because",
    "although",
    "unless",
    "if",
    "than",
    "your",
    "my",
}
_SELDOM_LAST = {"to", "of", "with", "from", "at", "into", "for", "very", "its", "whether", "when", "as"}
_VERBS = {"is", "are", "was", "were", "has", "have", "will", "can", "should", "do", "does", "did"}
_PRONOUNS = {"i", "you", "he", "she", "it", "we", "they", "there", "that", "this"}

_FENCE = re.compile(r"`{3,}|~{3,}")
_EMOTICON = re.compile(r"(?<!\S)(?:[:;=]['-]?[()DPp/3]|<3|[xX]D)\Z")
_NOT_A_WORD = re.compile(
    r"\w[./\\_@]+[^\W\d]|[^\W\d][./\\_@]+\w|^[#@/~]"
)  # a link, a path, an address or a hashtag
_OPEN_MARK = re.compile(r"(?<!\S)[*_`\"]+\Z")
_SENTENCE_BREAK = re.compile(r"[.!?:…।؟][\"'”’)*_]*\s+|[。！？：]|\n")
_NAMED_ANSWER = re.compile(
    r"(?:\S+ ){1,7}(?:is|are|was|were|equals|=)(?: (?:at|on|in|about))? (\S)\S*(?: \S+){0,2}"
)
_WIDE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}")  # about a word of Chinese or Japanese
_NO_FULL_STOP = ("THAI", "LAO", "TIBETAN")  # scripts, by the first word of their characters' names


class Ending(Enum):
    WHOLE = auto()
    UNSURE = auto()  # a short sentence with no full stop: whole, unless more comes
    BROKEN = auto()  # inside a sentence or a code fence


def ending(reply: Marks) -> Ending:
    """Of a reply that has had its `end`."""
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
    if line.kind is LineKind.LITERAL and not line.fence:
        return Ending.WHOLE
    if last.startswith("|") or _FENCE.fullmatch(last) or _EMOTICON.search(last):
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
    """With a mark or a word that promises more."""
    words = line.split()
    if line[-1] in ",，、،:：—" or unicodedata.category(line[-1]) in ("Ps", "Pi"):
        return line[-1] not in "“‘«"  # which end a quotation in German
    unclosed = line.count("`") % 2 or line.count("**") % 2 or line.rfind("](") > line.rfind(")")
    if (unclosed and line[-1].isalnum()) or (_OPEN_MARK.search(line) and any(map(str.isalnum, line))):
        return True
    return len(words) > 1 and words[-1] in _NEEDS_MORE and (words[-1] != "a" or len(words) > 2)


def _ends_in_word(line: str) -> bool:
    """And not in punctuation, a symbol, an emoji or a link, nor in a script that has no full stop."""
    is_letter = unicodedata.category(line[-1]) in ("Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Nd")
    script = unicodedata.name(line[-1], "").partition(" ")[0]
    return (
        is_letter and script not in (*_NO_FULL_STOP, "VARIATION") and not _NOT_A_WORD.search(line.split()[-1])
    )


def _is_verse(line: str) -> bool:
    """The line before has no full stop either, as in a poem or a list with no marks."""
    return not line.startswith("#") and (_ends_in_word(line) or line.endswith(","))


def _unpunctuated(text: str) -> Ending:
    """The end of a message whose last word has no full stop after it."""
    before, sentence = ("", text)
    for found in _SENTENCE_BREAK.finditer(text):
        before, sentence = text[: found.end()], text[found.end() :]
    words = _WIDE.sub(r" \g<0> ", sentence).split()
    is_value = before.rstrip("*_ \r\n").endswith((":", "："))
    is_clause = any(word.lower().partition("'")[0] in _PRONOUNS | _VERBS for word in words)
    last = words[-1].lower()
    only_begun = len(words) == 1 and last in _NEEDS_MORE | _PRONOUNS and len(last) > 1
    on_its_own = is_value or before.endswith("\n") or last.isdigit()
    if len(words) == 1 and (not before or (on_its_own and not only_begun)):
        return Ending.WHOLE
    if only_begun or last in _SELDOM_LAST or (last in _VERBS and words[-2:][0].lower() not in _PRONOUNS):
        return Ending.BROKEN
    if before and not is_value and (is_clause or len(before) > _SHORT_REPLY_CHARS):
        return Ending.BROKEN  # the sentences before it have theirs
    if (
        all(word[0].isupper() or len(word) <= _SHORT_WORD_CHARS for word in words)
        and last != words[-1]
        and not is_clause
    ):
        return Ending.WHOLE  # a title
    named = _NAMED_ANSWER.fullmatch(sentence)
    if len(words) > _SHORT_ANSWER_WORDS and not (named and (named[1].isupper() or named[1].isdigit())):
        return Ending.BROKEN
    return Ending.UNSURE if is_clause else Ending.WHOLE
