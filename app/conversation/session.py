"""How a coding agent stands between turns: its mode, model and effort, and how full its context is."""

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
class SessionState:
    options: tuple[SessionOption, ...] = ()  # in the order of their kinds
    context: ContextUse | None = None
    steers: bool = False  # a correction can join its running reply

    def option(self, kind: OptionKind) -> SessionOption | None:
        return next((option for option in self.options if option.kind is kind), None)
