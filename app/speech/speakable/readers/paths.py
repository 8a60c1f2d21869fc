"""Reads a link as its site and a path as its last name, except where the rest is what matters."""

import re

from saywell.app.speech.speakable.lexicon import CUES
from saywell.app.speech.speakable.lookalikes import path_parts
from saywell.app.speech.speakable.scanner import Span, Token, TokenKind, reads

_SITES = "com|org|net|io|dev|ai|app|edu|gov|co|de|fr|uk"
_CHARACTER = r"(?:(?![\u3040-\u9fff])[\w.@*~$+{}-])"
_PART = (
    rf"(?:(?<=/)[\[(][\w.\[\]]{{1,40}}[\])](?=/)|(?:(?<=/):)?{_CHARACTER}*+)"  # also [id], (group) and :id
)
_ROOTED = re.compile(r"(?:[A-Za-z]:|%\w+%|file:|~|\.{1,2}|\$[A-Za-z{][\w}]*|\\)[/\\]|/")
_FILE = re.compile(r".*\.[A-Za-z][A-Za-z\d]{0,9}")
_FOLDERS = ("src/", "lib/", "bin/", "node_modules/")
_ROUTE = re.compile(rf"/(?!/|{CUES['root_folder']}/)")
_COMMAND = rf"(?:\b(?:GET|PUT|POST|PATCH|DELETE)|{CUES['command']}(?: [-/~.]\S*)*) "
# What looks like a path may be a rate or a choice, so these are never left out as folders.
_MEANINGFUL = re.compile(
    r"[^A-Za-z]*\d(?![\d-]*[a-f][\da-f-]{5})|.*(?:[$+~]\d|\b(?i:no|not|non|never|cannot|without)\b)"
)


@reads(
    r"(?a)\b(?:[a-z][a-z\d+]{1,15}://(?:[^\s/@]{1,200}@)?|(?<![.-])(?=www\.))(?:www\.)*([\w.-]*\w(?::\d{1,5})?)"
    r"((?:[/?#](?:[!-~]*[\w/=#&%}-])?)?)"
    rf"|(?<![\w./@-])(?=[a-z])((?:[a-z\d-]{{1,63}}\.){{1,4}}(?:{_SITES}))(/(?:[!-~]*[\w/=])?)"
)
def link(token: Token) -> str:
    site, parts = token[1] or token[3], path_parts(re.split("[?#]", token[2] or token[4])[0])
    needs_path = _is_argument(token) or token.scanner.lookalikes.parts_needed([site, *parts]) > 1
    return _say_parts(token, [site, *parts] if needs_path else [site])


@reads(
    rf"(?<!{_CHARACTER})(?<![/\\%)°])(?:(?:[A-Za-z]:|%\w+%)(?=[/\\])|file:)?(?:{_PART}[/\\])++(?=({_PART}))"
)
def folders(token: Token) -> str | None:
    """Reads all of a path but its last name, which the scan goes on with."""
    path, name, parts = token[0], token[1].rstrip("."), path_parts(token[0])
    # "and/or", "CI/CD" and "Node.js/Deno.js" are alternatives, and "5 /user/month" is a rate.
    names_a_file = parts and _FILE.fullmatch(name) and not _FILE.fullmatch(parts[0].lstrip("."))
    names_a_folder = not name and (token.in_code or token.precedes(r"[\s.,;:)]|$"))
    may_be_a_path = _ROOTED.match(path) or names_a_folder or path.startswith(_FOLDERS)
    if path == "w/" or not (names_a_file or (parts and may_be_a_path and token.previous is TokenKind.OTHER)):
        return None
    whole = [*parts, name] if name else parts
    is_route = _ROUTE.match(path) and (not names_a_file or parts[0] == "api")
    if is_route or _is_argument(token) or name.startswith(("*", "$", "{")):  # a pattern needs its folders
        unsaid = 0
    else:
        unsaid = len(whole) - token.scanner.lookalikes.parts_needed(whole)
        unsaid = next((index for index, part in enumerate(parts[:unsaid]) if _MEANINGFUL.match(part)), unsaid)
    end = [""] * (bool(name) or _is_argument(token))
    root = [""] * (not unsaid and path[0] in "/\\")
    return f" {_say_parts(token, [*root, *parts[unsaid:], *end])} "


def _is_argument(token: Token) -> bool:
    """Whether it belongs to a command or an HTTP request, which a shorter path would change."""
    in_command = token.in_code and " " in token.match.string[token.span.start : token.match.start()]
    return in_command or bool(token.follows(_COMMAND))


def _say_parts(token: Token, parts: list[str]) -> str:
    said = (token.scanner.say(part, [Span(0, len(part), is_code=not part[:1].isdigit())]) for part in parts)
    return f" {token.word('slash')} ".join(said)


@reads(r"(?::|#L)(\d{1,6})(?:[-–]L?(\d{1,6})|:(\d{1,4}))?\b(?![.,]\d)")
def place_in_file(token: Token) -> str | None:
    if not token.follows(rf"\.(?!(?:{_SITES}|local)$)[A-Za-z]{{1,6}}"):
        return None
    line = token.word("lines" if token[2] and token.in_english else "line")
    last_line, column = f" {token.word('through')} {token[2]}", f", {token.word('column')} {token[3]}"
    return token.scanner.say(f", {line} {token[1]}{token[2] and last_line}{token[3] and column}")
