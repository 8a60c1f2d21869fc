"""A server's key, which goes to the keyring and is never shown again."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit

from saywell.app.ports.settings_store import Change, Key, KeySource, Option, Value
from saywell.ui.settings.controls import Field, Push
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.rows import Row

_HINT = "Kept in the system's keyring, and sent to this server alone."
_PLACEHOLDERS = {"keyring": "Stored in the keyring", "none": "Paste it, if the server needs one"}


class _Secret(Field):
    def __init__(self) -> None:
        super().__init__(_PLACEHOLDERS["none"])
        self.setEchoMode(QLineEdit.EchoMode.Password)

    def show_value(self, value: Value, options: Sequence[Option]) -> None:
        super().show_value("", ())


class KeyRow(Row[_Secret]):
    def __init__(self, editor: Editor, section: Key) -> None:
        self._forget = Push("forgetKey", "Forget", None)
        super().__init__(editor, (*section, "keyring"), "API key", _Secret(), _HINT, self._forget)
        self._asked: tuple[object, ...] = ()
        self._forget.setAccessibleName("Forget the key")
        self._forget.clicked.connect(self._forget_key)
        self._forget.hide()

    def propose(self, change: Change) -> None:
        self.control.setText("")  # which also empties what Undo could bring back
        if isinstance(change, str):
            self.note.say("Storing it in the keyring…", "muted")
            save = partial(self.editor.store.save_key, self.key[:-1], key=change)
            self.editor.change_keyring(save, [(self.key, True)], self._changed)

    def draw(self) -> None:
        super().draw()
        section, values = self.key[:-1], self.editor.snapshot.values
        # Asked only when the answer may differ, since a locked keyring would prompt each time.
        asked = (section, *(values.get((*section, key)) for key in ("url", "api_key_env", "keyring")))
        if asked != self._asked and not self.isHidden():
            self._asked = asked
            source = partial(self.editor.store.key_source, section)
            self.editor.ask(source, partial(self._show_source, asked), self.note.say)
        self._forget.setVisible(bool(values.get(self.key)))

    def _forget_key(self) -> None:
        self.control.setFocus()
        forget = partial(self.editor.store.forget_key, self.key[:-1])
        self.editor.change_keyring(forget, [(self.key, None)], self._changed)

    def _changed(self, fault: str) -> None:
        self._asked = ()
        self.note.say(fault)

    def _show_source(self, asked: tuple[object, ...], source: KeySource) -> None:
        if asked == self._asked:
            variable = self.editor.snapshot.values.get((*self.key[:-1], "api_key_env"))
            self.control.setPlaceholderText(_PLACEHOLDERS.get(source, f"Taken from {variable}"))
            self.show_hint(f"While {variable} is set, it comes first." if source == "environment" else _HINT)
