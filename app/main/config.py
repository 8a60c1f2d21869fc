"""What the user has asked for, checked before anything is opened."""

from argparse import Namespace
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.app.conversation.intents import Switch
from saywell.app.main import agents
from saywell.app.main.agents import AgentConfig
from saywell.app.main.projects import file as projects_file
from saywell.app.main.projects.roster import NoCodingAgent, Roster, at_start
from saywell.app.main.settings import Settings, load_settings
from saywell.app.ports.settings_store import Asking
from saywell.app.system import folders
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.logs import start_logging
from saywell.app.system.paths import expanded
from saywell.app.system.printing import warn
from saywell.app.system.projects.folder import checked_folder

if TYPE_CHECKING:
    from saywell.agent.tools.config import McpServer
    from saywell.app.main.projects.headings import Headings
    from saywell.app.main.setup.store import FileStore


@dataclass(frozen=True)
class Config:
    roster: Roster
    front: AgentConfig  # at the start
    colleague: AgentConfig | None  # the chosen agent's, when the command line names it
    mcp_servers: "dict[str, McpServer]"
    switches: frozenset[Switch]
    scripted: bool  # a conversation of its own, which the window never resumes
    has_window: bool
    files: list[Path]  # that it was read from, the settings first
    arguments: Namespace
    projects_trouble: str = ""  # why their list could not be read

    @property
    def settings(self) -> Settings:
        return self.roster.settings

    @property
    def has_chosen_agent(self) -> bool:
        """Otherwise the built-in model answers, but only for want of another."""
        return bool(self.settings.agent or self.settings.agents) or agents.is_asked_for(self.arguments)

    @property
    def agents(self) -> list[AgentConfig]:
        """The one in front at the start is first, while it is there."""
        return sorted(self.roster.agents.values(), key=lambda agent: agent.key != self.front.key)

    @cached_property
    def headings(self) -> "Headings":
        from saywell.app.main.projects.headings import Headings  # the first paint need not wait for it

        return Headings(self.roster)


def load_config(arguments: Namespace, *, scripted: bool = False) -> Config:
    return with_projects(read_config(arguments, scripted=scripted))


def read_config(arguments: Namespace, *, scripted: bool = False) -> Config:
    """With the chosen agent in front. It looks for no program, so it does not wait for the user's shell."""
    start_logging(folders.log_file())
    settings = load_settings(folders.settings_file())
    known, trouble = projects_file.load(folders.projects_file())
    roster = Roster(settings, agents.chosen(settings, arguments), known)
    return replace(_read(roster, roster.chosen, arguments, scripted), projects_trouble=trouble)


def with_projects(config: Config) -> Config:
    """With the project opened that the command line names, or the one in front that was there last."""
    start = _scripted_start if config.scripted else at_start
    roster, front = start(config.roster, config.arguments)
    return replace(config, roster=roster, front=front)


def _scripted_start(roster: Roster, arguments: Namespace) -> tuple[Roster, AgentConfig]:
    """A script's words reach none of the projects that are open in the window."""
    roster = replace(roster, known=roster.known.closed(*(each.folder for each in roster.known.projects)))
    try:
        return at_start(roster, arguments)
    except NoCodingAgent:
        chosen = replace(roster.chosen, project=checked_folder(arguments.folder))
        warn(
            f"No coding agent was found, so {chosen.name} answers, and the folder gives only its vocabulary."
        )
        return replace(roster, chosen=chosen), chosen


def reload_config(config: Config) -> Config:
    """From the files as they are now, with the same command line and projects."""
    settings = load_settings(folders.settings_file())
    chosen = agents.chosen(settings, config.arguments)
    chosen = chosen if chosen.is_coding else replace(chosen, project=config.roster.chosen.project)
    return _read(
        replace(config.roster, settings=settings, chosen=chosen),
        config.front,
        config.arguments,
        config.scripted,
    )


def open_store(asking: Asking = Asking.AS_NEEDED) -> "FileStore":
    """Imported only now, since a start changes no setting."""
    from saywell.app.main.setup.store import FileStore

    return FileStore(folders.settings_file(), asking)


def _read(roster: Roster, front: AgentConfig, arguments: Namespace, scripted: bool) -> Config:
    settings = roster.settings
    roster.chosen.settings.require_model(roster.chosen.name)
    colleague = agents.colleague_option(arguments)
    has_window = not (scripted or arguments.headless)
    switches = {
        Switch.SPEAK: settings.voice.speak or scripted,
        Switch.REVIEW: settings.hearing.review and has_window,  # it needs a text box
        Switch.LISTEN: (arguments.listen or settings.hearing.listen_at_start) and not scripted,
    }
    on = frozenset(switch for switch, is_on in switches.items() if is_on)
    mcp_files = _mcp_files(settings, arguments)
    servers, files = _mcp_servers(*mcp_files), [folders.settings_file(), *mcp_files]
    return Config(roster, front, colleague, servers, on, scripted, has_window, files, arguments)


def load_mcp_servers(arguments: Namespace) -> "dict[str, McpServer]":
    return _mcp_servers(*_mcp_files(load_settings(folders.settings_file()), arguments))


def _mcp_files(settings: Settings, arguments: Namespace) -> list[Path]:
    folder = folders.settings_file().parent
    files = [folder / "mcp.json", *(folder / expanded(file) for file in settings.tools.files)]
    return files + ([expanded(arguments.mcp_config).absolute()] if arguments.mcp_config else [])


def _mcp_servers(usual: Path, *named: Path) -> "dict[str, McpServer]":
    files = (usual, *named) if usual.exists() else named
    if not files:  # the first paint then need not wait for the reader's import
        return {}
    from saywell.agent.tools.config_files.servers import read_mcp_json

    try:
        servers = {name: server for file in files for name, server in read_mcp_json(file).items()}
    except SaywellError as error:
        raise BadInput(str(error)) from error
    return {name: server for name, server in servers.items() if not server.disabled}
