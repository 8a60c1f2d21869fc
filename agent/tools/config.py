"""How to reach an MCP server, in the `mcpServers` JSON that other programs use too."""

import json
import os
import re
from pathlib import Path
from typing import Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator

from saywell.agent.errors import SaywellError
from saywell.agent.paths import expanded

TOOL_SECONDS = 120.0  # long enough for a slow search; a hung tool still frees the turn

# VS Code's files have comments and trailing commas. Strings are matched first, so that they are kept.
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")
_VARIABLE = re.compile(r"\$\{(?:env:)?(?P<name>[^{}]+?)(?::-(?P<default>[^{}]*))?\}")
_BARE_VARIABLE = re.compile(r"\A\$([A-Z_][A-Z0-9_]*)\Z")


class McpServer(BaseModel):
    """A program to start (`command`) or an address to call (`url`)."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True)

    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict, repr=False)
    cwd: str | None = None
    url: str | None = Field(default=None, validation_alias=AliasChoices("httpUrl", "url", "serverUrl"))
    headers: dict[str, str] = Field(default_factory=dict, repr=False)
    type: str | None = None
    disabled: bool = False
    tool_seconds: float = Field(default=TOOL_SECONDS, gt=0)

    @model_validator(mode="after")
    def _has_one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError('give either a "command" or a "url"')
        return self

    def expanded(self) -> Self:
        """With variables filled in. Done at the last moment, so that no key is ever saved."""
        env = {name: _BARE_VARIABLE.sub(r"${\1}", value) for name, value in self.env.items()}
        return self.model_copy(
            update={
                "command": self.command and _expand_path(self.command),
                "args": tuple(map(_expand, self.args)),
                "env": {name: _expand(value) for name, value in env.items()},
                "cwd": self.cwd and _expand_path(self.cwd),
                "url": self.url and _expand(self.url),
                "headers": {name: _expand(value) for name, value in self.headers.items()},
            }
        )


def read_mcp_json(path: Path | str) -> dict[str, McpServer]:
    """Every server that the file lists, disabled ones too."""
    try:
        text = expanded(path).read_text("utf-8-sig")
        document = json.loads(_TRAILING_COMMA.sub(_keep_string, _COMMENT.sub(_keep_string, text)))
    except OSError as error:
        raise SaywellError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (ValueError, RecursionError) as error:
        raise SaywellError(f"{path} is not valid JSON: {error}. Mend the file.") from None
    entries = document.get("mcpServers", document.get("servers")) if isinstance(document, dict) else None
    if not isinstance(entries, dict):
        raise SaywellError(f'{path} lists no MCP servers. Put them in an object named "mcpServers".')
    return {name: _server(name, entry, path) for name, entry in entries.items()}


def _server(name: str, entry: object, path: Path | str) -> McpServer:
    try:
        return McpServer.model_validate(entry)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, (name, *first["loc"])))
        problem = first["msg"].removeprefix("Value error, ")
        raise SaywellError(f'The MCP server entry "{place}" in {path} is wrong: {problem}.') from None


def _keep_string(match: re.Match[str]) -> str:
    return match[1] or "\n" * match[0].count("\n")  # line numbers in errors stay right


def _expand(text: str) -> str:
    return _VARIABLE.sub(_value, text)


def _expand_path(text: str) -> str:
    return os.path.expanduser(_expand(text))  # noqa: PTH111 - Path would drop the "./" of "./server"


def _value(variable: re.Match[str]) -> str:
    name, default = variable["name"], variable["default"]
    value = str(Path.home()) if name == "userHome" else os.environ.get(name)
    if not value and default is not None:
        return default
    if value is None:
        raise SaywellError(
            f"Its settings use {variable[0]}, which is not a variable in Saywell's environment. "
            "Set it, or write the value in its place."
        )
    return value
