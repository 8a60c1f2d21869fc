"""The base of every section of the settings, which takes keys and lists as people write them."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, ClassVar, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.fields import FieldInfo

from saywell.app.settings.setting import ControlKind, Group, Key, Setting


def lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(lower)
NonEmpty = Annotated[str, Field(min_length=1)]
Name = Annotated[NonEmpty, AnyCase]

_OTHER_SPELLINGS = {"base_url": "url"}
_CONTROLS: dict[object, ControlKind] = {
    bool: "check",
    tuple: "lines",
    float: "slider",
    int: "number",
    dict: "json",
}


def plain_key(written: str) -> str:
    key = written.lower().replace("-", "_")
    return _OTHER_SPELLINGS.get(key, key)


def with_plain_keys(table: Mapping[str, object]) -> dict[str, Any]:
    plain: dict[str, object] = {}
    for written, value in table.items():
        if (key := plain_key(written)) in plain:
            raise ValueError(f'"{key}" is set twice')
        plain[key] = value
    return plain


def as_written(keys: Iterable[str], place: Key) -> str:
    """How the file spells the last part of `place`, among the keys of its table."""
    plain = lower if place[:-1] == ("agents",) else plain_key  # in an agent's name, a hyphen counts
    return next((written for written in keys if plain(written) == place[-1]), place[-1])


class Section(BaseModel):
    # Deferred, so that a start does not pay for the protocols and engines that it does not use.
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, defer_build=True)

    group: ClassVar[Group]

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        """Its settings by their keys, with what they leave to the default filled in."""
        return {
            key: _completed(setting, field, cls.group)
            for key, field in cls.model_fields.items()
            for setting in field.metadata
            if isinstance(setting, Setting)
        }

    def applicable(self) -> dict[str, Setting]:
        return {key: setting for key, setting in self.declared().items() if setting.when(self)}

    def lacking(self) -> dict[str, str]:
        """The required settings that are empty, and how to ask for each."""
        required = {key: setting.required for key, setting in self.applicable().items() if setting.required}
        return {key: request for key, request in required.items() if not getattr(self, key)}

    def reloading_values(self) -> dict[str, object]:
        return {key: getattr(self, key) for key, setting in self.declared().items() if setting.reloads}

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: object) -> object:
        """A mistyped key is refused, since ignoring it would quietly leave the default in force."""
        if not isinstance(table, dict):
            return table
        known = with_plain_keys(table)
        for key, value in known.items():
            if key == "api_key":
                raise ValueError(
                    "keys are not kept in this file; enter it in Settings, or name a variable in api_key_env"
                )
            if key not in cls.model_fields:
                close = difflib.get_close_matches(key, cls.model_fields, n=1)
                hint = f'did you mean "{close[0]}"?' if close else f"there are {', '.join(cls.model_fields)}"
                raise ValueError(f'there is no setting "{as_written(table, (key,))}"; {hint}')
            is_list = key in cls.declared() and cls.declared()[key].control in ("lines", "languages")
            if isinstance(value, str) and is_list:
                known[key] = _items(value, paths=Path in get_args(cls.model_fields[key].annotation))
        return known


def _items(text: str, *, paths: bool) -> list[str]:
    """A list that is written as one text. A path may hold a comma, and so may a number."""
    items = [text] if paths else re.split(r"\n|,(?!\d{3}\b)", text)
    return [item.strip() for item in items if item.strip()]


def _completed(setting: Setting, field: FieldInfo, group: Group) -> Setting:
    kind = field.annotation
    while get_origin(kind) in (Union, UnionType, Annotated):
        kind = get_args(kind)[0]
    by_type = "choice" if setting.options or setting.role else _CONTROLS.get(get_origin(kind) or kind, "text")
    return replace(setting, group=setting.group or group, control=setting.control or by_type)
