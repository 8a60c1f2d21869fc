"""Which agents there are and which is in front, from the settings and the command line."""

import hashlib
import os
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from saywell.agent.acp import presets as programs
from saywell.app.settings.agent import PRESETS, AgentSettings
from saywell.app.settings.file import first_fault
from saywell.app.settings.schema import BUILTIN, Settings
from saywell.app.system.errors import BadInput
from saywell.app.system.network.urls import host_of, split_url
from saywell.app.system.paths import expanded

_KEY_VARIABLE = "SAYWELL_API_KEY"


@dataclass(frozen=True, slots=True)
class AgentConfig:
    """An agent as the user has described it."""

    name: str
    settings: AgentSettings

    @property
    def folder(self) -> Path:
        return expanded(self.settings.folder or Path()).absolute()

    @property
    def identity(self) -> str:
        """Whose conversation this is. Another server, program or folder is another party."""
        settings = self.settings
        party = [settings.protocol, host_of(settings.url), settings.agent]
        if settings.protocol == "acp":
            party += [*settings.command, str(self.folder)]
        elif settings.protocol in ("ag-ui", "ai-sdk") and host_of(settings.url):
            party.append(split_url(settings.url).path)
        # A digest, since a command may hold a key.
        return f"{self.name} {hashlib.sha256(repr(party).encode()).hexdigest()[:12]}"


def named(settings: Settings, name: str) -> AgentConfig:
    name = name.lower()
    if name in settings.agents:
        return AgentConfig(name, settings.agents[name])
    if name == BUILTIN:
        return AgentConfig(name, AgentSettings(protocol="builtin"))
    if name in PRESETS:
        return AgentConfig(name, AgentSettings(preset=name))
    known = ", ".join(dict.fromkeys([*settings.agents, BUILTIN, *PRESETS]))
    raise BadInput(f'There is no agent "{name}". There are: {known}.')


def in_front(settings: Settings, arguments: Namespace) -> AgentConfig:
    given = {"--agent": arguments.agent, "--base-url": arguments.base_url, "--acp": arguments.acp}
    if len(both := [option for option, value in given.items() if value is not None]) > 1:
        raise BadInput(f"Give either {both[0]} or {both[1]}, not both.")
    if arguments.base_url is not None:
        choice = _on_server(arguments.base_url, arguments.model)
    elif arguments.acp is not None:
        choice = program(arguments.acp, "--acp", folder=None)
    else:
        choice = named(settings, arguments.agent or settings.first_agent)
    changes = {
        "model": arguments.model,
        "folder": arguments.folder if choice.settings.protocol == "acp" else None,
    }
    fields = choice.settings.model_dump(exclude_unset=True) | {
        key: value for key, value in changes.items() if value
    }
    return AgentConfig(choice.name, _checked("--model", fields))


def program(command: str, option: str, folder: str | None) -> AgentConfig:
    settings = _checked(option, {"command": command} | ({"folder": folder} if folder else {}))
    known = (preset.name for preset in programs.PRESETS if tuple(preset.command) == settings.command)
    return AgentConfig(next(known, Path(settings.command[0]).name), settings)


def _on_server(url: str, model: str | None) -> AgentConfig:
    if not host_of(url):
        raise BadInput("--base-url needs a whole address, such as http://localhost:11434/v1.")
    # OpenAI's key goes to OpenAI alone: many shells have it set, and any other server could keep it.
    to_openai = url.lower().startswith("https://") and host_of(url) == "api.openai.com"
    key = "OPENAI_API_KEY" if to_openai and _KEY_VARIABLE not in os.environ else _KEY_VARIABLE
    return AgentConfig(model or host_of(url), AgentSettings(url=url, api_key_env=key))


def _checked(option: str, fields: dict[str, object]) -> AgentSettings:
    try:
        return AgentSettings.model_validate(fields)
    except ValidationError as error:
        raise BadInput(f"{option} cannot be used: {first_fault(error)[1]}") from error


def on_offer(settings: Settings, front: AgentConfig) -> list[AgentConfig]:
    """The agent in front, the configured ones, the programs found on PATH, and the built-in one."""
    used = {agent.preset for agent in settings.agents.values()}
    found = [preset.name for preset in programs.found() if preset.name not in used]
    names = dict.fromkeys([*settings.agents, *found, BUILTIN])
    return [front, *(named(settings, name) for name in names if name != front.name)]
