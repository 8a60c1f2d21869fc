"""The one place where the parts are put together."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from saywell.agent.errors import BadInput, SaywellError
from saywell.agent.narrator.narrator import Narrator
from saywell.agent.tools.config import McpServer, read_mcp_json
from saywell.agent.tools.toolbox import Toolbox
from saywell.app import agents, folders
from saywell.app.core.state import Options, State
from saywell.app.journal.entries import Record
from saywell.app.journal.store import Journal
from saywell.app.logs import start_logging
from saywell.app.runtime.assistant import Assistant
from saywell.app.runtime.outlet import Outlet
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.recorder import Recorder
from saywell.app.runtime.sound import Engines
from saywell.app.runtime.staff import Team
from saywell.app.settings import Settings, load_settings
from saywell.audio.ports import AudioDevice, Transcriber, Voice
from saywell.audio.voices.piper import PiperVoice
from saywell.ui.intents import Switch
from saywell.ui.view import Origin, Setup, Update


@dataclass(frozen=True, slots=True)
class Plan:
    """What the user has asked for, checked before anything is opened."""

    settings: Settings
    agent: agents.Choice
    mcp_servers: dict[str, McpServer]
    switches: frozenset[Switch]
    scripted: bool  # a conversation of its own, which the window never resumes


def make_plan(arguments: Namespace, *, scripted: bool = False) -> Plan:
    start_logging(folders.log_file())
    settings = load_settings(folders.settings_file())
    switches = {
        Switch.SPEAK: settings.voice.speak or scripted,
        Switch.REVIEW: settings.hearing.review
        and not (scripted or arguments.headless),  # it needs a text box
        Switch.LISTEN: arguments.listen and not scripted,
    }
    on = frozenset(switch for switch, is_on in switches.items() if is_on)
    return Plan(settings, agents.choose(settings, arguments), _mcp_servers(settings, arguments), on, scripted)


def _mcp_servers(settings: Settings, arguments: Namespace) -> dict[str, McpServer]:
    beside = folders.settings_file().parent
    files = [beside / "mcp.json"] if (beside / "mcp.json").exists() else []
    files += [beside / file.expanduser() for file in settings.tools.files]
    files += [Path(arguments.mcp_config)] if arguments.mcp_config else []
    try:
        return {name: server for file in files for name, server in read_mcp_json(file).items()}
    except SaywellError as error:
        raise BadInput(str(error)) from error


def assemble(
    plan: Plan,
    device: AudioDevice,
    show: Callable[[Update], None],
    on_record: Callable[[Record], None] = lambda record: None,
) -> Assistant:
    """Call this on the event loop's thread."""
    settings, outlet = plan.settings, Outlet(show)
    preferences = Preferences(folders.settings_file(), settings.tools.allow, outlet)
    toolbox = Toolbox(
        plan.mcp_servers, preferences.is_allowed, lambda name, text: outlet.report(f"tool {name}", text)
    )
    front, team, options = _team(plan, toolbox, outlet)
    voice, destination = _voice(settings, outlet)
    show(Setup(front.label, front.caveat, destination))

    journal = Journal(folders.journal_file())
    identity = plan.agent.identity
    conversation = journal.begin(identity, resumable=False) if plan.scripted else journal.resume(identity)
    engines = Engines(device, partial(_load_transcriber, settings, outlet), voice)
    recorder = Recorder(journal, conversation, on_record)
    return Assistant(State(options, plan.switches), recorder, team, engines, preferences, outlet)


def _team(plan: Plan, toolbox: Toolbox, outlet: Outlet) -> tuple[agents.Member, Team, Options]:
    settings = plan.settings
    front = agents.member(plan.agent, toolbox, outlet.progress)

    def member(name: str) -> agents.Member:
        choice = agents.named(settings, name)
        return front if choice == plan.agent else agents.member(choice, toolbox, outlet.progress)

    # With neither another agent nor tools, delegated work could only be invented.
    has_tools = any(not server.disabled for server in plan.mcp_servers.values())
    colleague = member(settings.colleague) if settings.colleague else front if has_tools else None
    if not front.uses_tools:
        colleague = None

    narrator, narrated = None, set[Origin]()
    if settings.narrator not in ("auto", "none"):
        narrator, narrated = member(settings.narrator), set(Origin)
    elif settings.narrator == "auto" and front.narrates_by_default:
        # Its own words go back to it. A notification would be text for a new party, which no one asked for.
        narrator, narrated = front, set(Origin) - {Origin.NOTIFY}

    team = Team(
        front.make,
        colleague.make if colleague else None,
        Narrator(narrator.make_chat()) if narrator else None,
        toolbox if front.uses_tools else None,
    )
    language = "en" if settings.hearing.language == "auto" else settings.hearing.language
    options = Options(
        colleague.label if colleague else None, frozenset(narrated), settings.voice.stream_ambient, language
    )
    return front, team, options


def _voice(settings: Settings, outlet: Outlet) -> tuple[Voice, str]:
    """The voice, and where it sends the text when that leaves the machine."""
    if settings.voice.engine == "piper":
        return PiperVoice(settings.voice.name, outlet.progress), ""
    from saywell.audio.voices.edge import DESTINATION, EdgeVoice
    from saywell.audio.voices.fallback import FallbackVoice

    local = PiperVoice(None, outlet.progress)
    return FallbackVoice(
        EdgeVoice(settings.voice.name), local, partial(outlet.report, "online voice")
    ), DESTINATION


def _load_transcriber(settings: Settings, outlet: Outlet) -> Transcriber:
    from saywell.audio.whisper.store import locate

    folder = locate(settings.hearing.model, outlet.progress)

    from saywell.audio.whisper.transcriber import WhisperTranscriber

    language = None if settings.hearing.language == "auto" else settings.hearing.language
    return WhisperTranscriber(folder, language)
