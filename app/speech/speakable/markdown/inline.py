"""Turns inline Markdown and HTML into plain text, in which only code is still marked."""

import re
import unicodedata

from markdown_it import MarkdownIt

from saywell.app.speech.speakable.breaks import split_sentences
from saywell.app.speech.speakable.lexicon import translate
from saywell.app.speech.speakable.markdown.maths import read_formula
from saywell.app.speech.speakable.scanner import Span

# With HTML on, markdown-it would take the middle of "a<b and c>d" for a tag.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
_PARSER.inline.ruler.before("escape", "formula", read_formula)

# Free to use, because control characters are taken out first. No sentence ends at a space in code.
_STRUCK, _UNSTRUCK, _CODE, _UNCODE, _CODE_SPACE = "\x01\x02\x03\x04\x05"
_UNSEEN = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|\ue200cite[^\ue201]{0,200}\ue201|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f"
    r"\u202a-\u202e\u2060-\u2069\ud800-\uf8ff\ufe0e\ufe0f\ufeff\u20e3\ufffd-\uffff\U000e0000-\U000e007f]"
)
_SPACE = re.compile(r"(?!(?<=\d)[\u00a0\u2007\u2009\u202f]\d{3})\s+")  # but for those that group thousands
_TAG = re.compile(
    r"<!--|-->(?![^\s.,;])|<(/?)(a|abbr|b|big|blockquote|br|center|code|del|details|div|em|font|h[1-6]|hr|i|img"
    r"|ins|kbd|li|mark|ol|p|pre|s|small|span|strike|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul)"
    r"(?:\s+(?:open|[\w-]+=(?:\"[^\"<]*\"|'[^'<]*'|[^\s<>]+)))*+\s*/?>",
    re.IGNORECASE,
)
_PAUSING_TAG = re.compile(r"blockquote|br|details|div|h.|li|p|summary|t[dhr]")
_RAISED = re.compile(r"<sup>([-−]?[\d,]{1,9})</sup>|<sup>(?!\[)", re.IGNORECASE)
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_REFERENCE = re.compile(r"(?<![\w\]])\[([^\W\d][^\[\]]{0,200})\]\[\d{0,2}\]")
_ALERT = re.compile(r"\[!([A-Z]{3,10})\]")
_CROSSED_OUT = re.compile(f"{_STRUCK}([^{_UNSTRUCK}]*){_UNSTRUCK}?")


def plain_text(markdown: str, language: str) -> str:
    tokens = _PARSER.parseInline(_seen(markdown))[0].children or []
    parts = [""]
    for index, token in enumerate(tokens):
        if token.type == "text" and token.content:
            parts.append(_without_tags(_seen(token.content), markdown))
        elif token.type == "code_inline":
            parts.append(_CODE + _SPACE.sub(_CODE_SPACE, token.content.strip()) + _UNCODE)
        elif token.type == "formula":
            parts.append(token.content)
        elif token.type == "image":
            parts.append(f" {plain_text(token.content, language)} ")
        elif token.type in ("softbreak", "hardbreak"):
            parts.append(" ")
        elif token.tag == "s":
            parts.append(_STRUCK if token.nesting > 0 else _UNSTRUCK)
        elif token.tag in ("em", "strong"):
            following = next((later.content for later in tokens[index : index + 3] if later.content), "")
            if re.fullmatch(
                r"\d\d" if token.tag == "strong" else r"[\da-z]{2}", parts[-1][-1:] + following[:1]
            ):
                parts.append(token.markup)  # 2*3*4 is not 234
    text = _CROSSED_OUT.sub(lambda struck: _crossed_out(struck[1], language), "".join(parts))
    return _SPACE.sub(" ", text.replace(_UNSTRUCK, "").replace(_STRUCK, "")).strip()


def spans(plain: str) -> tuple[str, list[Span]]:
    """The text without the marks around its code, and where its prose and code are."""
    text, found = "", []
    for part in re.finditer(f"{_CODE}([^{_CODE}{_UNCODE}]*)|([^{_CODE}{_UNCODE}]+)", plain):
        found.append(Span(len(text), len(text := text + (part[1] or part[2] or "")), is_code=not part[2]))
    return text.replace(_CODE_SPACE, " "), found


def _seen(text: str) -> str:
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))


def _without_tags(text: str, passage: str) -> str:
    def replace(tag: re.Match[str]) -> str:
        name = (tag[2] or "").lower()
        if not name:  # the window shows a comment's words, so they are said
            return ", " if "<!--" in passage else tag[0]
        if name in ("del", "s", "strike"):
            return _UNSTRUCK if tag[1] else _STRUCK
        is_break = name in ("br", "hr") and not tag.string.endswith((" a ", " the "), 0, tag.start())
        if tag[0] == f"<{name}>" and not is_break and tag.start() and f"</{name}" not in passage:
            return tag[0]  # "use <b>, not <i>"
        return ", " if _PAUSING_TAG.fullmatch(name) else ""

    text = _RAISED.sub(lambda raised: raised[1].translate(_SUPERSCRIPTS) if raised[1] else "^", text)
    text = _ALERT.sub(lambda alert: f"{alert[1].capitalize()}:", _TAG.sub(replace, text))
    return _REFERENCE.sub(r"\1", text)


def _crossed_out(text: str, language: str) -> str:
    """The label comes first and with each sentence, so that no part can be heard without it."""
    label = translate("crossed out", language)
    parts = [part.strip() for part in split_sentences(text, language) if part.strip(" .")]
    said = [f"({label.capitalize() if index else label}: {part})" for index, part in enumerate(parts)]
    return f" {' '.join(said)} "
