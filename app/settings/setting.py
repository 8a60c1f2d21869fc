"""How a setting is declared: `key: type = setting(default, "Label", "Help")`, in a Section."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from pydantic import Field

from saywell.app.conversation.intents import Hotkey

Key = tuple[str, ...]  # a place in the file, such as ("voice", "speed") or ("agents", "coder", "folder")
Option = tuple[str, str]  # a value and its label

# The parts of the dialog, which ui/settings/dialog.py puts on its pages.
Group = Literal[
    "general", "hearing", "transcribing", "voice", "hotkeys", "tools",
    "who answers", "agent", "agent extras", "every agent",
]  # fmt: skip
# ui/settings/form.py has the row for each.
ControlKind = Literal[
    "check", "inverted check", "text", "paragraph", "lines", "number", "json", "command", "slider", "choice",
    "listed by server", "api key", "hotkey", "language", "languages", "microphone", "speaker", "voice",
]  # fmt: skip

_Default = TypeVar("_Default")
_SettingArguments = ParamSpec("_SettingArguments")


@dataclass(frozen=True, slots=True)
class AgentRole:
    """The work of the agent that a setting names."""

    receives: str  # what is sent to it, with {} for its name
    model_work: str = ""  # what it must do, if only a model can


@dataclass(frozen=True, slots=True)
class Setting:
    """The dialog's row and the reload follow from this. `options` and `when` are called with the section."""

    label: str
    help: str = ""
    placeholder: str = ""  # with options, it lets a value be typed too
    _: KW_ONLY
    group: Group | None = None  # by default, its section's
    control: ControlKind | None = None  # by default, the one for its type
    options: Sequence[Option] | Callable[[Any], Sequence[Option]] = ()
    limits: tuple[float, float | None] | None = None  # the least and the most; a float needs both
    reading: str = "{:g}"  # how a slider shows its value
    when: Callable[[Any], object] = lambda section: True  # otherwise it has no effect, and is not shown
    strict: bool = False  # to set it where it has no effect is a mistake
    required: str = ""  # what to ask for while it is empty
    reloads: bool = True  # a change makes its section's transcriber, voice or agent anew
    role: AgentRole | None = None
    hotkey: Hotkey | None = None

    def options_in(self, section: object) -> Sequence[Option]:
        return self.options(section) if callable(self.options) else self.options


def _field_maker(
    declare: Callable[_SettingArguments, Setting],
) -> Callable[Concatenate[_Default, _SettingArguments], _Default]:
    def make(default: _Default, /, *args: _SettingArguments.args, **kwargs: _SettingArguments.kwargs) -> Any:
        declared = declare(*args, **kwargs)
        least, most = declared.limits or (None, None)
        field: Any = Field(default, ge=least, le=most)
        field.metadata.append(declared)
        return field

    return make


setting = _field_maker(Setting)
"""A pydantic field. It takes the default, and then the arguments of Setting."""
