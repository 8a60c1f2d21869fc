"""Kokoro as a Voice: one of its voices for each language that it speaks, for as long as it keeps up."""

from collections.abc import AsyncIterator
from functools import partial
from typing import TYPE_CHECKING

from saywell.app.ports.audio import AudioError, ClipPart
from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub
from saywell.audio.voices.clips import checked_text
from saywell.audio.voices.fallback import CannotSay
from saywell.audio.voices.kokoro import store
from saywell.audio.voices.loading import VoiceModels

if TYPE_CHECKING:
    from saywell.audio.voices.kokoro.model import KokoroModel

MOST_WAITING_SECONDS = 3.0  # between sentences, added up; more silence is worse than Piper's sound


class KokoroVoice:
    streams = True

    def __init__(self, name: str | None, progress: hub.OnProgress) -> None:
        self._name = name or store.DEFAULT_VOICE
        self._by_language = {each.language: each.default for each in reversed(store.ACCENTS.values())}
        self._by_language[store.accent_of(self._name).language] = self._name
        self._models = VoiceModels(self._name, lambda name: hub.in_worker(partial(_load, name), progress))
        self._waiting = 0.0

    async def start(self) -> None:
        await self._models.main()

    async def synthesize(self, text: str, language: str) -> AsyncIterator[ClipPart]:
        text, model = checked_text(text), await self._model(language)

        from saywell.audio.voices.streaming import streamed  # which the model has loaded, off the event loop

        first = True
        async for part in streamed(partial(model.say, text), "Kokoro"):
            if first:
                self._check_pace(part)
            first = False
            yield part

    async def close(self) -> None:
        await self._models.close()

    async def _model(self, language: str) -> "KokoroModel":
        if not (name := self._by_language.get(language)):
            raise CannotSay(f"Kokoro does not speak this language ({language}).")
        try:
            model = await self._models.soon(name)
        except SaywellError as error:
            if name == self._name:
                raise
            raise CannotSay(f"Kokoro's voice {name} is unavailable. {error}") from error
        if model is None:
            raise CannotSay("Kokoro is not ready yet.")
        return model

    def _check_pace(self, first: ClipPart) -> None:
        """A sentence that is made more slowly than it is said has to be waited for."""
        late = sum(first.time_to_make(part) - part for part in (first.seconds, *first.to_come))
        self._waiting = self._waiting + late if late > 0 else 0
        if self._waiting > MOST_WAITING_SECONDS:
            self._waiting = 0  # for its next try
            raise AudioError("This computer is too slow or too busy for Kokoro.")


def _load(name: str, progress: hub.OnProgress) -> "KokoroModel":
    voice = store.voice_file(name, progress)  # first, so that a wrong name costs no large download
    folder = store.locate(progress)

    from saywell.audio.voices.kokoro.model import KokoroModel

    return KokoroModel(folder, voice, store.accent_of(name))
