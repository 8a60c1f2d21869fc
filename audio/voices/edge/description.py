"""The voice engine `edge`: Microsoft's online voices."""

import asyncio
from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo
from saywell.audio.voices.backed import OnlineVoiceSettings

if TYPE_CHECKING:
    from saywell.app.ports.audio import Voice


class EdgeSettings(OnlineVoiceSettings):
    info = EngineInfo("edge", "Microsoft's online voices")
    voices = (
        ("en-US-AriaNeural", "Aria, American"),
        ("en-US-GuyNeural", "Guy, American"),
        ("en-GB-SoniaNeural", "Sonia, British"),
        ("en-GB-RyanNeural", "Ryan, British"),
    )

    def destination(self) -> str:
        return "Microsoft's online speech service"

    def check(self, name: str) -> None:
        asyncio.run(self.online_voice(name).start())  # which contacts no one

    def online_voice(self, name: str | None) -> "Voice":
        from saywell.audio.voices.edge.voice import EdgeVoice

        return EdgeVoice(name)
