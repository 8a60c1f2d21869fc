"""The voice engine `server`: an OpenAI-compatible speech server."""

from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo
from saywell.app.system.keys import key_hint, key_of
from saywell.app.system.network.urls import is_openai
from saywell.audio.voices.backed import ServerVoiceSettings
from saywell.audio.voices.realtime.description import RealtimeSettings

if TYPE_CHECKING:
    from saywell.app.ports.audio import Voice

_IN_REALTIME = {"nova": "marin", "onyx": "cedar", "fable": "ballad"}  # which lacks these three


class SpeechServerSettings(ServerVoiceSettings):
    info = EngineInfo("server", "An OpenAI-compatible speech server")
    voices = (("alloy", "Alloy"), ("echo", "Echo"), ("nova", "Nova"), ("onyx", "Onyx"))

    def online_voice(self, name: str | None) -> "Voice":
        from saywell.audio.voices.server.voice import RemoteVoice

        if is_openai(url := self.url or "") and not self.model:  # it ends all speech models on 2027-01-06
            base = url.strip().rstrip("/").removesuffix("/audio/speech")
            realtime = RealtimeSettings(url=base, api_key_env=self.api_key_env, keyring=self.keyring)
            return realtime.online_voice(_IN_REALTIME.get(name or "", name))
        model = self.model or "tts-1"  # compatible servers still answer to that name
        return RemoteVoice(url, model, name or "alloy", key_of(self), key_hint(self, "Voice"))
