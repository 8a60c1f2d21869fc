"""The settings file: one TOML file that a person and the app both edit."""

import difflib
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from saywell.agent.errors import BadInput, SaywellError
from saywell.resources import read_text
from saywell.ui.hotkeys.chord import parse_chord

BUILTIN = "builtin"


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _language_code(value: str) -> str:
    return value.replace("_", "-").partition("-")[0]


def _valid_chord(value: str) -> str:
    parse_chord(value)
    return value


_AnyCase = BeforeValidator(_lower)
_Name = Annotated[str, _AnyCase, Field(min_length=1)]
_Text = Annotated[str, Field(min_length=1)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: object) -> object:
        """A mistyped key is refused, since ignoring it would quietly leave the default in force."""
        if not isinstance(table, dict):
            return table
        known: dict[str, object] = {}
        for written, value in table.items():
            key = written.lower().replace("-", "_")
            if key in known:
                raise ValueError(f'"{key}" is set twice')
            if key == "api_key":
                raise ValueError(
                    "keys are not kept in this file; name an environment variable in api_key_env"
                )
            if key not in cls.model_fields:
                close = difflib.get_close_matches(key, cls.model_fields, n=1)
                hint = f'did you mean "{close[0]}"?' if close else f"there are {', '.join(cls.model_fields)}"
                raise ValueError(f'there is no setting "{written}"; {hint}')
            known[key] = value
        return known


class Hearing(_Section):
    model: _Text = "base"
    language: Annotated[_Name, AfterValidator(_language_code)] = "auto"
    hotkey: Annotated[str, AfterValidator(_valid_chord)] = "ctrl+alt+space"
    review: bool = False


class Voice(_Section):
    engine: Annotated[Literal["piper", "edge"], _AnyCase] = "piper"
    name: _Text | None = None
    speak: bool = True
    stream_ambient: bool = False


class Window(_Section):
    theme: Annotated[Literal["system", "light", "dark"], _AnyCase] = "system"


class Builtin(_Section):
    model: _Text = "auto"


class Tools(_Section):
    files: tuple[Path, ...] = ()
    allow: tuple[str, ...] = ()


class ModelServer(_Section):
    base_url: _Text
    model: _Text
    api_key_env: Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")] | None = None
    context_tokens: Annotated[int, Field(ge=512)] | None = None
    instructions: str = ""


class Settings(_Section):
    agent: _Name | None = None
    colleague: _Name | None = None
    narrator: _Name = "auto"
    hearing: Hearing = Hearing()
    voice: Voice = Voice()
    window: Window = Window()
    builtin: Builtin = Builtin()
    tools: Tools = Tools()
    agents: dict[_Name, ModelServer] = {}

    @model_validator(mode="after")
    def _names_exist(self) -> "Settings":
        for role, name in (("agent", self.agent), ("colleague", self.colleague), ("narrator", self.narrator)):
            if name not in (None, BUILTIN, *self.agents, *(("auto", "none") if role == "narrator" else ())):
                raise ValueError(f'{role} is "{name}", but there is no [agents.{name}] section')
        return self


def load_settings(path: Path) -> Settings:
    """Read the file, first writing a commented one if there is none."""
    try:
        if not path.exists():
            _write(path, read_text("settings.toml") + "\n")
        return Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise BadInput(f"Cannot read the settings file {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadInput(f"The settings file {path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"The settings file {path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        fault = first["msg"].removeprefix("Value error, ").rstrip(".")
        message = f"The settings file {path} has a mistake{f' in {place}' if place else ''}: {fault}"
        raise BadInput(message if message.endswith("?") else f"{message}.") from error


def change_setting(path: Path, section: str, key: str, change: Callable[[Any], object]) -> None:
    """Replace one value by what `change` makes of it, keeping the file's comments and layout."""
    import tomlkit

    try:
        document = tomlkit.parse(path.read_text("utf-8-sig"))
        table = document.setdefault(_as_written(document, section), tomlkit.table())
        key = _as_written(table, key)
        table[key] = change(table.get(key))
        _write(path, document.as_string())
    except (OSError, ValueError) as error:
        raise SaywellError(
            f"The change could not be saved in {path}: {error}. It holds until you quit."
        ) from error


def _as_written(table: dict[str, Any], key: str) -> str:
    return next((written for written in table if written.lower() == key), key)


def _write(path: Path, text: str) -> None:
    target = path.resolve()  # a link into someone's dotfiles stays a link
    draft = target.with_name(f"{target.name}.new")
    draft.touch(mode=0o600)
    draft.write_text(text, "utf-8")
    draft.replace(target)
