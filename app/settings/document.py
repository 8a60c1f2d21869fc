"""Changes to the text of a TOML file that leave the rest of it as its author wrote it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, Comment, InlineTable, Item, Table, Trivia, Whitespace

from saywell.app.settings.section import as_written
from saywell.app.settings.setting import Key

# tomlkit indexes a table's body, and moving things in it spoils the index.
# So each function here parses, makes one change, and renders.
_Body = list[tuple[tomlkit.items.Key | None, Item]]


def with_value(text: str, place: Key, value: object) -> str:
    document = tomlkit.parse(_with_header(text, place[:-1]))
    table: Any = document
    for depth in range(1, len(place)):
        name = as_written(table, place[:depth])
        if name not in table:
            table[name] = tomlkit.inline_table()
        table = table[name]
    name = as_written(table, place)
    if name not in table:
        table[name] = _item(value)
        for body, index in _entries(document, place):
            if not isinstance(table, InlineTable) and body[index][1].trivia.trail:
                entry = body.pop(index)
                body.insert(_room_for(body, name), entry)
    elif not _amended(table[name], value):
        if isinstance(table[name], Table):
            return with_value(without(text, place), place, value)
        table[name] = _item(value)
    return document.as_string()


def without(text: str, place: Key) -> str:
    """Its comments stay, since those at a section's end are often about the next."""
    document = tomlkit.parse(text)
    if (inline := _inline_parent(document, place)) is not None:
        inline.pop(as_written(inline, place), None)
    else:
        for body, index in reversed(list(_entries(document, place))):
            body[index] = (None, Whitespace(_comments(body[index][1]), fixed=True))
    return document.as_string()


def renamed(text: str, place: Key, name: str) -> str:
    document = tomlkit.parse(text)
    for body, index in _entries(document, place):
        old, item = body[index]
        assert old is not None
        new = tomlkit.key(name)
        new.sep, new._dotted = old.sep, old.is_dotted()
        new._original += old.as_string()[len(old.as_string().rstrip()) :]
        if isinstance(item, Table):
            item.invalidate_display_name()
        body[index] = (new, item)
    return document.as_string()


def _with_header(text: str, section: Key) -> str:
    """A new section goes last, where it parts no comment from what that is about."""
    table: Any = tomlkit.parse(text)
    names = []
    for depth in range(1, len(section) + 1):
        names.append(as_written(table or {}, section[:depth]))
        table = None if table is None or names[-1] not in table else table[names[-1]]
        if isinstance(table, InlineTable):
            break
    text += "\n" if text and not text.endswith("\n") else ""
    if table is not None:
        return text
    gap = "\n" if text.strip() and not text.endswith("\n\n") else ""
    return f"{text}{gap}[{'.'.join(tomlkit.key(name).as_string() for name in names)}]\n"


def _entries(container: Container, place: Key, depth: int = 1) -> Iterator[tuple[_Body, int]]:
    """There are several when a section is written in parts."""
    for index, (key, item) in enumerate(container.body):
        if key is not None and as_written([key.key], place[:depth]) == key.key:
            if depth == len(place):
                yield container.body, index
            elif isinstance(item, Table | InlineTable):
                yield from _entries(item.value, place, depth + 1)


def _inline_parent(document: Container, place: Key) -> InlineTable | None:
    parents = (body[index][1] for body, index in _entries(document, place[:-1])) if place[1:] else ()
    return next((parent for parent in parents if isinstance(parent, InlineTable)), None)


def _room_for(body: _Body, name: str) -> int:
    """Below its commented example, or else the last value, or else the comments that open the section."""
    example = re.compile(rf"#\s*{re.escape(name)}\s*=", re.IGNORECASE)
    after_value, opening, opened = 0, 0, False
    for index, (key, item) in enumerate(body):
        if key is not None and isinstance(item, Table) and not key.is_dotted():
            break
        if isinstance(item, Comment) and re.match(r"#\s*\[", item.trivia.comment):
            opened = True
            example = re.compile("(?!)")  # the examples that follow are another section's
        if key is not None:
            after_value = index + 1
        elif isinstance(item, Comment) and example.match(item.trivia.comment):
            return index + 1
        elif isinstance(item, Whitespace) and not opened:
            opening, opened = index, True
    return after_value or opening


def _comments(item: Item) -> str:
    if isinstance(item, Whitespace):
        return item.as_string()
    trivia: Trivia = item.trivia
    own = f"{trivia.comment}\n" if trivia.comment else ""
    if isinstance(item, Table):
        return own + "".join(_comments(inner) for _, inner in item.value.body)
    return own


def _amended(written: object, value: object) -> bool:
    """A list is changed in place where it can be, which keeps its lines and their comments."""
    if not (isinstance(written, Array) and isinstance(value, list)):
        return False
    with suppress(TOMLKitError):
        for index in reversed(range(len(written))):
            if written[index] not in value:
                del written[index]
        for new in value[len(written) :]:
            written.append(new)
    return bool(written.unwrap() == value)


def _item(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _item(inner) for key, inner in value.items()})
    return table
