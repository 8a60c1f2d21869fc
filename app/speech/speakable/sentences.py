"""Turns Markdown into the sentences that a voice says. All speech goes through here."""

from collections.abc import Iterator

from saywell.app.speech.speakable import breaks
from saywell.app.speech.speakable.lexicon import translate
from saywell.app.speech.speakable.lookalikes import Lookalikes
from saywell.app.speech.speakable.markdown import verdicts
from saywell.app.speech.speakable.markdown.inline import plain_text, spans
from saywell.app.speech.speakable.markdown.lines import Role, lines
from saywell.app.speech.speakable.markdown.passages import LONGEST_PASSAGE, Passage, last_free_end, passages
from saywell.app.speech.speakable.pronunciation import say

SHORT_PROSE_WORDS = 60  # about 25 seconds of speech
WIDE_PER_WORD = 2  # Chinese and Japanese have no spaces, and about two characters to a word
SHORT_CODE = 40  # a longer span with spaces in it is a command or an expression, to be read by eye


def sentences(markdown: str, language: str) -> Iterator[str]:
    """Sentences to hand to a voice, each found only when it is asked for. `language` is ISO 639-1."""
    return (said for _, said in written_and_said(markdown, language))


def written_and_said(markdown: str, language: str) -> Iterator[tuple[str, str]]:
    """Each of those sentences after the text that it was made from, which is without its markup."""
    lookalikes = Lookalikes(markdown)
    for text, closes in _plain_passages(markdown, language):
        parts = [part for part in breaks.split_sentences(text, language) if part.strip()]
        for index, part in enumerate(parts, 1):
            written, where = spans(part.strip())
            said = say(written, language, where, lookalikes)
            if (closes or index < len(parts)) and not (
                breaks.SENTENCE_END.search(said) or said.endswith((":", ";", "："))
            ):
                said += "。" if breaks.WIDE.match(said[-1:]) else "."
            yield from ((written, run) for run in breaks.split_run_on(said) if breaks.has_words(run))


def pronounce(markdown: str, language: str) -> str:
    return " ".join(sentences(markdown, language))


def is_short_prose(markdown: str) -> bool:
    """Whether it has something to say, briefly, with no table, list or code."""
    if len(markdown) > LONGEST_PASSAGE:
        return False
    if any(line.role not in (Role.TEXT, Role.BLANK, Role.HEADING) for line in lines(markdown)):
        return False
    text, where = spans(plain_text(markdown, "en"))
    code = (text[span.start : span.end] for span in where if span.is_code)
    if any(len(part) > SHORT_CODE and " " in part for part in code):
        return False
    text, wide = breaks.WIDE.subn(" ", text)
    words = sum(map(breaks.has_words, text.split())) + wide / WIDE_PER_WORD
    return words <= SHORT_PROSE_WORDS and any(sentences(markdown, "en"))


def finished_length(markdown: str) -> int:
    """How much of a text that is still streaming is finished sentences, whatever comes next."""
    finished = 0
    prose: int | None = None  # where the paragraph or item that is still open began
    prose_end = 0
    for line in lines(markdown):
        whole = markdown[line.end - 1] == "\n"
        if not whole and line.role is not Role.TEXT and not breaks.has_words(line.text):
            break  # too little of the line to tell what it is
        if line.role in (Role.TEXT, Role.ITEM):
            if "|" in line.text and markdown.find("\n", line.end) < 0:
                break  # it may turn out to head a table, or be a row of one
            if line.role is Role.ITEM or line.labelled or prose is None:
                if not whole and prose is None and finished < line.start:
                    break  # it may turn out to be one more row of the table above
                finished = prose = line.start
            prose_end = line.end
            continue
        if prose is not None:
            finished, prose = line.start, None
        if whole and line.role in (Role.BLANK, Role.HEADING, Role.CODE_END):
            finished = line.end
    if prose is not None:
        text = markdown[prose:prose_end]
        finished += last_free_end(text, "")
    return finished


def _plain_passages(markdown: str, language: str) -> Iterator[tuple[str, bool]]:
    """Each passage without its markup, and whether it ends a sentence. A table's row is one passage."""
    row = ""
    for passage in passages(markdown, language):
        if passage.role is Role.TABLE_ROW:
            row += _cell(passage, language)
            if passage.closes or len(row) > LONGEST_PASSAGE:
                yield row, True
                row = ""
            continue
        if row:
            yield row, False
            row = ""
        yield _plain(passage, language), passage.closes


def _plain(passage: Passage, language: str) -> str:
    if passage.role is Role.CODE_START:
        return translate("Code block on screen", language)
    text = verdicts.say_marks(plain_text(passage.text, language), language, listed=passage.role is Role.ITEM)
    return f"{passage.number}: {text}" if passage.number else text


def _cell(passage: Passage, language: str) -> str:
    value = verdicts.say_cell(plain_text(passage.text, language), language)
    if not _is_heard(value, language):
        return ""
    column = plain_text(passage.column, language)
    if column == "#" and language == "en":
        column = "Number"
    column = verdicts.say_cell(column, language)
    return f"{column}: {value}, " if _is_heard(column, language) else f"{value}, "


def _is_heard(plain: str, language: str) -> bool:
    text, where = spans(plain)
    return breaks.has_words(text) or breaks.has_words(say(text, language, where))
