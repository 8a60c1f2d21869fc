"""The dialog's pages, but for the agents'."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from saywell.app.conversation.intents import Hotkey
from saywell.app.conversation.updates import FASTEST, SLOWEST
from saywell.app.ports.settings_store import Key, Value
from saywell.ui.settings.controls import Amount, Check, Choice, Field, Lines
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.hotkey_rows import HotkeyRow
from saywell.ui.settings.key_row import KeyRow
from saywell.ui.settings.languages import languages
from saywell.ui.settings.page import Page, heading
from saywell.ui.settings.rows import Labelled, Row, check_row, prose
from saywell.ui.settings.sound_rows import DeviceRow, MicrophoneRow, VoiceRow

VARIABLE_HINT = "The environment variable that holds the key, in place of the keyring."

_THEMES = (("system", "As the system"), ("light", "Light"), ("dark", "Dark"))
_VOICE_ENGINES = (
    ("piper", "Piper, on this computer"),
    ("edge", "Microsoft's online voices"),
    ("server", "An OpenAI-compatible speech server"),
    ("realtime", "An OpenAI Realtime server"),
)
_JUDGES = (("words", "By the words"), ("smart-turn", "By Smart Turn (needs Pipecat)"))
_HEARING_ENGINES = (("whisper", "Saywell's own"), ("pipecat", "Pipecat's (needs Pipecat)"))


class LoginRow(Labelled[Check]):
    """The system keeps this one, not the file."""

    def __init__(self, editor: Editor) -> None:
        label = "Start Saywell when I log in"
        super().__init__("startAtLogin", label, Check(label), "It starts in the tray.")
        self._editor = editor
        self.control.edited.connect(self._set)

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        self._editor.errands.in_order(
            self._editor.store.starts_at_login, self.control.setChecked, self.note.say
        )

    def _set(self, on: bool) -> None:
        change = partial(self._editor.store.start_at_login, on)
        self._editor.errands.in_order(change, lambda _: self.note.say(""), self.note.say)
        self._read()


class _GuideCheck(Check):
    """The file says whether the guide has been seen, and a person asks whether it is to be shown."""

    def show_value(self, value: Value, options: object) -> None:
        self.setChecked(not value)

    def _click(self) -> None:
        self.edited.emit(not self.isChecked())


def general_page(editor: Editor) -> Page:
    guide = "Show the guide at the next start"
    return Page(
        "General",
        Row(editor, ("window", "theme"), "Theme", Choice(_THEMES)),
        LoginRow(editor),
        check_row(
            editor,
            ("hearing", "listen_at_start"),
            "Start with Listen on",
            "The microphone is then open from the moment that Saywell starts.",
        ),
        check_row(
            editor,
            ("window", "close_to_tray"),
            "Keep running when the window is closed",
            "Where the desktop has a tray to keep it in.",
        ),
        check_row(
            editor,
            ("window", "overlay"),
            "Show the overlay",
            "While the window is hidden, it shows the state and your words.",
        ),
        Row(editor, ("window", "guided"), guide, _GuideCheck(guide)),
    )


def hearing_page(editor: Editor, microphone: MicrophoneRow) -> Page:
    def row(key: str, label: str, control: QWidget, hint: str = "") -> Row[QWidget]:
        return Row(editor, ("hearing", key), label, control, hint)

    def on_server(values: Mapping[Key, Value]) -> bool:
        return bool(values["hearing", "url"])

    models = "A Whisper size (base by default), hub name or folder. With a server, its model."
    return Page(
        "Hearing",
        microphone,
        row("language", "Language", Choice(languages())),
        row(
            "vocabulary",
            "Vocabulary",
            Lines("None"),
            "Names and terms that get misheard, one on each line.",
        ),
        row(
            "wake_word",
            "Wake word",
            Field("None"),
            "Hands-free listening then takes only what begins with it.",
        ),
        check_row(
            editor, ("hearing", "review"), "Review my words before sending", "They go to the text box."
        ),
        check_row(
            editor,
            ("hearing", "live_words"),
            "Show my words while I talk",
            "It costs a second copy of the model in memory.",
        ),
        heading("Transcribing"),
        row("model", "Model", Choice(placeholder="The default"), models),
        row("url", "Server", Field("None: audio stays on this computer"), "An OpenAI-compatible address."),
        KeyRow(editor, ("hearing",)).only_if(on_server),
        row("api_key_env", "Key variable", Field("None"), VARIABLE_HINT).only_if(on_server),
        row("engine", "Engine", Choice(_HEARING_ENGINES)).only_if(lambda values: not on_server(values)),
        row("judge", "End of a turn", Choice(_JUDGES), "How hands-free listening tells that you are done."),
        row("cleanup", "Tidied by", Choice(), "A model that gets each transcript before it is sent."),
    )


def voice_page(editor: Editor, voice: VoiceRow) -> Page:
    def row(key: str, label: str, control: QWidget, hint: str = "") -> Row[QWidget]:
        return Row(editor, ("voice", key), label, control, hint)

    def on_server(values: Mapping[Key, Value]) -> bool:
        return values["voice", "engine"] in ("server", "realtime")

    return Page(
        "Voice",
        DeviceRow(editor, ("voice", "speaker"), "Speaker", editor.store.speakers),
        row("engine", "Engine", Choice(_VOICE_ENGINES)),
        row("url", "Server", Field("https://example.com/v1")).only_if(on_server),
        KeyRow(editor, ("voice",)).only_if(on_server),
        row("api_key_env", "Key variable", Field("None"), VARIABLE_HINT).only_if(on_server),
        row("model", "Model", Field("The default")).only_if(on_server),
        voice,
        row("speed", "Speed", Amount(SLOWEST, FASTEST, "{:g}×".format)),
        row("volume", "Volume", Amount(0, 1, "{:.0%}".format)),
        check_row(editor, ("voice", "speak"), "Speak the answers"),
        check_row(editor, ("voice", "cues"), "Play cues", "Short sounds for “listening” and “sent”."),
        check_row(
            editor,
            ("voice", "stream_ambient"),
            "Speak background text as it is written",
            "Sentence by sentence, in place of its speech.",
        ),
    )


def hotkey_rows(editor: Editor) -> dict[Hotkey, HotkeyRow]:
    hints = {
        Hotkey.TALK: "A double tap keeps it down until the next tap.",
        Hotkey.LISTEN: "Turns hands-free listening on or off.",
    }
    return {hotkey: HotkeyRow(editor, hotkey, hints.get(hotkey, "")) for hotkey in Hotkey}


def hotkeys_page(rows: Mapping[Hotkey, HotkeyRow]) -> Page:
    how = prose("These work from any window. To change one, choose it and press the new keys.", "muted")
    return Page("Hotkeys", how, *rows.values())


def tools_page(editor: Editor) -> Page:
    return Page(
        "Tools",
        prose(
            "A model gets the MCP tools in mcp.json, beside the settings file. Other agents have their own.",
            "muted",
        ),
        Row(
            editor,
            ("tools", "allow"),
            "Always allowed",
            Lines("None: every tool asks first", lines=6),
            "These run without asking, one on each line, as SERVER__TOOL. Delete a line to be asked again.",
        ),
        Row(
            editor,
            ("tools", "files"),
            "More tool files",
            Lines("None"),
            "Other mcpServers JSON files, one on each line. Saywell starts the programs that they name.",
        ),
    )
