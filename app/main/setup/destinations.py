"""Where audio and words would newly go, so that the user is told before they do."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from saywell.app.main.agents import AgentConfig, named
from saywell.app.settings.schema import Settings
from saywell.app.system.errors import SaywellError
from saywell.app.system.network.urls import is_loopback, origin_of, split_url

# What tells one from another, and its sentence. An agent's name is only in the latter, since it may change.
_Destination = tuple[tuple[str, str], str]


def new_destinations(before: Settings, after: Settings) -> list[str]:
    known = Counter(identity for identity, _ in _destinations(before))
    found = []
    for identity, sentence in _destinations(after):
        known[identity] -= 1
        if known[identity] < 0:
            found.append(sentence)
    return list(dict.fromkeys(found))


def _destinations(settings: Settings) -> Iterator[_Destination]:
    if host := _elsewhere(settings.hearing.url):
        yield ("hearing", host), f"The audio of all that you say to Saywell will be sent to {host}."
    if host := "Microsoft" if settings.voice.engine == "edge" else _elsewhere(settings.voice.url):
        yield ("voice", host), f"The text of all that Saywell speaks will be sent to {host}."
    roles = [("agent", name, "What you say and type to “{}”") for name in settings.agents]
    roles.append(("front", settings.first_agent, "What you say and type to “{}”"))
    roles += [("colleague", each.colleague or "", "The jobs for “{}”") for each in settings.agents.values()]
    roles.append(("cleanup", settings.hearing.cleanup or "", "Each transcript, for “{}” to tidy,"))
    roles.append(("narrator", settings.narrator, "Every agent's long responses, for “{}” to narrate,"))
    for role, name, what in roles:
        if name not in ("", "auto", "none") and (party := _party(named(settings, name))):
            yield (role, party), f"{what.format(name)} will be sent to {party}."


def _party(choice: AgentConfig) -> str:
    if command := choice.settings.command:
        return f"the program {Path(command[0]).name}, and from there to whichever model it uses"
    return _elsewhere(choice.settings.url)


def _elsewhere(url: str | None) -> str:
    """The server, unless it is on this machine."""
    try:
        origin = split_url(origin_of(url or ""))
    except SaywellError:
        return ""
    if is_loopback(origin.hostname or ""):
        return ""
    secure = origin.scheme in ("https", "wss")
    return (
        origin.netloc.removesuffix(":443") if secure else f"{origin.netloc.removesuffix(':80')}, unencrypted"
    )
