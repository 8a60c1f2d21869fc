"""Judges changes before they are written: invalid, not yet complete, or in need of the user's consent."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from saywell.app.main.agents import named
from saywell.app.main.settings import BUILTIN, Settings
from saywell.app.main.setup import downloads
from saywell.app.main.setup.edits import EditedSettings
from saywell.app.main.setup.faults import faults
from saywell.app.ports.settings_store import Download, Review
from saywell.app.system.errors import BadInput


def review(edited: EditedSettings, folder: Path) -> Review:
    """Only what the changes bring counts: an old fault must not stand in the way of another change."""
    before, after = edited.before, edited.settings
    known = faults(before, folder)
    if fault := next((fault for fault in faults(after, folder) if fault not in known), None):
        raise BadInput(fault)
    missing = Counter(_missing(after)) - Counter(_missing(before))
    removals = [_removal(before, name) for name in edited.removed_agents if name in before.agents]
    old, new = {download.label for download in _downloads(before)}, _downloads(after)
    if after.builtin != before.builtin:  # it is always on offer, in front or not
        new += downloads.of_agent(named(after, BUILTIN))
    return Review(
        next(iter(missing), ""),
        tuple(dict.fromkeys([*removals, *_new_destinations(before, after)])),
        tuple(dict.fromkeys(download for download in new if download.label not in old)),
    )


def _missing(settings: Settings) -> Iterator[str]:
    for section in settings.sections.values():
        yield from section.lacking().values()
    # The one in front counts twice: as a section it may have lacked a model all along, for use with --model.
    for name in (*settings.agents, settings.agent):
        if name in settings.agents and settings.agents[name].lacks_model:
            yield "Choose a model."


def _removal(settings: Settings, name: str) -> str:
    server = settings.servers.get(("agents", name))
    key = " Its stored key is deleted, unless another uses it." if server and server.keyring else ""
    return f"The agent “{name}” will be removed. Its conversations stay, to be read.{key}"


def _downloads(settings: Settings) -> list[Download]:
    """Also what switching to another configured agent would need."""
    names = (settings.first_agent, *settings.agents)
    return [each for name in names for each in downloads.needed(settings, named(settings, name))]


def _new_destinations(before: Settings, after: Settings) -> Iterator[str]:
    """They are told apart by purpose and receiver, since an agent's name may change."""
    known = Counter((purpose, receiver) for purpose, _, receiver in _destinations(before))
    for purpose, what, receiver in _destinations(after):
        known[purpose, receiver] -= 1
        if receiver and known[purpose, receiver] < 0:
            yield f"{what} will be sent to {receiver}."


def _destinations(settings: Settings) -> Iterator[tuple[str, str, str]]:
    yield "hearing", "The audio of all that you say to Saywell", settings.hearing.destination()
    yield "voice", "The text of all that Saywell speaks", settings.voice.destination()
    for name, agent in settings.agents.items():
        yield "agents", f"What you say and type to “{name}”", agent.destination()
    for key, role, name in settings.roles():
        yield key[-1], role.receives.format(name), named(settings, name).settings.destination()
