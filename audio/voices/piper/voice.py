"""Piper as a Voice, with a model for each language that comes up."""

import logging
import re
import tomllib
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.app.ports.audio import AudioError, ClipPart
from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub
from saywell.app.system.paths import expanded
from saywell.audio.voices.clips import checked_text
from saywell.audio.voices.loading import VoiceModels
from saywell.resources import read_text

if TYPE_CHECKING:
    from saywell.audio.voices.piper.model import PiperModel

REPO = "rhasspy/piper-voices"
_TABLES = tomllib.loads(read_text("voices.toml"))
_LICENCES: dict[str, str] = {
    name: licence for licence, names in _TABLES.pop("licences").items() for name in names
}
CATALOGUE: dict[str, str] = _TABLES
DEFAULT_VOICE = CATALOGUE["en"]

_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_ESPEAK_NAMES = {"zh": "cmn", "no": "nb"}

log = logging.getLogger(__name__)


def hub_path(name: str) -> str:
    parts = _NAME.fullmatch(name)
    if not parts:
        raise AudioError(
            f"“{name}” is not a Piper voice. Give a name from {REPO}, such as {DEFAULT_VOICE}, "
            "or the path of an .onnx file."
        )
    locale, language, speaker, quality = parts.groups()
    return f"{language}/{locale}/{speaker}/{quality}/{name}.onnx"


def _licence(name: str) -> str:
    return _LICENCES.get(name, "for its licence, see its model card")


def missing(name: str) -> hub.MissingModel | None:
    """What that voice would download: nothing for a file of the user's own, or for a mistake."""
    parts = _NAME.fullmatch(name)
    label, fetch = f"Piper voice {name} ({_licence(name)})", partial(_fetch, name)
    return parts and hub.missing_file(REPO, hub_path(name), label, fetch, f"piper {parts[4]}")


def _fetch(name: str, progress: hub.OnProgress) -> list[Path]:
    """The model last, so that it is on disk only when its configuration is."""
    label = f"Downloading the voice {name} ({_licence(name)})"

    def report(download: hub.DownloadProgress) -> None:
        progress(replace(download, label=label))

    return [hub.fetch(REPO, hub_path(name) + ending, report) for ending in (".json", "")]


class PiperVoice:
    streams = True

    def __init__(
        self,
        name: str | None,
        progress: hub.OnProgress,
        report: Callable[[str], None] = lambda message: None,
    ) -> None:
        """A voice that the user has named speaks every language. Without one, each has its own.

        `report` gets a message for the window while a language's voice cannot be had, and "" after that.
        """
        self._name = name or DEFAULT_VOICE
        self._by_language = {} if name else CATALOGUE
        self._progress = progress
        self._report = report
        self._models = VoiceModels(self._name, self._load)
        self._troubles: dict[str, str] = {}

    async def start(self) -> None:
        await self._models.main()

    async def synthesize(self, text: str, language: str) -> AsyncIterator[ClipPart]:
        text = checked_text(text)
        name = self._by_language.get(language, self._name)
        model = rules = None
        if name != self._name:
            with suppress(SaywellError):  # the window has been told
                model = await self._models.soon(name)
            # A thick accent, but by English rules the German "21,5" would be heard as 215.
            rules = None if model else _ESPEAK_NAMES.get(language, language)
        model = model or await self._models.main()

        from saywell.audio.voices.streaming import streamed  # which the model has loaded, off the event loop

        async for part in streamed(partial(model.say, text, rules=rules), "Piper"):
            yield part

    async def close(self) -> None:
        await self._models.close()

    async def _load(self, name: str) -> "PiperModel":
        try:
            if name != self._name and "-NC" in _licence(name) and missing(name):
                raise AudioError(
                    f"Its licence, {_licence(name)}, forbids commercial use. "
                    f"To have it even so, run `saywell download {name}` and restart Saywell."
                )
            model = await hub.in_worker(partial(_load_model, name), self._progress)
        except SaywellError as error:
            log.warning("The voice %s is unavailable: %s", name, error)
            if name != self._name:  # the main voice's failure reaches whoever asked for it
                self._troubles[name] = f"The voice {name} is unavailable, so {self._name} stands in. {error}"
                self._report(" ".join(self._troubles.values()))
            raise
        if self._troubles.pop(name, None):
            self._report(" ".join(self._troubles.values()))
        return model


def _load_model(name: str, progress: hub.OnProgress) -> "PiperModel":
    if name.endswith(".onnx"):
        model = expanded(name)
        config = model.with_suffix(".onnx.json")
        for path in (model, config):
            if not path.is_file():
                raise AudioError(f"{path} is missing. A Piper voice is an .onnx file with its .onnx.json.")
    else:
        config, model = _fetch(name, progress)

    from saywell.audio.voices.piper.model import PiperModel

    return PiperModel(model, config)
