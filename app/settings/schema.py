"""The settings that belong to no one protocol or engine, in the order in which the dialog shows them."""

import sys
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, Field

from saywell.app.conversation.intents import Hotkey
from saywell.app.conversation.updates import FASTEST, SLOWEST
from saywell.app.settings.chord import parse_chord
from saywell.app.settings.section import AnyCase, Name, NonEmpty, Section
from saywell.app.settings.setting import AgentRole, Group, setting

# On macOS, Control+Option+Space is the system's own, for changing the input source.
_TALK_HOTKEY = "ctrl+shift+space" if sys.platform == "darwin" else "ctrl+alt+space"


def _language_code(value: str) -> str:
    return value.replace("_", "-").partition("-")[0]


def _spoken_language(value: str) -> str:
    if not 2 <= len(code := _language_code(value)) <= 3:
        raise ValueError(f'"{value}" is not the code of a language; write them as in ["en", "de"]')
    return code


def _valid_chord(value: str) -> str:
    if value:  # empty turns the hotkey off
        parse_chord(value)
    return value


ChordText = Annotated[str, AfterValidator(_valid_chord)]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


def _hotkey(default: str, hotkey: Hotkey, label: str, help: str = "") -> str:
    return setting(default, label, help, group="hotkeys", control="hotkey", hotkey=hotkey, reloads=False)


def _on_server(section: "HearingSettings | VoiceSettings") -> bool:
    return section.on_server


def keyring_setting(group: Group) -> bool:
    help = "Kept in the system's keyring, and sent to this server alone."
    return setting(False, "API key", help, group=group, control="api key", when=_on_server)


def key_variable_setting(group: Group) -> str | None:
    help = "The environment variable that holds the key, in place of the keyring."
    return setting(None, "Key variable", help, "None", group=group, when=_on_server)


class WindowSettings(Section):
    group = "general"

    theme: Annotated[Literal["system", "light", "dark"], AnyCase] = setting(
        "system", "Theme", options=(("system", "As the system"), ("light", "Light"), ("dark", "Dark"))
    )
    close_to_tray: bool = setting(
        True, "Keep running when the window is closed", "Where the desktop has a tray to keep it in."
    )
    overlay: bool = setting(
        True, "Show the overlay", "Above other windows, it shows the state, your words and any request."
    )
    editor: NonEmpty | None = setting(
        None,
        "Editor",
        "Opens a project's file on a click. Its name, or a command with {file} and {line}.",
        "Whichever is installed",
    )
    # Whether the guide has been seen. While it is not set, only a first run gets the guide.
    guided: bool | None = setting(None, "Show the guide at the next start", control="inverted check")


class HearingSettings(Section):
    """Each transcriber's description extends this."""

    group = "hearing"

    microphone: NonEmpty | None = setting(None, "Microphone", control="microphone", reloads=False)
    language: Annotated[Name, AfterValidator(_language_code)] = setting(
        "auto", "Language", control="language"
    )
    languages: tuple[Annotated[Name, AfterValidator(_spoken_language)], ...] = setting(
        (),
        "Languages that you speak",
        "Saywell listens only for these. If you name none, it listens for all.",
        control="languages",
        when=lambda section: section.language == "auto",
    )
    vocabulary: tuple[NonEmpty, ...] = setting(
        (), "Vocabulary", "Names and terms that get misheard, one on each line.", "None"
    )
    wake_word: str = setting(
        "", "Wake word", "Hands-free listening then takes only what begins with it.", "None", reloads=False
    )
    review: bool = setting(False, "Review my words before sending", "They go to the text box.", reloads=False)
    live_words: bool = setting(True, "Show my words while I talk", "It keeps the processor busy meanwhile.")
    ignored_programs: tuple[NonEmpty, ...] = setting(
        (),
        "Programs that are no call",
        "Saywell goes on listening and speaking while these use the microphone. One on each line.",
        "None",
        reloads=False,
    )
    listen_at_start: bool = setting(
        False,
        "Start with Listen on",
        "The microphone is then open from the moment that Saywell starts.",
        group="general",
        reloads=False,
    )
    hotkey: ChordText = _hotkey(
        _TALK_HOTKEY, Hotkey.TALK, "Hold to talk", "A double tap keeps it down until the next tap."
    )
    listen_hotkey: ChordText = _hotkey(
        "ctrl+alt+shift+l", Hotkey.LISTEN, "Listen", "Turns hands-free listening on or off."
    )
    model: NonEmpty | None = setting(
        None,
        "Model",
        "Parakeet, or a Whisper size, hub name or folder. With a server, its model.",
        "The default",
        group="transcribing",
        options=lambda engine: [(name, name) for name in engine.models],
    )
    url: NonEmpty | None = setting(
        None,
        "Server",
        "An OpenAI-compatible address.",
        "None: audio stays on this computer",
        group="transcribing",
    )
    keyring: bool = keyring_setting("transcribing")
    api_key_env: Variable | None = key_variable_setting("transcribing")
    engine: Name = setting(
        "auto",
        "Engine",
        group="transcribing",
        control="choice",
        when=lambda section: not section.on_server,
    )
    judge: Name = setting(
        "words",
        "End of a turn",
        "How hands-free listening tells that you are done.",
        group="transcribing",
        control="choice",
    )
    ask_early: bool = setting(
        True,
        "Ask a model as soon as I pause",
        "Hands-free answers come sooner. If you go on talking, that request is wasted.",
        group="transcribing",
        reloads=False,
    )
    cleanup: Name | None = setting(
        None,
        "Tidied by",
        "A model that gets each transcript before it is sent.",
        group="transcribing",
        options=(("", "No one"),),
        role=AgentRole("Each transcript, for “{}” to tidy,", "tidy transcripts"),
        reloads=False,
    )

    @property
    def on_server(self) -> bool:
        return self.url is not None


