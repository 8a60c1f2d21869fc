"""An `[agents.NAME]` section."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from saywell.agent.acp.presets import PRESETS as PROGRAM_PRESETS
from saywell.agent.model.presets import PRESETS as SERVER_PRESETS
from saywell.app.settings.section import AnyCase, Name, Section, Text, Variable

Protocol = Literal["openai", "anthropic", "acp", "letta", "ag-ui", "ai-sdk", "builtin"]

_FOR_ALL = {"protocol", "preset", "aliases", "voice"}
_FOR_SERVERS = {"url", "api_key_env", "keyring"}
_FOR_MODELS = {*_FOR_SERVERS, "model", "context_tokens", "instructions", "extra_body", "colleague"}
_FOR_WEB = {*_FOR_SERVERS, "remembers", "tools", "colleague"}
# For each protocol: the key that it cannot do without, and all that it takes.
_KEYS: dict[Protocol, tuple[str, set[str]]] = {
    "openai": ("url", _FOR_MODELS),
    "anthropic": ("url", _FOR_MODELS),
    "acp": ("command", {"command", "folder"}),
    "letta": ("url", {*_FOR_SERVERS, "agent"}),
    "ag-ui": ("url", _FOR_WEB),
    "ai-sdk": ("url", _FOR_WEB),
    "builtin": ("protocol", {"model", "colleague"}),
}

PRESETS: dict[str, dict[str, object]] = {
    **{
        p.name: {"protocol": p.dialect, "url": p.base_url, "api_key_env": p.key_variable}
        for p in SERVER_PRESETS
    },
    **{p.name: {"protocol": "acp", "command": p.command} for p in PROGRAM_PRESETS},
}


def needed_by(protocol: Protocol) -> str:
    return _KEYS[protocol][0]


def taken_by(protocol: Protocol) -> set[str]:
    return _KEYS[protocol][1] | _FOR_ALL


def _words(command: object) -> object:
    if not isinstance(command, str):
        return command
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""  # there, a backslash parts folders
    return list(words)


class AgentSettings(Section):
    protocol: Annotated[Protocol, AnyCase] = "openai"
    preset: Name | None = None
    url: str = ""
    model: str = ""
    api_key_env: Variable | None = None
    keyring: bool = False  # its key is in the system's keyring
    context_tokens: Annotated[int, Field(ge=512)] | None = None
    instructions: str = ""
    extra_body: dict[str, JsonValue] = {}  # noqa: RUF012 (pydantic copies it)
    remembers: bool = False  # the server stores its own threads
    tools: bool = False  # offer it the user's MCP tools; some such agents fail when offered any
    command: Annotated[tuple[str, ...], BeforeValidator(_words)] = ()
    folder: Path | None = None
    agent: Text | None = None  # which of a Letta server's agents
    colleague: Name | None = None
    aliases: tuple[Text, ...] = ()
    voice: Text | None = None

    @classmethod
    def with_defaults(cls, table: dict[str, object]) -> dict[str, object]:
        if "preset" not in table:
            return {"protocol": "acp"} | table if "command" in table else table
        name = str(table["preset"]).strip().lower()
        if name not in PRESETS:
            raise ValueError(f'there is no preset "{name}"; there are {", ".join(PRESETS)}')
        preset = PRESETS[name] | ({"api_key_env": None} if "url" in table else {})  # its key is for it alone
        return {key: value for key, value in preset.items() if value} | table

    @model_validator(mode="after")
    def _fits_its_protocol(self) -> Self:
        if not getattr(self, needed := needed_by(self.protocol)):
            raise ValueError(f'"{needed}" is missing')
        if extra := sorted(self.model_fields_set - taken_by(self.protocol)):
            raise ValueError(f'"{extra[0]}" does not go with the protocol "{self.protocol}"')
        return self
