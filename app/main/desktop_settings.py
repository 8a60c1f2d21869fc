"""The settings that the desktop itself follows. The first paint waits for this, so it stays light."""

import tomllib

from saywell.app.conversation.intents import Hotkey
from saywell.app.conversation.updates import DesktopSettings
from saywell.app.main.agents import AgentConfig
from saywell.app.settings.schema import Settings
from saywell.resources import read_text


def desktop_settings(settings: Settings, agent: AgentConfig) -> DesktopSettings:
    hotkeys = {
        Hotkey.TALK: settings.hearing.hotkey,
        Hotkey.LISTEN: settings.hearing.listen_hotkey,
        Hotkey.STOP: settings.voice.stop_hotkey,
        Hotkey.READ_FULL: settings.voice.read_hotkey,
    }
    voice = agent.settings.voice or settings.voice.name or ""
    voices = {"": "Default voice"} | tomllib.loads(read_text("voice_choices.toml"))[settings.voice.engine]
    voices.setdefault(voice, voice)
    return DesktopSettings(
        hotkeys=tuple((hotkey, chord) for hotkey, chord in hotkeys.items() if chord),
        theme=settings.window.theme,
        overlay=settings.window.overlay,
        close_to_tray=settings.window.close_to_tray,
        speed=settings.voice.speed,
        volume=settings.voice.volume,
        voice=voice,
        voices=tuple(voices.items()),
    )