class VoiceSettings(Section):
    """Each voice engine's description extends this."""

    group = "voice"
    on_server: ClassVar[bool] = False

    speaker: NonEmpty | None = setting(None, "Speaker", control="speaker", reloads=False)
    engine: Name = setting("piper", "Engine", control="choice")
    url: NonEmpty | None = setting(
        None,
        "Server",
        placeholder="https://example.com/v1",
        when=_on_server,
        strict=True,
        required="Give the server's address.",
    )
    keyring: bool = keyring_setting("voice")
    api_key_env: Variable | None = key_variable_setting("voice")
    model: NonEmpty | None = setting(None, "Model", placeholder="The default", when=_on_server)
    name: NonEmpty | None = setting(
        None,
        "Voice",
        placeholder="The engine's own",
        control="voice",
        options=lambda engine: [("", "Default voice"), *engine.voices],
        reloads=False,  # each name has a voice of its own
    )
    speed: float = setting(1.0, "Speed", limits=(SLOWEST, FASTEST), reading="{:g}×", reloads=False)
    volume: float = setting(1.0, "Volume", limits=(0, 1), reading="{:.0%}", reloads=False)
    speak: bool = setting(True, "Speak the answers", reloads=False)
    cues: bool = setting(True, "Play cues", "Short sounds for “listening” and “sent”.", reloads=False)
    stream_ambient: bool = setting(
        False,
        "Speak background text as it is written",
        "Sentence by sentence, in place of its speech.",
        reloads=False,
    )
    stop_hotkey: ChordText = _hotkey("ctrl+alt+shift+x", Hotkey.STOP, "Stop")
    read_hotkey: ChordText = _hotkey("ctrl+alt+shift+f", Hotkey.READ_FULL, "Read full response")


class ToolSettings(Section):
    group = "tools"

    allow: tuple[str, ...] = setting(
        (),
        "Always allowed",
        "These run without asking, one on each line, as SERVER__TOOL. Delete a line to be asked again.",
        "None: every tool asks first",
    )
    files: tuple[Path, ...] = setting(
        (),
        "More tool files",
        "Other mcpServers JSON files, one on each line. Saywell starts the programs that they name.",
        "None",
    )


class GeneralSettings(Section):
    """The top of the file. app/main/settings.py adds the sections that name a protocol or an engine."""

    group = "every agent"

    agent: Name | None = setting(
        None, "Who answers", group="who answers", role=AgentRole("What you say and type to “{}”")
    )
    narrator: Name = setting(
        "auto",
        "Narrator",
        "Shortens a long response that has no speech.",
        options=(("auto", "The agent's own model, if it is one"), ("none", "No one")),
        role=AgentRole("Every agent's long responses, for “{}” to narrate,", "narrate"),
    )
    window: WindowSettings = Field(default_factory=WindowSettings)
    tools: ToolSettings = Field(default_factory=ToolSettings)
