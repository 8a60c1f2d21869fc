"""What the user has asked for, checked before anything is opened."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.app.conversation.intents import Switch
from saywell.app.main import agents
from saywell.app.main.agents import AgentConfig
from saywell.app.main.settings import Settings, load_settings
from saywell.app.ports.settings_store import Asking
from saywell.app.system import folders
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.logs import start_logging
from saywell.app.system.paths import expanded

if TYPE_CHECKING:
    from saywell.agent.tools.config import McpServer
    from saywell.app.main.setup.store import FileStore


@dataclass(frozen=True, slots=True)
class Config:
    settings: Settings
    agents: list[AgentConfig]  # the one in front is first
    colleague: AgentConfig | None  # that one's, when the command line names it
    mcp_servers: "dict[str, McpServer]"
    switches: frozenset[Switch]
    scripted: bool  # a conversation of its own, which the window never resumes
    has_window: bool
    files: list[Path]  # that it was read from, the settings first
    arguments: Namespace


def load_config(arguments: Namespace, *, scripted: bool = False) -> Config:
    start_logging(folders.log_file())
    return _read(arguments, scripted)


def reload_config(config: Config) -> Config:
    """From the files as they are now, with the same command line."""
    return _read(config.arguments, config.scripted)


def open_store(asking: Asking = Asking.AS_NEEDED) -> "FileStore":
    """Imported only now, since a start changes no setting."""
    from saywell.app.main.setup.store import FileStore

    return FileStore(folders.settings_file(), asking)


def _read(arguments: Namespace, scripted: bool) -> Config:
    settings = load_settings(folders.settings_file())
    front = agents.in_front(settings, arguments)
    front.settings.require_model(front.name)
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
    offered = agents.on_offer(settings, front)
    return Config(settings, offered, colleague, servers, on, scripted, has_window, files, arguments)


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
    from saywell.agent.tools.files import read_mcp_json

    try:
        servers = {name: server for file in files for name, server in read_mcp_json(file).items()}
    except SaywellError as error:
        raise BadInput(str(error)) from error
    return {name: server for name, server in servers.items() if not server.disabled}
