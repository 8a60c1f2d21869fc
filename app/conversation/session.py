"""How a coding agent stands between turns: its options, its commands, and how full its context is."""

from dataclasses import dataclass
from enum import StrEnum


class OptionKind(StrEnum):
    MODE = "mode"
    MODEL = "model"
    EFFORT = "effort"


@dataclass(frozen=True, slots=True)
class OptionValue:
    """Its words are the agent's own, and so untrusted."""

    id: str
    label: str
    description: str = ""
    unasked: bool = False  # a mode that is not known to ask before the agent acts


@dataclass(frozen=True, slots=True)
class SessionOption:
    kind: OptionKind
    current: OptionValue  # which need not be on offer
    values: tuple[OptionValue, ...]


@dataclass(frozen=True, slots=True)
class ContextUse:
    used: int  # tokens
    size: int


@dataclass(frozen=True, slots=True)
class SlashCommand:
    name: str  # without the slash; Gemini CLI's may have a space
    description: str = ""
    hint: str = ""  # at its arguments


@dataclass(frozen=True, slots=True)
class EarlierConversation:
    """One that the agent keeps, wherever it was held."""

    id: str
    title: str
    time: float | None = None  # of its latest turn


@dataclass(frozen=True, slots=True)
class SessionState:
    options: tuple[SessionOption, ...] = ()  # in the order of their kinds
    context: ContextUse | None = None
    steers: bool = False  # a correction can join its running reply
    commands: tuple[SlashCommand, ...] = ()
    takes_images: bool | None = None  # None until it has started
    reports_subagents: bool = True  # it tells of one's end by itself, also between turns
    dialog_open: bool = False  # its terminal waits for an answer that can only be given there

    def option(self, kind: OptionKind) -> SessionOption | None:
        return next((option for option in self.options if option.kind is kind), None)
