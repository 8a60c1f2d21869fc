"""Finds where sentences and clauses end."""

import re
from collections.abc import Iterator

from saywell.app.system.text import where_to_cut

LONGEST_PIECE = 300  # about 20 s of sound, which Piper makes in under two seconds
WIDE_WEIGHT = 3  # a Chinese or Japanese character takes about as long to say as three letters
SHORT_SENTENCE = 40  # below this, a split saves less time than its seam costs
SHORTEST_CLAUSE = 12  # must play for longer than the rest takes to synthesize
LATEST_CLAUSE = 100  # a later break no longer makes the sound start soon

WIDE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’»」』)*_]*$")

_END = re.compile(r"(?<![.!?…])[.!?…؟।]++[\"'”’»)\]*_~]*+(?=\s)|[。！？]++[”’」』）*_~]*+")
_LAST_WORD = re.compile(r"[\w.]+$")
_NEXT_LETTER = re.compile(r"\s{1,20}[\"'“‘(*_]{0,3}(\w)")
_NEVER_LAST = re.compile(
    r"Mrs?|Ms|Dr|Prof|St|Mt|Sra?|Mme|Hr|Nr|[Ff]ig|[Vv]ol|pp?|[Ee]\.g|[Ii]\.e|vs|cf|ca|[Aa]pprox|incl|excl"
    r"|resp|z|z\.B|d|d\.h|u|bzw|ext|ggf|evtl|inkl|vgl|ej"
)
_SOMETIMES_LAST = re.compile(
    r"etc|usw|al|Inc|Ltd|Co|Corp|Jr|min|max|sec|Mar|Dec|Ave|Rd|Blvd|(?i:jan|feb|apr|jun|jul|aug|sept?|oct|nov)|(?:\w\.)+[^\W\d]"
)
_INITIAL = re.compile(r"(?:^|\b(?!Plan|Option)(?:[A-Z][a-z]*\.?|by|[zd]\.) )[A-Zh]$")
_NUMBER_SIGN = re.compile(r"(?<=\w )No\. \d")  # but "No. 5 failed" answers a question
_NOT_A_NEW_SENTENCE = re.compile(r"\s(?:[A-Z]{2,4}\b|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b)")
_USUAL_START = re.compile(r"\s(?:It|The|This|That|There|Then|They|He|She|We|You|I|But|And|Do|If)\b")
_DOTTED_ORDINALS = frozenset({"de", "da", "no", "fi", "cs", "sk", "pl", "hu", "tr", "sl", ""})

_PAUSE = re.compile(r"[,;:](?= )|[，、；：]")
_CONJUNCTION = re.compile(r" (?=(?:and|but|because|so|which|while|although|unless|when|if|und|aber|mais) )")


def sentence_ends(text: str, language: str) -> Iterator[int]:
    """The offset after each sentence that white space follows. An unknown language is ""."""
    return (end.end() for end in _END.finditer(text) if _ends_sentence(text, end, language))


def _ends_sentence(text: str, end: re.Match[str], language: str) -> bool:
    if end[0][0] in "。！？":
        return True
    following = _NEXT_LETTER.match(text, end.end())
    capital_follows = bool(following and following[1].isupper())
    # An ellipsis, a quotation or a sign that is talked of may be in mid-sentence.
    if end[0].rstrip("*_~") not in (".", "!", "?") or text.endswith((" ?", "$?"), 0, end.end()):
        return capital_follows or not following
    before = text[max(0, end.start() - 12) : end.start()]
    word = _LAST_WORD.search(before)
    if end[0][0] != "." or not word:
        return True
    if word[0] == "St" and _USUAL_START.match(text, end.end()):
        return True
    if _NEVER_LAST.fullmatch(word[0]) or _INITIAL.search(before):
        return False
    if word[0] == "No" and _NUMBER_SIGN.match(text, end.start() - 2):
        return False
    if _SOMETIMES_LAST.fullmatch(word[0]):
        return capital_follows and not _NOT_A_NEW_SENTENCE.match(text, end.end())
    if word[0].isdigit() and end.start() <= 2:
        return False  # it numbers a heading
    return not (language in _DOTTED_ORDINALS and word[0].isdigit() and len(word[0]) <= 2)


def split_sentences(text: str, language: str) -> Iterator[str]:
    start = 0
    for end in sentence_ends(text, language):
        yield text[start:end]
        start = end
    yield text[start:]


def split_run_on(sentence: str) -> Iterator[str]:
    longest = LONGEST_PIECE // _weight(sentence)
    while len(sentence) > longest:
        cut = where_to_cut(sentence, (_PAUSE, _CONJUNCTION, re.compile(" ")), longest)
        yield sentence[:cut].strip()
        sentence = sentence[cut:].strip()
    yield sentence


def first_clause(sentence: str) -> tuple[str, str]:
    """The sentence split at an early natural break, so that sound starts sooner, or whole and ""."""
    weight = _weight(sentence)
    if len(sentence) * weight >= SHORT_SENTENCE:
        earliest = SHORTEST_CLAUSE // weight
        latest = min(LATEST_CLAUSE // weight, len(sentence) - earliest)
        pause = _PAUSE.search(sentence, earliest - 1, latest)
        if found := pause or _CONJUNCTION.search(sentence, earliest, latest):
            clause, rest = sentence[: found.end()].strip(), sentence[found.end() :].strip()
            if has_words(clause) and has_words(rest):
                # The comma keeps the voice from falling as if the sentence were over.
                return (clause + "," if found.re is _CONJUNCTION else clause), rest
    return sentence, ""


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _weight(text: str) -> int:
    return WIDE_WEIGHT if len(WIDE.findall(text)) * 2 > len(text) else 1
