"""The settings that the desktop itself follows. The first paint waits for this, so it stays light."""

from saywell.app.conversation.updates import DesktopSettings
from saywell.app.main.agents import AgentConfig
from saywell.app.main.settings import Settings


def desktop_settings(settings: Settings, agent: AgentConfig) -> DesktopSettings:
    voice = agent.settings.voice or settings.voice.name or ""
    voices = dict(settings.voice.declared()["name"].options_in(settings.voice))
    voices.setdefault(voice, voice)
    return DesktopSettings(
        hotkeys=tuple(settings.hotkeys.items()),
        theme=settings.window.theme,
        overlay=settings.window.overlay,
        close_to_tray=settings.window.close_to_tray,
        speed=settings.voice.speed,
        volume=settings.voice.volume,
        voice=voice,
        voices=tuple(voices.items()),
    )
