"""From the settings to the transcriber and the voices. Each adapter is imported only when it is used."""

import threading
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from saywell.app.ports.audio import Transcriber, TurnJudge, Voice
from saywell.app.ports.sound import HearingModels
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.settings import schema
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.keys import key_hint, key_of
from saywell.app.system.models.hub import DownloadProgress
from saywell.app.words.vocabulary import Vocabulary
from saywell.audio.hearing.judges.words import WordsJudge
from saywell.audio.transcribers.whisper.store import locate
from saywell.audio.voices.piper.voice import PiperVoice

if TYPE_CHECKING:
    from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber


def hearing(
    settings: schema.HearingSettings, outlet: ViewUpdates, *, live_words: bool
) -> tuple[HearingModels, str]:
    """What hearing needs, and where it sends the audio when that leaves the machine."""
    language = None if settings.language == "auto" else settings.language
    vocabulary = Vocabulary(settings.vocabulary)
    judge = _smart_turn if settings.judge == "smart-turn" else WordsJudge
    if settings.url is None:
        whisper = _Whisper(settings.model or "base", language, vocabulary.prompt, outlet)
        load = whisper.by_pipecat if settings.engine == "pipecat" else whisper.load
        live = whisper.rough if live_words and settings.live_words else None
        return HearingModels(load, judge, vocabulary, live, whisper.unwanted.set), ""
    from saywell.audio.transcribers.server.transcriber import RemoteTranscriber

    key, hint = _key(settings, "Hearing")
    try:
        remote = RemoteTranscriber(settings.url, settings.model or "whisper-1", key, language, key_hint=hint)
    except SaywellError as error:
        raise BadInput(str(error)) from error
    return HearingModels(lambda: remote, judge, vocabulary), remote.destination


@dataclass(frozen=True, slots=True)
class _Whisper:
    model: str
    language: str | None
    prompt: str
    outlet: ViewUpdates
    unwanted: threading.Event = field(default_factory=threading.Event)

    def load(self) -> Transcriber:
        from saywell.audio.transcribers.whisper.cuda import on_cuda

        return on_cuda(self._folder(), self.language, self.prompt) or self._on_cpu()

    def by_pipecat(self) -> Transcriber:
        from saywell.audio.transcribers.pipecat.transcriber import PipecatTranscriber

        return PipecatTranscriber(self._folder(), self.language, self.prompt)

    def rough(self, real: Transcriber) -> Transcriber:
        """For live words, which must never keep the real ones waiting."""
        from saywell.audio.transcribers.whisper.cuda import StockTranscriber
        from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber

        if isinstance(real, StockTranscriber):
            return real
        return (real if isinstance(real, WhisperTranscriber) else self._on_cpu()).rough()

    def _on_cpu(self) -> "WhisperTranscriber":
        from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber

        return WhisperTranscriber(self._folder(), self.language, self.prompt, self._progress)

    def _folder(self) -> Path:
        return locate(self.model, self._progress)

    def _progress(self, download: DownloadProgress) -> None:
        self.outlet.progress(replace(download, finished=download.finished or self.unwanted.is_set()))
        if self.unwanted.is_set():
            raise SaywellError("Another model was chosen.")  # which ends the download


def _smart_turn() -> TurnJudge:
    from saywell.audio.hearing.judges.smart_turn import SmartTurnJudge

    return SmartTurnJudge()


def voice(settings: schema.VoiceSettings, name: str | None, outlet: ViewUpdates) -> tuple[Voice, str]:
    """The voice, and where it sends the text when that leaves the machine."""
    piper = partial(PiperVoice, progress=outlet.progress, report=partial(outlet.report, "language"))
    if settings.engine == "piper":
        return piper(name), ""
    from saywell.audio.voices.fallback import FallbackVoice

    online, destination = _online_voice(settings, name)
    return FallbackVoice(online, piper(None), partial(outlet.report, "online voice")), destination


def _online_voice(settings: schema.VoiceSettings, name: str | None) -> tuple[Voice, str]:
    if settings.url is None:
        from saywell.audio.voices.edge.voice import DESTINATION, EdgeVoice

        return EdgeVoice(name), DESTINATION
    from saywell.audio.voices.realtime.voice import RealtimeVoice
    from saywell.audio.voices.server.voice import RemoteVoice

    key, hint = _key(settings, "Voice")
    adapter, model = (
        (RealtimeVoice, "gpt-realtime-2.1-mini") if settings.engine == "realtime" else (RemoteVoice, "tts-1")
    )
    remote: RealtimeVoice | RemoteVoice = adapter(
        settings.url, settings.model or model, name or "alloy", key, key_hint=hint
    )
    return remote, remote.destination


def _key(settings: schema.HearingSettings | schema.VoiceSettings, page: str) -> tuple[str | None, str]:
    return key_of(settings), key_hint(settings, page)
