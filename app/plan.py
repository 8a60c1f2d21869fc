"""What the user has asked for, checked before anything is opened."""

from argparse import Namespace
from dataclasses import dataclass

from saywell.agent.errors import BadInput, SaywellError
from saywell.agent.paths import expanded
from saywell.agent.tools.config import McpServer, read_mcp_json
from saywell.app import agents, folders
from saywell.app.adapters import check_model
from saywell.app.agents import Choice
from saywell.app.logs import start_logging
from saywell.app.settings.file import load_settings
from saywell.app.settings.schema import Settings
from saywell.ui.intents import Switch


@dataclass(frozen=True, slots=True)
class Plan:
    settings: Settings
    agents: list[Choice]  # the one in front is first
    colleague: Choice | None  # that one's, when the command line names it
    mcp_servers: dict[str, McpServer]
    switches: frozenset[Switch]
    scripted: bool  # a conversation of its own, which the window never resumes
    has_window: bool


def make_plan(arguments: Namespace, *, scripted: bool = False) -> Plan:
    start_logging(folders.log_file())
    settings = load_settings(folders.settings_file())
    front = agents.in_front(settings, arguments)
    check_model(front)
    colleague = None
    if arguments.colleague_acp is not None:
        colleague = agents.program(arguments.colleague_acp, "--colleague-acp", arguments.folder)
    has_window = not (scripted or arguments.headless)
    switches = {
        Switch.SPEAK: settings.voice.speak or scripted,
        Switch.REVIEW: settings.hearing.review and has_window,  # it needs a text box
        Switch.LISTEN: arguments.listen and not scripted,
    }
    on = frozenset(switch for switch, is_on in switches.items() if is_on)
    offered, servers = agents.on_offer(settings, front), _mcp_servers(settings, arguments)
    return Plan(settings, offered, colleague, servers, on, scripted, has_window)


def _mcp_servers(settings: Settings, arguments: Namespace) -> dict[str, McpServer]:
    beside = folders.settings_file().parent
    files = [beside / "mcp.json"] if (beside / "mcp.json").exists() else []
    files += [beside / expanded(file) for file in settings.tools.files]
    files += [expanded(arguments.mcp_config).absolute()] if arguments.mcp_config else []
    try:
        servers = {name: server for file in files for name, server in read_mcp_json(file).items()}
    except SaywellError as error:
        raise BadInput(str(error)) from error
    return {name: server for name, server in servers.items() if not server.disabled}
