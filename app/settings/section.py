"""What every section of the settings has in common."""

import difflib
import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def listed(key: str, value: object) -> object:
    """What a list setting means when it is written as one text."""
    if key not in _LISTS or not isinstance(value, str):
        return value
    # A path may hold a comma, and so may a number.
    items = [value] if key == "files" else re.split(r"\n|,(?!\d{3}\b)", value)
    return [item.strip() for item in items if item.strip()]


AnyCase = BeforeValidator(_lower)
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[Text, AnyCase]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]

_LISTS = ("vocabulary", "aliases", "allow", "files")
_OTHER_SPELLINGS = {"base_url": "url"}


def plain_key(written: str) -> str:
    key = written.lower().replace("-", "_")
    return _OTHER_SPELLINGS.get(key, key)


def as_written(keys: Iterable[str], place: tuple[str, ...]) -> str:
    """How the file spells the last part of `place`, among the keys of its table."""
    plain = _lower if place[:-1] == ("agents",) else plain_key  # in an agent's name, a hyphen counts
    return next((written for written in keys if plain(written) == place[-1]), place[-1])


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: object) -> object:
        """A mistyped key is refused, since ignoring it would quietly leave the default in force."""
        if not isinstance(table, dict):
            return table
        known: dict[str, object] = {}
        for written, value in table.items():
            key = plain_key(written)
            if key in known:
                raise ValueError(f'"{key}" is set twice')
            if key == "api_key":
                raise ValueError(
                    "keys are not kept in this file; enter it in Settings, or name a variable in api_key_env"
                )
            if key not in cls.model_fields:
                close = difflib.get_close_matches(key, cls.model_fields, n=1)
                hint = f'did you mean "{close[0]}"?' if close else f"there are {', '.join(cls.model_fields)}"
                raise ValueError(f'there is no setting "{written}"; {hint}')
            known[key] = listed(key, value)
        return cls.with_defaults(known)

    @classmethod
    def with_defaults(cls, table: dict[str, object]) -> dict[str, object]:
        """For defaults that depend on what else is written."""
        return table
