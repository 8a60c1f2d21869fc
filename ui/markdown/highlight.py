"""Colours code with the theme's few tones. No Qt here."""

import functools
import itertools
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String

from saywell.app.conversation.markdown import is_language

LONGEST_LINE = 500  # on minified code a lexer's patterns can take seconds, and they hold the GIL

_TONES = {
    Comment: "muted",
    Keyword: "ambient",
    Operator.Word: "ambient",
    Name.Tag: "ambient",
    Name.Decorator: "ambient",
    Name.Function: "link",
    Name.Class: "link",
    Name.Builtin: "link",
    Name.Attribute: "link",
    String: "accent",
    Number: "warning",
    Generic.Inserted: "accent",
    Generic.Deleted: "danger",
    Generic.Subheading: "link",
    Generic.Prompt: "muted",
}


def highlight(code: str, language: str) -> list[tuple[str, str]]:
    """Runs of text that add up to `code`, each with the name of its colour."""
    lexer = _lexer(language.lower()) if is_language(language) else None
    if lexer and max(map(len, code.split("\n"))) <= LONGEST_LINE:
        tokens = [(text, _tone(kind)) for _, kind, text in lexer.get_tokens_unprocessed(code + "\n") if text]
        if "".join(text for text, _ in tokens) == code + "\n":
            groups = itertools.groupby(tokens, key=lambda token: token[1])
            *runs, (last, tone) = (("".join(text for text, _ in group), tone) for tone, group in groups)
            return [*runs, (last[:-1], tone)]
    return [(code, "text")]


@functools.cache
def _lexer(language: str) -> Any:
    return get_lexer_by_name(language)


@functools.cache
def _tone(kind: Any) -> str:
    return next((_TONES[each] for each in reversed(kind.split()) if each in _TONES), "text")
