"""Every setting and its default."""

import sys
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from saywell.app.conversation.updates import FASTEST, SLOWEST
from saywell.app.settings.agent import PRESETS, AgentSettings
from saywell.app.settings.chord import parse_chord
from saywell.app.settings.section import AnyCase, Name, Section, Text, Variable

BUILTIN = "builtin"
# On macOS, Control+Option+Space is the system's own, for changing the input source.
_TALK_HOTKEY = "ctrl+shift+space" if sys.platform == "darwin" else "ctrl+alt+space"


def _language_code(value: str) -> str:
    return value.replace("_", "-").partition("-")[0]


def _valid_chord(value: str) -> str:
    if value:
        parse_chord(value)
    return value


Hotkey = Annotated[str, AfterValidator(_valid_chord)]  # empty turns it off


class HearingSettings(Section):
    model: Text | None = None
    language: Annotated[Name, AfterValidator(_language_code)] = "auto"
    microphone: Text | None = None
    hotkey: Hotkey = _TALK_HOTKEY
    listen_hotkey: Hotkey = "ctrl+alt+shift+l"
    listen_at_start: bool = False
    review: bool = False
    live_words: bool = True
    vocabulary: tuple[Text, ...] = ()
    cleanup: Name | None = None
    wake_word: str = ""
    judge: Annotated[Literal["words", "smart-turn"], AnyCase] = "words"
    engine: Annotated[Literal["whisper", "pipecat"], AnyCase] = "whisper"
    url: Text | None = None
    api_key_env: Variable | None = None
    keyring: bool = False


class VoiceSettings(Section):
    engine: Annotated[Literal["piper", "edge", "server", "realtime"], AnyCase] = "piper"
    name: Text | None = None
    speaker: Text | None = None
    speak: bool = True
    speed: Annotated[float, Field(ge=SLOWEST, le=FASTEST)] = 1.0
    volume: Annotated[float, Field(ge=0, le=1)] = 1.0
    stop_hotkey: Hotkey = "ctrl+alt+shift+x"
    read_hotkey: Hotkey = "ctrl+alt+shift+f"
    cues: bool = True
    stream_ambient: bool = False
    url: Text | None = None
    model: Text | None = None
    api_key_env: Variable | None = None
    keyring: bool = False

    @model_validator(mode="after")
    def _fits_its_engine(self) -> Self:
        if (self.engine in ("server", "realtime")) != bool(self.url):
            raise ValueError('"url" goes with the engines "server" and "realtime", and they need it')
        return self


class WindowSettings(Section):
    theme: Annotated[Literal["system", "light", "dark"], AnyCase] = "system"
    overlay: bool = True
    close_to_tray: bool = True
    guided: bool = False  # the first-run guide has been seen


class BuiltinSettings(Section):
    model: Text = "auto"


class ToolSettings(Section):
    files: tuple[Path, ...] = ()
    allow: tuple[str, ...] = ()


class Settings(Section):
    agent: Name | None = None
    narrator: Name = "auto"
    hearing: HearingSettings = HearingSettings()
    voice: VoiceSettings = VoiceSettings()
    window: WindowSettings = WindowSettings()
    builtin: BuiltinSettings = BuiltinSettings()
    tools: ToolSettings = ToolSettings()
    agents: dict[Name, AgentSettings] = {}  # noqa: RUF012 (pydantic copies it)

    @property
    def first_agent(self) -> str:
        """Who answers at the start."""
        return self.agent or next(iter(self.agents), BUILTIN)

    @field_validator("agents", mode="before")
    @classmethod
    def _names_differ(cls, agents: object) -> object:
        first: dict[str, str] = {}
        for name in agents if isinstance(agents, dict) else ():
            if (other := first.setdefault(name.strip().lower(), name)) != name:
                raise ValueError(f'"{other}" and "{name}" are the same name, in any letter case; rename one')
        return agents

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        roles = {f"agents.{name}.colleague": agent.colleague for name, agent in self.agents.items()}
        roles |= {
            "agent": self.agent,
            "narrator": None if self.narrator in ("auto", "none") else self.narrator,
        }
        roles["hearing.cleanup"] = self.hearing.cleanup
        for role, name in roles.items():
            if name not in (None, BUILTIN, *self.agents, *PRESETS):
                raise ValueError(f'{role} is "{name}", but there is no [agents.{name}] section')
        return self
