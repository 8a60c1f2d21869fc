"""Requests for permission: one at a time, and answerable by voice only just after they were heard."""

import json
import math
import re
from dataclasses import dataclass, replace

from saywell.agent.port import ToolCall
from saywell.app.core.phrases import LONGEST_TOOL_NAME, phrase, tool_name
from saywell.ui.view import Approval

# After this, a "yes" is more likely meant for something else.
ANSWER_WINDOW = 15.0
# About ten seconds of speech: nobody can check a longer command by ear.
_LONGEST_READ_OUT = 160

# What changes a command's meaning is said by name, since the voice would pass over it in silence.
_SYMBOLS = {
    "/": "slash", "\\": "backslash", "-": "dash", "_": "underscore", "~": "tilde", "*": "star", "|": "pipe",
    "&": "ampersand", ";": "semicolon", ">": "greater than", "<": "less than", "$": "dollar", "=": "equals",
    "@": "at", "#": "hash", "%": "percent", "+": "plus", "!": "exclamation mark", "`": "backtick",
    ":": "colon",
}  # fmt: skip
_SYMBOL = re.compile(f"[{re.escape(''.join(_SYMBOLS))}]")
_DOT = re.compile(r"\.(?=\S)|(?<!\w)\.")
_SAYABLE = re.compile(r"""[\w ,.?'"]*""")
# The voice leaves out keys and long identifiers, so a request that holds one was not heard whole.
_IDENTIFIER = re.compile(r"(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{7,}|\w{25,}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Ask:
    view: Approval
    agent: str
    work: int
    spoken: str


@dataclass(frozen=True, slots=True)
class Approvals:
    asks: tuple[Ask, ...] = ()
    announced: bool = False  # the first one's request has been queued to be spoken
    window_end: float = -math.inf

    @property
    def current(self) -> Ask | None:
        return self.asks[0] if self.asks else None

    def answerable(self, now: float) -> int | None:
        return self.current.view.id if self.current and now < self.window_end else None

    def add(self, ask: Ask) -> "Approvals":
        return replace(self, asks=(*self.asks, ask))

    def without(self, ask: Ask) -> "Approvals":
        rest = tuple(other for other in self.asks if other is not ask)
        return Approvals(rest) if ask is self.current else replace(self, asks=rest)


def ask_for(number: int, agent: str, work: int, call: ToolCall, asker: str) -> Ask:
    who, tool = asker or phrase("the_agent"), tool_name(call.name)
    target = None if call.diff or len(call.name) > LONGEST_TOOL_NAME else _read_out(call.arguments)
    if target is None:
        spoken = phrase("approval_needs_click", who=who, tool=tool)
    else:
        spoken = phrase("approval", who=who, tool=f"{tool}, with {target}" if target else tool)
    return Ask(Approval(number, call, asker, by_voice=target is not None), agent, work, spoken)


def _read_out(arguments: str) -> str | None:
    """The arguments in words, or None when they cannot be read out whole."""
    if len(arguments) > 4 * _LONGEST_READ_OUT:
        return None
    try:
        written = _in_words(_without_caption(json.loads(arguments or "{}")))
    except ValueError:
        return None
    words = _SYMBOL.sub(lambda symbol: f" {_SYMBOLS[symbol[0]]} ", _DOT.sub(" dot ", written))
    whole = len(written) <= _LONGEST_READ_OUT and _SAYABLE.fullmatch(words) and not _IDENTIFIER.search(words)
    return " ".join(words.split()) if whole else None


def _without_caption(arguments: object) -> object:
    """A shell tool's description is the model's claim about the command, and no part of what runs."""
    if isinstance(arguments, dict) and "command" in arguments:
        return {key: value for key, value in arguments.items() if key != "description"}
    return arguments


def _in_words(value: object) -> str:
    match value:
        case dict():
            return ", ".join(f"{key.replace('_', ' ')} {_in_words(item)}" for key, item in value.items())
        case list():
            return ", ".join(map(_in_words, value))
        case str():
            return value
    return json.dumps(value)
