"""Reads Markdown as sentences, each with the heading, lead-in or list item that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from saywell.app.speech.speakable.breaks import WIDE, has_words, sentence_ends
from saywell.app.speech.speakable.markdown.inline import plain_text, spans
from saywell.app.speech.speakable.markdown.lines import BOLD_LEVEL, CODE_ROLES, MarkdownLine, Role, lines
from saywell.app.speech.speakable.markdown.passages import passages
from saywell.app.speech.speakable.sentences import WIDE_PER_WORD

QUOTATION = re.compile(r'(?<!\w)"[^"]{1,600}"|“[^“”]{1,600}”|«[^«»]{1,600}»|(?<=: )[\'‘].{1,600}?[\'’](?!\w)')

_ENCLOSED = re.compile(rf"{QUOTATION.pattern}|\([^()]{{1,300}}\)")
_BOLD_LINE = re.compile(r"[^\w*]{0,4}\*\*[^*]{0,80}[^*.!?]\*\*:?")
_LONG_WORD = 20  # characters; a longer run of them takes as long to say as several words
_CALLOUT = re.compile(r"\W*(?:note|warning|caution|important|caveat|tip)\b|\W*⚠", re.IGNORECASE)
_UNFENCED_CODE = re.compile(
    r"[{}]$|\);$|^(?:def|class|import) \S+[(:]|^\w+ = |^</?\w+>$|</?(?:spoken|think|question)"
)
_OUTPUT = {"", "text", "txt", "plain", "plaintext", "log", "output", "console", "shell", "bash", "sh", "json"}


class Form(Enum):
    PROSE = auto()
    ITEM = auto()
    HEADING = auto()
    TABLE = auto()
    BLOCK_QUOTE = auto()
    OUTPUT = auto()  # a code block that may hold what a program printed
    CODE = auto()


@dataclass(eq=False, slots=True)
class Sentence:
    """A table, a block quote or a code block counts as one, though it is never spoken."""

    text: str  # with no markup but the marks around code
    form: Form
    block: int  # the number of its paragraph or list
    parent: "Sentence | None"
    before: "Sentence | None"
    children: list["Sentence"] = field(default_factory=list)

    @property
    def is_speakable(self) -> bool:
        return self.form in (Form.PROSE, Form.ITEM, Form.HEADING)

    @property
    def opens_block(self) -> bool:
        return not self.before or self.before.block != self.block

    @property
    def leads_in(self) -> bool:
        return self.form is Form.HEADING or (self.is_speakable and self.text.endswith((":", "：")))


@dataclass(slots=True)
class _Block:
    form: Form
    depth: int  # a heading's level, or else the indent
    lines: list[str]


def read_sentences(markdown: str, language: str) -> list[Sentence]:
    found: list[Sentence] = []
    headings: list[tuple[int, Sentence]] = []
    items: list[tuple[int, Sentence]] = []  # the open ones, outermost first
    over: Sentence | None = None  # what the paragraph or the list at hand stands under
    number, blocks = 0, list(_blocks(markdown))
    for block in blocks:
        if not (texts := _texts(block, language)):
            continue
        last, in_list = found[-1] if found else None, bool(items)
        items = [item for item in items if item[0] + 1 < block.depth and block.form is not Form.HEADING]
        if block.form is Form.HEADING:
            headings = [heading for heading in headings if heading[0] < block.depth]
            over, number = headings[-1][1] if headings else None, number + 1
        elif not items and not (in_list and block.form is Form.ITEM):
            # A paragraph after a list, or a last one after code, closes the response and not a section.
            closes = in_list or bool(last and not last.is_speakable and block is blocks[-1])
            over, number = None if closes else _standing_over(block.form, last, over), number + 1
        parent = items[-1][1] if items else over
        for at, text in enumerate(texts):
            form = Form.ITEM if items and block.form is Form.PROSE else block.form
            found.append(sentence := Sentence(text, form, number, parent, found[-1] if found else None))
            if parent:
                parent.children.append(sentence)
            if block.form is Form.HEADING:
                headings.append((block.depth, sentence))
            elif block.form is Form.ITEM and not at:
                items.append((block.depth, parent := sentence))
    return found


def count_words(text: str) -> float:
    spaced, wide = WIDE.subn(" ", text)
    return max(len(spaced.split()) + wide / WIDE_PER_WORD, len(text) / _LONG_WORD)


def _standing_over(form: Form, last: Sentence | None, over: Sentence | None) -> Sentence | None:
    if last and (last.leads_in or (last.form is Form.PROSE and form is Form.ITEM)):
        return last
    while over and over.form is not Form.HEADING:
        over = over.parent
    return over


def _blocks(markdown: str) -> Iterator[_Block]:
    block: _Block | None = None
    for line in lines(markdown):
        written = markdown[line.start : line.end].expandtabs(4)
        form = _form(line, written)
        if block and _goes_on(block, line, form):
            block.lines.append(line.text or written)
            continue
        if block:
            yield block
        depth = (line.level or BOLD_LEVEL) if form is Form.HEADING else len(written) - len(written.lstrip())
        block = form and _Block(form, depth, [written if line.role is Role.CODE_START else line.text])
    if block:
        yield block


def _form(line: MarkdownLine, written: str) -> Form | None:
    if line.role is Role.BLANK:
        return None
    if line.role in CODE_ROLES:
        return Form.OUTPUT if line.text.lower() in _OUTPUT else Form.CODE
    if line.role in (Role.TABLE_HEAD, Role.TABLE_RULE, Role.TABLE_ROW) or line.text.startswith("|"):
        return Form.TABLE
    is_comment = "<!--" in line.text and "<!--" not in "".join(line.text.split("`")[1::2])
    if is_comment or (re.match(r"\s*>(?![=\d])", written) and not _CALLOUT.match(line.text)):
        return Form.BLOCK_QUOTE
    if line.role is Role.ITEM or (
        line.labelled and not line.text[0].isascii() and "**" not in line.text[-3:]
    ):
        return Form.ITEM
    if line.role is Role.HEADING or _BOLD_LINE.fullmatch(line.text):
        return Form.HEADING
    return Form.OUTPUT if _UNFENCED_CODE.search(line.text) else Form.PROSE


def _goes_on(block: _Block, line: MarkdownLine, form: Form | None) -> bool:
    if line.role in CODE_ROLES:
        return line.role is not Role.CODE_START
    if form is Form.PROSE and block.form not in (Form.HEADING, Form.TABLE, Form.CODE):
        is_fenced = block.form is Form.OUTPUT and block.lines[0].endswith("\n")
        return not (line.labelled or is_fenced or (block.form is Form.PROSE and block.lines[-1][-1] == ":"))
    return form is block.form and form in (Form.TABLE, Form.BLOCK_QUOTE, Form.OUTPUT)


def _texts(block: _Block, language: str) -> list[str]:
    if block.form not in (Form.PROSE, Form.ITEM, Form.HEADING):
        return ["\n".join(block.lines)]
    pieces = passages(f". {' '.join(block.lines)}", language)  # the stop keeps "1." from opening a list
    plain = " ".join(plain_text(piece.text, language) for piece in pieces)[2:]
    if block.form is Form.HEADING:
        plain = re.sub(r"^(\W*)\d{1,2}\. ", r"\1", plain)
    # Cut from its quotation marks, another's sentence would sound like the agent's own.
    enclosed = {at for found in _ENCLOSED.finditer(plain) for at in range(found.start() + 1, found.end())}
    ends = [end for end in sentence_ends(plain, language) if end not in enclosed]
    cuts = [0, *(ends if block.form is not Form.HEADING else ()), len(plain)]
    parts = (_with_code_marks(plain[start:end].strip()) for start, end in pairwise(cuts))
    return [part for part in parts if has_words(part) or "❌" in part]


def _with_code_marks(plain: str) -> str:
    text, where = spans(plain)
    parts = ((text[span.start : span.end], span.is_code) for span in where)
    return "".join(
        (f"`` {part} ``" if "`" in part else f"`{part}`") if code else part for part, code in parts
    )
