"""How to reach an MCP server, and which of its tools may be offered."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from io import StringIO
from itertools import pairwise
from pathlib import Path
from typing import Self

from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, Field, model_validator

from saywell.app.system.errors import SaywellError

TOOL_SECONDS = 120.0  # long enough for a slow search; a hung tool still frees the turn

_VARIABLE = re.compile(r"(?:\$\{(?:env:)?|\{env:)(?P<name>[^{}]+?)(?::-(?P<default>[^{}]*))?\}")
_BARE_VARIABLE = re.compile(r"\A\$([A-Z_][A-Z0-9_]*)\Z")


def api_spelling(name: str) -> str:
    """A server's or a tool's name as other clients spell it, in the characters that model APIs accept."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


@dataclass(frozen=True, slots=True)
class ToolFilter:
    """Glob patterns, each with whether its tools are offered. The last that matches decides."""

    rules: tuple[tuple[str, bool], ...]
    prefix: str = ""  # what the patterns have before a tool's own name

    def offers(self, tool: str) -> bool:
        name = self.prefix + tool
        spellings = (name, api_spelling(name))
        matches = (on for glob, on in reversed(self.rules) if any(fnmatchcase(s, glob) for s in spellings))
        return next(matches, True)


class McpServer(BaseModel):
    """A program to start (`command`) or an address to call (`url`)."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True)

    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict, repr=False)
    env_file: str | None = None
    cwd: str | None = None
    url: str | None = None
    headers: dict[str, str] = Field(default_factory=dict, repr=False)
    type: str | None = None
    disabled: bool = False
    filters: tuple[ToolFilter, ...] = ()
    unknown_switches: tuple[str, ...] = ()  # keys that may exclude something, so that it must not be started
    tool_seconds: float = Field(default=TOOL_SECONDS, gt=0)

    @model_validator(mode="after")
    def _has_one_transport(self) -> Self:
        if bool(self.command) == bool(self.url) and not self.disabled:
            raise ValueError('give either a "command" or a "url"')
        return self

    def offers(self, tool: str) -> bool:
        return all(tool_filter.offers(tool) for tool_filter in self.filters)

    def expanded(self) -> Self:
        """With variables filled in. Done at the last moment, so that no key is ever saved."""
        env = expanded_env(self.env, _read_env_file(_expand_path(self.env_file, {})) if self.env_file else {})
        # mcp-remote fills in its headers from its own environment, which keeps the key out of process lists.
        own = {name: f"${{{name}}}" for name in env if "mcp-remote" in f"{self.command} {self.args}"}
        args = (
            _expand(arg, env | own if before == "--header" else env)
            for before, arg in pairwise(("", *self.args))
        )
        return self.model_copy(
            update={
                "command": self.command and _expand_path(self.command, env),
                "args": tuple(args),
                "env": env,
                "cwd": self.cwd and _expand_path(self.cwd, env),
                "url": self.url and _expand(self.url, env),
                "headers": {name: _expand(value, env) for name, value in self.headers.items()},
            }
        )


def expanded_env(written: Mapping[str, str], given: Mapping[str, str] = {}) -> dict[str, str]:
    """A value may use those that are given or come before it, and Saywell's own environment."""
    env = dict(given)
    for name, value in written.items():
        env[name] = _expand(_BARE_VARIABLE.sub(r"${\1}", value), env)
    return env


def _read_env_file(path: str) -> dict[str, str]:
    try:
        text = Path(path).read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        why = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise SaywellError(f'Its "envFile" {path} cannot be read: {why}.') from None
    values = dotenv_values(stream=StringIO(text), interpolate=False)  # a "$" in a password stays
    return {name: value for name, value in values.items() if value is not None}


def _expand(text: str, env: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda variable: _value(variable, env), text)


def _expand_path(text: str, env: Mapping[str, str]) -> str:
    return os.path.expanduser(_expand(text, env))  # noqa: PTH111 - Path would drop the "./" of "./server"


def _value(variable: re.Match[str], env: Mapping[str, str]) -> str:
    name, default = variable["name"], variable["default"]
    value = str(Path.home()) if name == "userHome" else env.get(name, os.environ.get(name))
    if not value and default is not None:
        return default
    if value is None:
        raise SaywellError(
            f'Its settings use {variable[0]}, which is neither in its "env" nor in Saywell\'s environment. '
            "Set it, or write the value in its place."
        )
    return value
