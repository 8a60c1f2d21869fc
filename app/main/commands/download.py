"""`saywell download`: fetches and prepares models now, so that no first use waits for them."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress

from saywell.app.main.agents import named
from saywell.app.main.console import Console
from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import NotRunning, request
from saywell.app.main.settings import BUILTIN, VOICES, Settings, agent_settings, load_settings
from saywell.app.main.setup import downloads
from saywell.app.ports.engine_descriptions import TranscriberSettings
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system import folders
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.logs import start_logging
from saywell.app.system.models.hub import MissingModel, models_folder
from saywell.app.system.printing import warn, write
from saywell.ui.wording import size


def run(arguments: Namespace) -> int:
    start_logging(folders.log_file())
    settings, progress = load_settings(folders.settings_file()), ViewUpdates(Console().show).progress
    hearing, missing = _needed(settings) if arguments.name is None else _by_name(arguments.name.strip())
    for model in filter(None, missing):
        write(f"Fetching {model.label}{f' ({size(model.size)})' if model.size else ''}.")
        model.fetch(progress)
    if hearing and not hearing.on_server:
        hearing.load(progress)  # which prepares it for this computer, and finds any damage
    write(f"Ready, in {models_folder()}.")
    if hearing and hearing.in_use().info != settings.hearing.in_use().info:
        warn(
            f'The settings hear with another model. To use this one, set hearing.model to "{arguments.name}".'
        )
    with suppress(NotRunning):
        request(ControlAction.MODELS_CHANGED)
    return 0


def _needed(settings: Settings) -> tuple[TranscriberSettings | None, Sequence[MissingModel | None]]:
    settings.hearing.check()
    others = downloads.to_answer(settings, named(settings, settings.first_agent))
    return settings.hearing, [settings.hearing.missing_model(), *(model for _, model in others)]


def _by_name(name: str) -> tuple[TranscriberSettings | None, Sequence[MissingModel | None]]:
    defaults = Settings()
    if name:
        with suppress(SaywellError):
            (hearing := defaults.hearing.model_copy(update={"model": name})).check()
            return hearing, [hearing.missing_model()]
        for engine in (each() for each in VOICES.values() if each.in_guide):
            if name.lower() == engine.info.name:
                return None, engine.missing_models(None, "auto")
            with suppress(SaywellError):
                engine.check(name)
                return None, engine.missing_models(name, "auto")
        with suppress(SaywellError):
            (agent := agent_settings(protocol=BUILTIN, model=name)).check()
            return None, [agent.missing_model()]
    raise BadInput(
        f"There is no model “{name}”. Name parakeet, a Whisper model such as small, kokoro, a voice "
        "such as en_US-john-medium or bm_george, or a built-in model such as smollm2-360m."
    )
