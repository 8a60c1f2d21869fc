"""Inline Markdown and HTML as plain text."""

import re

from markdown_it import MarkdownIt

from saywell.audio.speakable.breaks import has_words, split_sentences
from saywell.audio.speakable.phrases import phrases
from saywell.audio.speakable.symbols import say_code

# With HTML on, markdown-it would take the middle of "a<b and c>d" for a tag.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")

_STRUCK, _UNSTRUCK = "\x01", "\x02"  # free to use, because control characters are taken out first
_UNSEEN = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\uf8ff\ufe0e\ufe0f\ufeff\u20e3\ufffd-\uffff\U000e0000-\U000e007f]"
)
_TAG = re.compile(
    r"<!--.{0,2000}?-->|<(/?)(a|abbr|b|big|blockquote|br|center|code|del|details|div|em|font|h[1-6]|hr|i|img"
    r"|ins|kbd|li|mark|ol|p|pre|s|small|span|strike|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul)"
    r"(?:\s+(?:open|[\w-]+=(?:\"[^\"<]*\"|'[^'<]*'|[^\s<>]+)))*+\s*/?>",
    re.IGNORECASE | re.DOTALL,
)
_PAUSING_TAG = re.compile(r"blockquote|br|details|div|h.|li|p|summary|t[dhr]")
_REFERENCE = re.compile(r"(?<![\w\]])\[([^\[\]]{1,200})\]\[[^\[\]]{0,50}\]|\[\^\w{1,20}\]:?")
_ALERT = re.compile(r"\[!([A-Z]{3,10})\]")
_CROSSED_OUT = re.compile(f"{_STRUCK}([^{_UNSTRUCK}]*){_UNSTRUCK}?")


def plain_text(markdown: str, language: str) -> str:
    tokens = _PARSER.parseInline(_UNSEEN.sub("", markdown))[0].children or []
    parts = [""]
    for index, token in enumerate(tokens):
        if token.type == "text" and token.content:
            parts.append(_TAG.sub(_replace_tag, _UNSEEN.sub("", token.content)))
        elif token.type == "code_inline":
            parts.append(say_code(token.content, language))
        elif token.type == "image":
            parts.append(plain_text(token.content, language))
        elif token.type in ("softbreak", "hardbreak"):
            parts.append(" ")
        elif token.tag == "s":
            parts.append(_STRUCK if token.nesting > 0 else _UNSTRUCK)
        elif token.tag in ("em", "strong") and parts[-1][-1:].isdigit():
            following = next((later.content for later in tokens[index : index + 3] if later.content), "")
            if following[:1].isdigit():
                parts.append(token.markup)  # 2*3*4 is not 234
    text = _ALERT.sub(lambda alert: f"{alert[1].capitalize()}:", "".join(parts))
    text = _REFERENCE.sub(lambda reference: reference[1] or "", text)
    text = _CROSSED_OUT.sub(lambda struck: _crossed_out(struck[1], language), text)
    return " ".join(_UNSEEN.sub("", text).split())


def code_spans(markdown: str) -> list[str]:
    tokens = _PARSER.parseInline(markdown)[0].children or []
    return [token.content for token in tokens if token.type == "code_inline"]


def _replace_tag(tag: re.Match[str]) -> str:
    name = (tag[2] or "").lower()
    if name in ("del", "s", "strike"):
        return _UNSTRUCK if tag[1] else _STRUCK
    if name == "sup" and not tag[1]:
        return "^"
    return ", " if _PAUSING_TAG.fullmatch(name) else ""


def _crossed_out(text: str, language: str) -> str:
    """The label comes first and with each sentence, so that no part can be heard without it."""
    label = phrases(language).crossed_out
    parts = [part.strip() for part in split_sentences(text, language) if has_words(part)]
    said = [f"({label.capitalize() if index else label}: {part})" for index, part in enumerate(parts)]
    return f" {' '.join(said)} "
