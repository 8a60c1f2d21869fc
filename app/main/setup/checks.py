"""What `saywell doctor` looks at. Each check says what it found, or raises SaywellError with the cure."""

import asyncio
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saywell.agent.tools.config_files.servers import read_mcp_json
from saywell.app.journal import repair
from saywell.app.journal.formats import check_version
from saywell.app.main.agents import AgentConfig
from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import NotRunning, request
from saywell.app.main.settings import Settings
from saywell.app.main.setup import downloads
from saywell.app.main.setup.faults import faults
from saywell.app.main.setup.trial import try_agent
from saywell.app.settings.chord import parse_chord
from saywell.app.system import keys
from saywell.app.system.errors import SaywellError
from saywell.app.system.models.hub import is_offline, models_folder
from saywell.app.system.network.urls import origin_of
from saywell.ui.desktop import requirements
from saywell.ui.hotkeys import grab
from saywell.ui.hotkeys.messages import PURPOSES
from saywell.ui.settings.wording import listed
from saywell.ui.wording import size

if TYPE_CHECKING:
    from saywell.audio.devices.probes import Device

LISTENING_SECONDS = 1.0  # any live microphone gives some noise in this time
ROOM_TO_CONVERT = 1.6  # times the download: a checkpoint stays until its 8-bit copy is whole
ROOM_FOR_THE_JOURNAL = 20_000_000  # bytes; with less, a few long responses would fill the disk


def settings_file(settings: Settings, path: Path) -> str:
    if (tools := path.with_name("mcp.json")).exists():
        read_mcp_json(tools)
    if found := faults(settings, path.parent):
        raise SaywellError("\n".join([*found, f"Mend that in Settings, or in {path}."]))
    return str(path)


def window() -> str:
    requirements.check()
    return "The display and its libraries are there."


def microphone(name: str | None) -> str:
    from saywell.audio.devices import probes

    peak = probes.probe_microphone(name, LISTENING_SECONDS)
    label = _label(probes.microphones(), name)
    if peak == 0:
        raise SaywellError(
            f"{label} gives only silence. Unmute it, allow Saywell to use it, or choose another in Settings. "
            "If it filters out noise, talk while this runs."
        )
    return f"{label} works, and peaked at {peak:.0%}."


def speaker(name: str | None) -> str:
    from saywell.audio.devices import probes

    probes.probe_speaker(name)
    return f"{_label(probes.speakers(), name)} takes sound."


def _label(devices: "list[Device]", name: str | None) -> str:
    matching = (device.label for device in devices if (device.name == name if name else device.is_default))
    return f"“{next(matching, name or 'The default')}”"


def models(settings: Settings, front: AgentConfig) -> str:
    folder, missing = models_folder(), downloads.needed(settings, front)
    if not missing:
        return f"All are in {folder}."
    wanted = f"The first use downloads {listed(missing)}"
    if is_offline():
        raise SaywellError(
            f"{wanted}, which HF_HUB_OFFLINE forbids. Unset it, or copy the models to {folder}."
        )
    needed, free = int(ROOM_TO_CONVERT * sum(download.size or 0 for download in missing)), _free(folder)
    if free < needed:
        raise SaywellError(
            f"{wanted}. That needs {size(needed)} in {folder}, which has {size(free)}. Free some."
        )
    return f"{wanted}. There is room: {size(free)}."


def hotkeys(settings: Settings) -> str:
    chords = {hotkey: parse_chord(chord) for hotkey, chord in settings.hotkeys.items()}
    if not chords:
        return "All are turned off."
    if _status() is not None:
        return "Not tried, since the running Saywell holds them. Its window says so if one does not work."
    if troubles := grab.check(chords):
        raise SaywellError("\n".join(dict.fromkeys(troubles.values())))
    return ", ".join(f"{chord} ({PURPOSES[hotkey]})" for hotkey, chord in chords.items()) + "."


def keyring(settings: Settings) -> str:
    users = {
        section: server.url
        for section, server in settings.servers.items()
        if server.keyring and server.url and not keys.in_environment(server)
    }
    lacking = [
        f"It has no key for {origin_of(url)}, of [{'.'.join(section)}]. Enter one in Settings."
        for section, url in users.items()
        if keys.stored_key(url) is None
    ]
    if lacking:
        raise SaywellError("\n".join(lacking))
    return "It has every key that is kept there." if users else "Not used."


def journal(path: Path) -> str:
    """It is only read, so that a damaged one gets no worse and an old one is not upgraded."""
    if (free := _free(path)) < ROOM_FOR_THE_JOURNAL:
        raise SaywellError(f"The disk that holds {path} has only {size(free)} left. Free some space.")
    if not path.exists():
        return "There are no conversations yet."
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            check_version(db, path)
            whole = repair.is_whole(db)
    except repair.DAMAGE as error:
        if not repair.may_be_damage(error, path):
            raise SaywellError(
                f"{path} cannot be read ({error}). Check its permissions, and try again."
            ) from None
        whole = False
    if not whole:
        raise SaywellError(
            f"{path} is damaged. Start Saywell anew: it rebuilds the file from all that can be read."
        )
    return f"{path} is whole ({size(path.stat().st_size)})."


def agent(config: AgentConfig) -> str:
    try:
        return f"{config.name}: {asyncio.run(try_agent(config))}"
    except SaywellError as error:
        raise SaywellError(f"{config.name}: {error}") from None


def running_app() -> str:
    if (status := _status()) is None:
        return "It is not running."
    if status["problems"]:
        raise SaywellError("\n".join(status["problems"]))
    return "It is running, and reports no problem."


def _status() -> dict[str, Any] | None:
    try:
        return request(ControlAction.STATUS)
    except NotRunning:
        return None


def _free(path: Path) -> int:
    """Where it is or would be made, which must be writable."""
    nearest = next(each for each in (path, *path.parents) if each.exists())
    if not os.access(nearest, os.W_OK):
        raise SaywellError(f"{nearest} cannot be written to. Make it yours, and writable.")
    return shutil.disk_usage(nearest).free
