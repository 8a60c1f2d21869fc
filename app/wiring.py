"""The one place where the parts are put together."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from saywell.agent.errors import BadInput
from saywell.agent.model.chat import Chat
from saywell.agent.tools.toolbox import Toolbox
from saywell.app import agents, engines, folders
from saywell.app.adapters import Adapter, Adapters, check_model
from saywell.app.core.state import Desk, Options, State
from saywell.app.journal.store import Journal
from saywell.app.plan import Plan
from saywell.app.runtime.assistant import Assistant, Hearing, Seat
from saywell.app.runtime.outlet import Outlet
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.recorder import OnRecord, Recorder
from saywell.app.runtime.staff import Team
from saywell.app.runtime.worker import Member
from saywell.audio.hearing.ears import Models
from saywell.audio.ports import AudioDevice
from saywell.ui.view import Origin, Setup, Update


def assemble(
    plan: Plan, device: AudioDevice, show: Callable[[Update], None], on_record: OnRecord = lambda *_: None
) -> Assistant:
    """Call this on the event loop's thread."""
    settings, outlet = plan.settings, Outlet(show)
    preferences = Preferences(folders.settings_file(), settings.tools.allow, outlet)
    toolbox = Toolbox(
        plan.mcp_servers,
        preferences.is_allowed,
        lambda server, message: outlet.report(f"tool {server}", message),
        preferences.allow,
    )
    adapters = Adapters(toolbox, outlet, settings.builtin.model)
    models, audio_goes_to = engines.hearing(settings.hearing, outlet, live_words=plan.has_window)
    voice_named = cache(partial(engines.voice, settings.voice, outlet=outlet))
    menu = tuple((choice.name, adapters.of(choice).label) for choice in plan.agents)

    desks, seats = {}, {}
    for choice in plan.agents:
        adapter = adapters.of(choice)
        voice, text_goes_to = voice_named(choice.settings.voice or settings.voice.name)
        team, options = _team(plan, choice, adapters, toolbox)
        setup = Setup(
            adapter.label, adapter.caveat, f"{audio_goes_to} {text_goes_to}".strip(), choice.name, menu
        )
        desks[choice.name], seats[choice.name] = Desk(choice.name, options), Seat(team, voice, setup)

    hearing = _hearing(plan, device, models, adapters, outlet)
    identities = {choice.name: choice.identity for choice in plan.agents}
    recorder = Recorder(Journal(folders.journal_file()), identities, on_record, resume=not plan.scripted)
    state = State(desks, plan.agents[0].name, plan.switches)
    return Assistant(state, seats, recorder, hearing, preferences, outlet)


def _team(plan: Plan, choice: agents.Choice, adapters: Adapters, toolbox: Toolbox) -> tuple[Team, Options]:
    settings, front = plan.settings, adapters.of(choice)
    colleague = _colleague(plan, choice, front)
    helper = adapters.of(colleague) if colleague else None
    narrator, narrated = _narrator(plan, choice, adapters)
    team = Team(
        Member("agent", front.make),
        Member(f"colleague {colleague.identity}", helper.make) if colleague and helper else None,
        narrator,
        toolbox if front.takes_tools else None,
    )
    # Only what the user has set up answers to its name; a program that was merely found does not.
    set_up = choice.name in settings.agents or (choice is plan.agents[0] and settings.agents)
    options = Options(
        names=(choice.name, *choice.settings.aliases) if set_up else (),
        colleague=helper.label if helper else None,
        narrated=narrated,
        stream_ambient=settings.voice.stream_ambient,
        keeps_history=choice.settings.protocol in ("acp", "letta") or choice.settings.remembers,
        acts_unasked=front.make_chat is None
        or bool(front.takes_tools and plan.mcp_servers and settings.tools.allow),
        wake_word=settings.hearing.wake_word,
        cleans_up=settings.hearing.cleanup is not None,
        cues=settings.voice.cues and not plan.scripted,
        language="en" if settings.hearing.language == "auto" else settings.hearing.language,
    )
    return team, options


def _colleague(plan: Plan, choice: agents.Choice, front: Adapter) -> agents.Choice | None:
    name = choice.settings.colleague
    chosen = plan.colleague if plan.colleague and choice is plan.agents[0] else None
    chosen = chosen or (agents.named(plan.settings, name) if name else None)
    if chosen and not front.takes_tools:
        raise BadInput(
            f"{front.label} cannot be given tools, so it cannot hand work to a colleague. "
            f'Give the agent "{choice.name}" none.'
        )
    # With neither another agent nor tools, delegated work could only be invented.
    return chosen or (choice if front.make_chat and front.takes_tools and plan.mcp_servers else None)


def _narrator(
    plan: Plan, choice: agents.Choice, adapters: Adapters
) -> tuple[Callable[[], Chat] | None, frozenset[Origin]]:
    """The narrator, and the turns whose text may go to it."""
    name = plan.settings.narrator
    if name not in ("auto", "none"):
        return _model(plan, adapters, "narrator", name), frozenset(Origin)
    # The built-in model lets wrong summaries through (docs/narrator.md), so it narrates only when named.
    if name == "auto" and choice.settings.protocol in ("openai", "anthropic"):
        # Its own words go back to it. A notification would be text for a new party, which no one asked for.
        return adapters.of(choice).make_chat, frozenset(Origin) - {Origin.NOTIFY}
    return None, frozenset()


def _hearing(plan: Plan, device: AudioDevice, models: Models, adapters: Adapters, outlet: Outlet) -> Hearing:
    settings = plan.settings.hearing
    hearing = Hearing(device, models, has_wake_word=bool(settings.wake_word))
    if settings.cleanup is None:
        return hearing
    from saywell.agent.cleanup import Cleanup

    chat = _model(plan, adapters, "hearing.cleanup", settings.cleanup)()
    cleanup = Cleanup(chat, settings.vocabulary, partial(outlet.report, "clean-up"))
    return replace(hearing, clean_up=cleanup.clean, clean_up_chat=chat)


def _model(plan: Plan, adapters: Adapters, setting: str, name: str) -> Callable[[], Chat]:
    choice = agents.named(plan.settings, name)
    check_model(choice)
    if (make_chat := adapters.of(choice).make_chat) is None:
        raise BadInput(f'The setting {setting} must name a model, and "{name}" is not one.')
    return make_chat
