"""Which agents there are and which is chosen, from the settings and the command line."""

import hashlib
import os
from argparse import Namespace
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from saywell.agent.acp.description import AcpSettings
from saywell.agent.builtin.description import BuiltinSettings
from saywell.agent.terminal.description import TerminalSettings
from saywell.app.main.settings import BUILTIN, PRESETS, PROTOCOLS, Settings, agent_settings
from saywell.app.ports.agent_description import AgentPreset, AgentSettings
from saywell.app.settings.file import first_fault
from saywell.app.system.errors import BadInput
from saywell.app.system.network.urls import host_of
from saywell.app.system.projects.folder import holds_home

_KEY_VARIABLE = "SAYWELL_API_KEY"


@dataclass(frozen=True)
class AgentConfig:
    """An agent as the user has described it."""

    name: str
    settings: AgentSettings
    project: Path | None = None  # given apart from its settings

    @property
    def key(self) -> str:
        """By which the core knows it. One coding agent may work in several projects."""
        if self.terminal:
            return f"{self.name} in terminal {self.terminal.serial}"
        return f"{self.name} in {self.project}" if self.project and self.is_coding else self.name

    @property
    def is_coding(self) -> bool:
        """One that Saywell starts, in any folder. A terminal's is the user's own."""
        return isinstance(self.settings, AcpSettings)

    @property
    def terminal(self) -> TerminalSettings | None:
        return self.settings if isinstance(self.settings, TerminalSettings) else None

    @property
    def has_own_folder(self) -> bool:
        return isinstance(self.settings, AcpSettings) and bool(self.settings.folder) and not self.project

    @property
    def program(self) -> str:
        """Its label."""
        if self.terminal:
            return f"{self.terminal.program.label} in a terminal"
        presets = {preset.name: preset.label for preset in self.settings.info.presets}
        return presets.get(self.name, self.name)

    @cached_property
    def folder(self) -> Path | None:
        """Its project's. Where Saywell was started does not count if that holds the home folder."""
        if self.project or not isinstance(self.settings, AcpSettings):
            return self.project
        folder = self.settings.working_folder.resolve()
        return folder if self.settings.folder or not holds_home(folder) else None

    def working_in(self, folder: Path) -> "AgentConfig":
        if folder == self.folder:
            return self
        return AgentConfig(self.name, self.settings.model_copy(update={"folder": folder}), folder)

    @property
    def identity(self) -> str:
        """Under which the journal keeps its conversations. A digest, since a command may hold a key."""
        if self.terminal:
            return self.terminal.journal_identity
        party = [self.settings.protocol, *self.settings.identity()]
        return f"{self.name} {hashlib.sha256(repr(party).encode()).hexdigest()[:12]}"


def named(settings: Settings, name: str) -> AgentConfig:
    name = name.lower()
    if name in settings.agents:
        agent = settings.agents[name]
    elif name in (BUILTIN, *PRESETS):
        agent = agent_settings(protocol=name) if name == BUILTIN else agent_settings(preset=name)
    else:
        known = ", ".join(dict.fromkeys([*settings.agents, BUILTIN, *PRESETS]))
        raise BadInput(f'There is no agent "{name}". There are: {known}.')
    if isinstance(agent, BuiltinSettings) and not agent.model:
        agent = agent.model_copy(update={"model": settings.builtin.model})
    return AgentConfig(name, agent)


def chosen(settings: Settings, arguments: Namespace) -> AgentConfig:
    given = {"--agent": arguments.agent, "--base-url": arguments.base_url, "--acp": arguments.acp}
    if len(both := [option for option, value in given.items() if value is not None]) > 1:
        raise BadInput(f"Give either {both[0]} or {both[1]}, not both.")
    if arguments.base_url is not None:
        agent = _on_server(arguments.base_url, arguments.model)
    elif arguments.acp is not None:
        agent = _program(arguments.acp, "--acp", folder=None)
    else:
        agent = named(settings, arguments.agent or settings.first_agent)
    fields = agent.settings.model_dump(exclude_unset=True)
    if arguments.model:
        fields["model"] = arguments.model
    return AgentConfig(agent.name, _checked("--model", fields))


def is_asked_for(arguments: Namespace) -> bool:
    """Whether the command line says who answers."""
    return any((arguments.agent, arguments.acp, arguments.base_url, arguments.model, arguments.colleague_acp))


def colleague_option(arguments: Namespace) -> AgentConfig | None:
    command = arguments.colleague_acp
    return None if command is None else _program(command, "--colleague-acp", arguments.folder)


def installed(settings: Settings) -> list[AgentPreset]:
    """The programs on this computer that no section is set up for."""
    used = {*settings.agents, *(agent.preset for agent in settings.agents.values())}
    return [each for protocol in PROTOCOLS.values() for each in protocol.installed() if each.name not in used]


def on_offer(settings: Settings, front: AgentConfig) -> list[AgentConfig]:
    """The agent in front, the configured ones, the installed programs, and the built-in one."""
    names = dict.fromkeys([*settings.agents, *(preset.name for preset in installed(settings)), BUILTIN])
    return [front, *(named(settings, name) for name in names if name != front.name)]


def _program(command: str, option: str, folder: str | None) -> AgentConfig:
    agent = _checked(option, {"command": command} | ({"folder": folder} if folder else {}))
    assert isinstance(agent, AcpSettings)
    return AgentConfig(agent.program_name, agent)


def _on_server(url: str, model: str | None) -> AgentConfig:
    if not host_of(url):
        raise BadInput("--base-url needs a whole address, such as http://localhost:11434/v1.")
    # OpenAI's key goes to OpenAI alone: many shells have it set, and any other server could keep it.
    to_openai = url.lower().startswith("https://") and host_of(url) == "api.openai.com"
    key = "OPENAI_API_KEY" if to_openai and _KEY_VARIABLE not in os.environ else _KEY_VARIABLE
    return AgentConfig(model or host_of(url), agent_settings(url=url, api_key_env=key))


def _checked(option: str, fields: dict[str, object]) -> AgentSettings:
    try:
        return agent_settings(**fields)
    except ValidationError as error:
        raise BadInput(f"{option} cannot be used: {first_fault(error)[1]}") from error
