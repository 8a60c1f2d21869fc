"""Picks the names out of a path, source code, a manifest and an agent's response."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from saywell.app.words.english import letters
from saywell.app.words.names.forms import ENDINGS, ENGLISH, NUMBERED
from saywell.app.words.names.index import NameKind
from saywell.resources import read_text

Found = Iterator[tuple[str, NameKind]]

_CODE = tomllib.loads(read_text("names/code.toml"))
_SOURCES = frozenset(_CODE["sources"].split())
_MANIFEST = re.compile("|".join([_CODE["structured"], *_CODE["listed"]]))
_LONGEST = 60  # characters; no one says more
_LONGEST_LINE = 300  # on average, past which code has been minified

# Near enough for the common languages. Comments hold prose, and strings may hold keys, so both are skipped.
# A name is defined where a keyword comes before it, or a function's body after it.
_TOKEN = re.compile(
    r"""((?:def|fn|fun|func|function|class|struct|interface|trait|enum|type)\ (?:\([\w *]++\)\ )?)?
        ([^\W\d]\w*+)
        (?: (\ =\ (?:async\ )?(?:\(|function) | \((?=[^()]{0,200}+\)[\w :<>,]{0,60}+\s{0,20}+\{)) | (\() )?
      | (?://|\#[\s!]|(?<!\w)--\s).*+ | /\*(?s:.*?)(?:\*/|\Z)
      | \"{3}(?s:.*?)(?:\"{3}|\Z) | '{3}(?s:.*?)(?:'{3}|\Z)
      | ["'](--[a-z]++(?:-[a-z]++)++|[A-Z]++(?:_[A-Z]++)++)["'=]
      | "(?:[^"\\\n]|\\.)*+"? | (?<![&<])'(?:[^'\\\n]|\\.)*+'? | `[^`]*+`? | \d\w*+""",
    re.VERBOSE,
)
# A shell's words need no quotes, so a password looks like a name. Only what a script defines is taken.
_DEFINED_IN_SHELL = re.compile(
    r"^[ \t]*(?:(?:export|local|readonly|function) +)?([^\W\d]\w*+)(?:=(?!=|$)| ?(\(\)))", re.MULTILINE
)
_IN_PROSE = re.compile(r"(?<![\w-])(--[a-z][a-z-]++)|([\w./-]++)(\()?")
_LOOKS_LIKE_CODE = re.compile(r"[^\W_]_[^\W_]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_RANDOM = re.compile(r"(?:\d+[^\W\d]+){3}|\d{5}")  # a hash, a key or a date


def is_read(path: str) -> bool:
    """Whether `in_file` has any use for its text."""
    name = path.rpartition("/")[2].lower()
    return name.rpartition(".")[2] in _SOURCES or is_manifest(path)


def is_manifest(path: str) -> bool:
    return bool(_MANIFEST.fullmatch(path.rpartition("/")[2].lower())) or path.startswith("requirements/")


def in_path(path: str) -> Found:
    *folders, file = path.split("/")
    yield from ((folder, NameKind.FOLDER) for folder in folders)
    yield file, NameKind.FILE


def derived_from(path: str) -> Found:
    """Its file without the ending, and each two steps of it, by which a misheard folder is known."""
    steps = path.split("/")
    yield steps[-1].partition(".")[0], NameKind.MODULE
    for number, pair in enumerate(pairwise(steps), 2):
        yield "/".join(pair), NameKind.FILE if number == len(steps) else NameKind.FOLDER


def in_file(path: str, text: str) -> Found:
    if is_manifest(path):
        yield from ((name, NameKind.PACKAGE) for name in _dependencies(path.lower(), text))
    elif path.endswith((".sh", ".bash")):
        for name, called in _DEFINED_IN_SHELL.findall(text):
            yield name, _kind(name, called=bool(called), defined=True)
    elif len(text) < _LONGEST_LINE * (text.count("\n") + 5):
        for keyword, name, body, called, quoted in dict.fromkeys(_TOKEN.findall(text)):
            if quoted.startswith("--"):
                yield quoted, NameKind.FLAG
            elif name or quoted:
                found = name or quoted
                yield found, _kind(found, called=bool(body or called), defined=bool(keyword or body))


def in_response(text: str) -> Found:
    """What is plainly code by its shape."""
    for flag, word, called in dict.fromkeys(_IN_PROSE.findall(text)):
        word = word.rstrip(".")
        stem, dot, ending = word.rpartition(".")
        if flag:
            yield flag, NameKind.FLAG
        elif dot and ENDINGS.get(ending) and stem:
            yield from (*in_path(word), *derived_from(word))
        else:
            for name in filter(_LOOKS_LIKE_CODE.search, re.findall(r"\w+", word)):
                kind = _kind(name, called=bool(called))
                yield name, kind | NameKind.FUNCTION if kind is NameKind.VARIABLE else kind


def always_known(agents: Iterable[str]) -> Found:
    products = {letters(name): name for name in (*agents, *ENGLISH["products"])}
    yield from ((name, NameKind.PRODUCT) for name in products.values())
    yield from ((f"--{flag}", NameKind.FLAG) for flag in ENGLISH["flags"].split())
    yield from ((name, NameKind.FILE) for name in ENGLISH["files"].split())
    yield from ((name, NameKind.FOLDER) for name in ENGLISH["folders"].split())


def gather(found: Iterable[tuple[str, NameKind]], names: dict[str, int], most: int) -> dict[str, int]:
    """Adds those that could be said, each with all its kinds, until there are so many."""
    for name, kind in found:
        if name in names:
            names[name] |= kind.value
        elif 1 < len(name) <= _LONGEST and name.isprintable() and not _RANDOM.search(NUMBERED.sub("", name)):
            names[name] = kind.value
            if len(names) == most:
                break
    return names


def _kind(name: str, *, called: bool, defined: bool = False) -> NameKind:
    """A constant counts as defined wherever it stands, and a variable nowhere."""
    bare = name.lstrip("_")
    if bare.isupper():
        return NameKind.CONSTANT | NameKind.DEFINED
    if bare[:1].isupper():  # Go and C# name their functions so too
        kind = NameKind.CLASS | NameKind.FUNCTION if called else NameKind.CLASS
    elif called:
        kind = NameKind.FUNCTION
    else:
        return NameKind.VARIABLE
    return kind | NameKind.DEFINED if defined else kind


def _dependencies(path: str, text: str) -> Iterator[str]:
    name = path.replace("requirements/", "requirements").rpartition("/")[2]
    for manifest, entry in _CODE["listed"].items():
        if re.fullmatch(manifest, name):
            yield from re.findall(entry, text, re.MULTILINE)
    if re.fullmatch(_CODE["structured"], name):
        with suppress(ValueError, RecursionError):  # its own tools refuse it too, and say why
            yield from _under_sections(json.loads(text) if name.endswith(".json") else tomllib.loads(text))


def _under_sections(table: object, *, inside: bool = False) -> Iterator[str]:
    for key, value in table.items() if isinstance(table, dict) else ():
        section = bool(re.fullmatch(_CODE["sections"], key))
        if isinstance(value, list) and (inside or section):
            yield from (re.split(r"[^\w.-]", each)[0] for each in value if isinstance(each, str))
        elif inside:
            yield key
        else:
            yield from _under_sections(value, inside=section)
