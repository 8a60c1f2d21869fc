"""The voice engine `server`: an OpenAI-compatible speech server."""

from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo
from saywell.app.system.keys import key_hint, key_of
from saywell.audio.voices.online import ServerVoiceSettings

if TYPE_CHECKING:
    from saywell.app.ports.audio import Voice


class SpeechServerSettings(ServerVoiceSettings):
    info = EngineInfo("server", "An OpenAI-compatible speech server")
    voices = (("alloy", "Alloy"), ("echo", "Echo"), ("nova", "Nova"), ("onyx", "Onyx"))

    def online_voice(self, name: str | None) -> "Voice":
        from saywell.audio.voices.server.voice import RemoteVoice

        model = self.model or "tts-1"
        return RemoteVoice(self.url or "", model, name or "alloy", key_of(self), key_hint(self, "Voice"))
