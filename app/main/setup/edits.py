"""Applies the dialog's changes, with what follows from each, to the file's values and then to its text."""

import json
import tomllib
from contextlib import suppress
from functools import reduce
from typing import Any

import tomlkit
from pydantic import ValidationError

from saywell.app.main.settings import BUILTIN, PRESETS, UNFINISHED, Settings, filled_in
from saywell.app.ports.engine_descriptions import TranscriberSettings
from saywell.app.ports.settings_store import Amend, Change, Changes, Rename
from saywell.app.settings import document
from saywell.app.settings.file import first_fault
from saywell.app.settings.section import Section, lower, with_plain_keys
from saywell.app.settings.setting import Key, Setting
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.network.urls import same_origin

LONGEST_NAME = 40  # characters: it is said aloud, and shown in a menu
LONGEST_VALUE = 100_000  # characters: ample for instructions, and the file is read again at every change

_RESERVED = (BUILTIN, "auto", "none")
_OF_THE_OLD_PRESET = {"model", "keyring", *(key for values in PRESETS.values() for key in values)}
_NOT_A_VARIABLE = "Give the name of an environment variable, such as WORK_KEY, and not the key itself."


class EditedSettings:
    """A valid file with changes. It may still lack something, such as a new agent's address."""

    def __init__(self, text: str, changes: Changes = ()) -> None:
        self._text = text
        self._tables = _with_plain_names(tomllib.loads(text))
        self._steps: list[tuple[Key, object]] = []
        self.removed_agents: list[str] = []
        self.before = self.settings = self._validated()
        for key, change in changes:
            self._apply(key, change)
            self.settings = self._validated()
        if self.settings.agents and not (self.before.agents or self.settings.agent):
            self._set(("agent",), BUILTIN)  # or the new agent would take over unasked
            self.settings = self._validated()

    def text(self) -> str:
        text = self._text
        for key, value in self._steps:
            if isinstance(value, Rename):
                text = document.renamed(text, key, value.name)
            else:
                text = document.without(text, key) if value is None else document.with_value(text, key, value)
        return text

    def _apply(self, key: Key, change: Change) -> None:
        place, name = key[:-1], key[-1]
        section = self.settings.sections.get(place)
        declared = section.declared().get(name) if section else None
        match key, change:
            case ("agents", _), Rename(new):
                self._rename_agent(name, lower(new))
            case ("agents", _), None:
                self.removed_agents.append(name)
                self._replace_mentions(name, None)
                self._set(key, None)
            case _ if section is None:  # a new agent
                self._set(key, change)
            case _, Amend(added, removed):
                written = self._table(place).get(name)
                items = written if isinstance(written, list) else map(str, getattr(section, name))
                kept = [item for item in items if item.strip() not in removed]
                self._set(key, list(dict.fromkeys([*kept, *added])))
            case (("agents", _, "protocol" | "preset") | ("hearing" | "voice", "engine"), _):
                if change != getattr(section, name):
                    self._switch(section, key, change)
            case ("hearing", "language" | "languages"), _:
                self._change_languages(key, _parsed(declared, change))
            case (*_, "url"), _:
                self._change_address(section, place, change)
            case ("agents", agent, _), None if declared and declared.required:
                if not self.settings.agents[agent].preset:  # then this is what implied its protocol
                    self._set((*place, "protocol"), self.settings.agents[agent].protocol)
                self._set(key, None)
            case _:
                self._set(key, _parsed(declared, change))

    def _rename_agent(self, old: str, new: str) -> None:
        if new == old or old not in self.settings.agents:
            return
        if not (0 < len(new) <= LONGEST_NAME and new.isprintable()):
            raise BadInput(f"An agent needs a name, of at most {LONGEST_NAME} characters.")
        if new in (*_RESERVED, *self.settings.agents):
            raise BadInput(f"The name “{new}” is taken. Choose another.")
        self._replace_mentions(old, new)
        agents = self._tables["agents"].items()
        self._tables["agents"] = {new if name == old else name: table for name, table in agents}
        self._steps.append((("agents", old), Rename(new)))

    def _replace_mentions(self, agent: str, new: str | None) -> None:
        for key, _, name in self.settings.roles():
            if name == agent and key[-1] in self._table(key[:-1]):
                self._set(key, new)

    def _switch(self, old: Section, key: Key, change: Change) -> None:
        """To another protocol, preset or engine."""
        place = key[:-1]
        if place == ("voice",):
            self._drop(place, "name", "model")  # one engine's mean nothing to another
        elif key[-1] == "preset" and change:
            self._drop(place, *_OF_THE_OLD_PRESET)
        elif place[0] == "agents":  # its preset is written out, so that it stays what it was
            for name, value in filled_in(self._table(place)).items():
                self._set((*place, name), None if name == "preset" else value)
        self._set(key, change)
        self._drop_unfit(old, place)

    def _change_address(self, old: Any, place: Key, url: Change) -> None:
        if url != old.url:
            # One server's key is not for another. A preset's variable is written out, or it would lapse.
            moved = old.url and not same_origin(str(url), old.url)
            self._set((*place, "api_key_env"), None if moved else old.api_key_env)
            self._set((*place, "url"), url)
            self._drop_unfit(old, place)  # in [hearing], it chooses the engine

    def _change_languages(self, key: Key, value: object) -> None:
        """A model from the menu that does not know them gives way to the default."""
        self._set(key, value)
        hearing = self._validated().hearing
        try:
            hearing.check()
        except SaywellError:
            if hearing.model in hearing.models:
                self._drop(key[:-1], "model")

    def _drop_unfit(self, old: Section, place: Key) -> None:
        """What another protocol or engine does not take, or takes in another sense."""
        new = self._validated().sections[place]
        if type(new) is type(old):
            return
        kept = new.applicable()
        if isinstance(new, TranscriberSettings) and isinstance(old, TranscriberSettings):
            kept = dict(new.declared())  # so that `engine` outlasts a while on a server
            if new.on_server != old.on_server or old.model in {*old.models} - {*new.models}:
                del kept["model"]
        fitting = [name for name, setting in kept.items() if setting == old.declared().get(name)]
        self._drop(place, *(name for name in self._table(place) if name not in fitting))

    def _table(self, place: Key) -> dict[str, Any]:
        return reduce(lambda table, name: table.setdefault(name, {}), place, self._tables)

    def _drop(self, place: Key, *names: str) -> None:
        for name in names:
            self._set((*place, name), None)

    def _set(self, key: Key, value: object) -> None:
        table = self._table(key[:-1])
        if value == table.get(key[-1]):
            return
        if value is None:
            del table[key[-1]]
        else:
            table[key[-1]] = _storable(value)
        self._steps.append((key, value))

    def _validated(self) -> Settings:
        try:
            return Settings.model_validate(self._tables, context=UNFINISHED)
        except ValidationError as error:
            place, fault = first_fault(error)
            fault = fault.replace("Input should", "It should").replace("String should", "It should")
            sentence = fault[:1].upper() + fault[1:]
            raise BadInput(_NOT_A_VARIABLE if place.endswith("api_key_env") else sentence) from error


def _with_plain_names(tables: dict[str, Any]) -> dict[str, Any]:
    tables = with_plain_keys(tables)
    agents = {lower(name): with_plain_keys(table) for name, table in tables.pop("agents", {}).items()}
    plain = {name: with_plain_keys(each) if isinstance(each, dict) else each for name, each in tables.items()}
    return plain | {"agents": agents}


def _parsed(setting: Setting | None, value: Change) -> object:
    """From what a text field holds to what the file does."""
    match setting, value:
        case Setting(control="number"), str():
            with suppress(ValueError):
                return int(value)
            raise BadInput("Give a whole number, such as 8192.")
        case Setting(control="json"), str():
            with suppress(ValueError, RecursionError):
                if isinstance(fields := json.loads(value), dict):
                    return fields
            raise BadInput('Give a JSON object, such as {"temperature": 0.2}.')
    return value


def _storable(value: object) -> object:
    if len(str(value)) > LONGEST_VALUE:
        raise BadInput(f"That is longer than the limit of {LONGEST_VALUE:,} characters.")
    try:
        tomlkit.dumps({"value": value}).encode()
    except ValueError:  # JSON's null, or half of a surrogate pair
        raise BadInput("The settings file cannot hold that value.") from None
    return value
