"""The keys that work from any window."""

from saywell.app.conversation.intents import Hotkey
from saywell.ui.hotkeys.messages import PURPOSES
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.recorder import Recorder
from saywell.ui.settings.rows import Note, Row

_KEYS = {
    Hotkey.TALK: ("hearing", "hotkey"),
    Hotkey.LISTEN: ("hearing", "listen_hotkey"),
    Hotkey.STOP: ("voice", "stop_hotkey"),
    Hotkey.READ_FULL: ("voice", "read_hotkey"),
}
_WHILE_RECORDING = "Escape keeps the old keys, and Backspace turns this hotkey off."


class HotkeyRow(Row[Recorder]):
    def __init__(self, editor: Editor, hotkey: Hotkey, hint: str = "") -> None:
        super().__init__(editor, _KEYS[hotkey], PURPOSES[hotkey], Recorder(), hint)
        self.trouble = Note(f"{hotkey}Trouble")  # why the keys in force do not work
        self.body.insertWidget(1, self.trouble)
        self.control.refused.connect(self.note.say)
        self.control.recording.connect(lambda on: self.show_hint(_WHILE_RECORDING if on else hint))

    def show_trouble(self, message: str) -> None:
        self.trouble.say(message.replace("another in the settings", "another"), "warning")
