"""Judges changes before they are written: invalid, not yet complete, or in need of the user's word."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from saywell.app.main.setup import downloads
from saywell.app.main.setup.destinations import new_destinations
from saywell.app.main.setup.edits import agent_fields, agent_names, edited, table_at
from saywell.app.main.setup.faults import MODEL_SERVERS, faults
from saywell.app.ports.settings_store import Changes, Key, Review
from saywell.app.settings.agent import needed_by
from saywell.app.settings.file import first_fault, value_at
from saywell.app.settings.schema import Settings
from saywell.app.system.errors import BadInput

_ASKED_FOR = {"url": "Give the server's address.", "command": "Give the program's command."}
_STAND_INS = {"url": "http://localhost", "command": "program"}
_NOT_A_VARIABLE = "Give the name of an environment variable, such as WORK_KEY, and not the key itself."


def review(text: str, changes: Changes, beside: Path) -> Review:
    """Only what the changes bring counts: an old fault must not stand in the way of another change."""
    changed = edited(text, changes)
    before, after = settings_in(text), settings_in(changed)
    known = faults(before, beside)
    if fault := next((fault for fault in faults(after, beside) if fault not in known), None):
        raise BadInput(fault)
    missing = Counter(_missing(changed)) - Counter(_missing(text))
    removed = [key[1] for key, change in changes if key[:-1] == ("agents",) and change is None]
    cautions = [_removal(before, name) for name in removed if name in before.agents]
    old = {download.label for download in downloads.possible(before)}
    new = list(downloads.possible(after))
    if after.builtin != before.builtin:  # it is always on offer, in front or not
        new += downloads.for_builtin(after.builtin.model)
    return Review(
        next(iter(missing), ""),
        (*cautions, *new_destinations(before, after)),
        tuple(dict.fromkeys(download for download in new if download.label not in old)),
    )


def settings_in(text: str) -> Settings:
    """With a stand-in for whatever is yet to be given, so that all the rest can be judged meanwhile."""
    try:
        return Settings.model_validate(tomllib.loads(edited(text, [*_stand_ins(text)])))
    except ValidationError as error:
        place, fault = first_fault(error)
        raise BadInput(_NOT_A_VARIABLE if place.endswith("api_key_env") else _sentence(fault)) from error
    except tomllib.TOMLDecodeError as error:
        raise BadInput("This change does not fit the layout of the settings file. Make it there.") from error


def check_complete(text: str, section: Key) -> None:
    """Nothing may be sent to a stand-in, nor stored for one."""
    for gap in _gaps(text):
        if gap[:-1] == section:
            raise BadInput(_ASKED_FOR[gap[-1]].replace(".", " first."))


def _gaps(text: str) -> Iterator[Key]:
    voice = table_at(text, ("voice",))
    if str(voice.get("engine")).strip().lower() in ("server", "realtime") and not voice.get("url"):
        yield ("voice", "url")
    for name in agent_names(text):
        fields = agent_fields(text, name)
        if not fields.get(needed := needed_by(fields["protocol"])):
            yield ("agents", name, needed)


def _stand_ins(text: str) -> Iterator[tuple[Key, str]]:
    return ((key, _STAND_INS[key[-1]]) for key in _gaps(text))


def _missing(text: str) -> Iterator[str]:
    yield from (_ASKED_FOR[key[-1]] for key in _gaps(text))
    in_front = str(value_at(text, ("agent",))).strip().lower()
    for name in agent_names(text):
        fields = agent_fields(text, name)
        if fields["protocol"] in MODEL_SERVERS and not fields.get("model"):
            yield "Choose a model."
            if name == in_front:  # as a section it may have lacked one all along, for use with --model
                yield "Choose a model."


def _removal(settings: Settings, name: str) -> str:
    key = " Its stored key is deleted, unless another uses it." if settings.agents[name].keyring else ""
    return f"The agent “{name}” will be removed. Its conversations stay, to be read.{key}"


def _sentence(fault: str) -> str:
    fault = fault.replace("Input should", "It should").replace("String should", "It should")
    return fault[:1].upper() + fault[1:]
