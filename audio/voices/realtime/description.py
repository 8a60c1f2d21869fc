"""The voice engine `realtime`: an OpenAI Realtime server, asked to read each sentence out."""

from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo
from saywell.app.system.keys import key_hint, key_of
from saywell.audio.voices.backed import ServerVoiceSettings

if TYPE_CHECKING:
    from saywell.app.ports.audio import Voice


class RealtimeSettings(ServerVoiceSettings):
    info = EngineInfo("realtime", "An OpenAI Realtime server")
    voices = (("alloy", "Alloy"), ("cedar", "Cedar"), ("marin", "Marin"))

    def online_voice(self, name: str | None) -> "Voice":
        from saywell.audio.voices.realtime.voice import RealtimeVoice

        model = self.model or "gpt-realtime-2.1-mini"
        return RealtimeVoice(self.url or "", model, name or "alloy", key_of(self), key_hint(self, "Voice"))
