"""Decides which links and images stay links, and which are shown as they were written."""

import re
from collections.abc import Iterable, Iterator

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

BARE_ADDRESS = re.compile(
    r"""(\bhttps?://(?:[^\s<>()]|\([^\s<>()]*\))*(?:[^\s<>().,;:!?'"]|\([^\s<>()]*\)))"""
)
_WEB_ADDRESS = re.compile(r"(?:https?://|mailto:)\S+", re.IGNORECASE | re.ASCII)


def show_targets(state: StateCore) -> None:
    """Leaves no image, and only links to the web or to mail, none of them inside another.

    Only such an address may hide behind its label. Any other target, and a title, is spelled out in tokens of
    the type `written`: it is a path that the reader needs, or no link at all, as in `handlers[name](event)`.
    Those around a plain link have its address as `meta["target"]`, for the window to link a project's file.
    """
    for token in state.tokens:
        if token.children:
            token.children = list(_with_targets(list(_images_as_links(token.children))))


def _images_as_links(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "image":
            label = " ".join(token.content.split())
            yield Token("link_open", "a", 1, {**token.attrs, "href": token.attrs["src"]}, markup="image")
            yield Token("text", "", 0, content=f"image: {label}" if label else "image")
            yield Token("link_close", "a", -1)
        else:
            yield token


def _with_targets(tokens: list[Token]) -> Iterator[Token]:
    endings: list[tuple[bool, list[Token]]] = []  # for each open link: whether it stays one, and what follows
    for index, token in enumerate(tokens):
        if token.type == "link_open":
            on_the_web = bool(_WEB_ADDRESS.fullmatch(str(token.attrs["href"])))
            stays = on_the_web and not any(outer for outer, _ in endings)
            labelled = tokens[index + 1].nesting > 0 or bool(tokens[index + 1].content.strip())
            before, after = _marks(token, may_hide=on_the_web and labelled)
            plain = labelled and not (endings or token.markup or token.attrs.get("title"))
            target = str(token.attrs["href"]) if plain else ""
            endings.append((stays, _written(after, target)))
            yield from _written(before, target) + [token] * stays
        elif token.type == "link_close":
            stays, ending = endings.pop()
            yield from [token] * stays + ending
        else:
            yield token


def _marks(link: Token, *, may_hide: bool) -> tuple[str, str]:
    """What stands before and after its label."""
    address, title = link.attrs["href"], link.attrs.get("title")
    if link.markup == "autolink":
        return ("", "") if may_hide else ("<", ">")
    if title:
        return "[", f']({address} "{title}")'
    if not may_hide:
        return "[", f"]({address})"
    return ("[", "]") if link.markup == "image" else ("", "")


def _written(text: str, target: str) -> list[Token]:
    return [Token("written", "", 0, content=" ".join(text.split()), meta={"target": target})] if text else []
