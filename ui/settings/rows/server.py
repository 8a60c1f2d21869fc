"""The rows that have to do with a server or an agent itself: its key, its list of models, and its test."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit

from saywell.app.ports.settings_store import Change, KeySource
from saywell.app.settings.setting import Key, Setting
from saywell.ui.settings.background_calls import LatestCall
from saywell.ui.settings.controls import Dropdown, FormButton, TextField
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.rows.row import Labelled, Row

_KEY_PLACEHOLDERS = {"keyring": "Stored in the keyring", "none": "Paste it, if the server needs one"}
_TESTING = "Testing…"


class KeyRow(Row[TextField]):
    """The key goes to the keyring, and is never shown again."""

    def __init__(self, editor: Editor, key: Key, setting: Setting) -> None:
        self._forget = FormButton("forgetKey", "Forget", self._forget_key, accessible="Forget the key")
        super().__init__(editor, key, setting, TextField(_KEY_PLACEHOLDERS["none"]), self._forget)
        self._source = LatestCall(editor.calls)
        self.control.setEchoMode(QLineEdit.EchoMode.Password)

    def propose(self, change: Change) -> None:
        self.control.setText("")  # which also empties what Undo could bring back
        if isinstance(change, str):
            self.note.say("Storing it in the keyring…", "muted")
            self._set_key(change)

    def draw(self) -> None:
        super().draw()
        # Asked only when the answer may differ, since a locked keyring would prompt each time.
        if not self.isHidden() and self._source.set_subject(
            self.key, *map(self.sibling, ("url", "api_key_env", "keyring"))
        ):
            self._source.ask(
                partial(self.editor.store.key_source, self.key[:-1]), self._show_source, self.note.say
            )

    def show_value(self) -> None:
        self._forget.setVisible(bool(self.sibling("keyring")))

    def _forget_key(self) -> None:
        self.control.setFocus()  # since this button is about to go
        self._set_key(None)

    def _set_key(self, key: str | None) -> None:
        def ended(fault: str) -> None:
            self._source.set_subject()
            self.note.say(fault)

        self.editor.edit(partial(self.editor.store.set_key, self.key[:-1], key), ended)

    def _show_source(self, source: KeySource) -> None:
        variable = self.sibling("api_key_env")
        self.control.setPlaceholderText(_KEY_PLACEHOLDERS.get(source, f"Taken from {variable}"))
        self.show_hint(
            f"While {variable} is set, it comes first." if source == "environment" else self.setting.help
        )


class ListedRow(Row[Dropdown]):
    """A name that can be typed, or picked from the server's own list. The server is asked only on request."""

    def __init__(self, editor: Editor, key: Key, setting: Setting) -> None:
        self._list = FormButton(
            f"list-{key[-1]}",
            "List",
            lambda: editor.refresh(self._ask),
            accessible=f"List the server's {key[-1]}s",
        )
        super().__init__(editor, key, setting, Dropdown(setting.placeholder), self._list)
        self._names = LatestCall(editor.calls)

    def draw(self) -> None:
        if self._names.set_subject(self.key, self.sibling("protocol"), self.sibling("url")):
            self.control.offer(())
            self.note.say("")
        super().draw()

    def _ask(self) -> None:
        self.note.say("Asking the server…", "muted")
        self._names.ask(partial(self.editor.store.list_names, self.key[1]), self._listed, self.note.say)

    def _listed(self, names: Sequence[str]) -> None:
        self.note.say("" if names else "The server lists none.", "warning")
        self.control.offer([(name, name) for name in names])
        if names and self._list.hasFocus():
            self.control.setFocus()
            self.control.showPopup()


class TestRow(Labelled[FormButton]):
    """The Test button. Its verdict goes when the agent is changed, since it no longer holds."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(
            "testAgent", "Does it work?", FormButton("", "Test", lambda: editor.refresh(self._run))
        )
        self._editor, self._agent, self._verdict = editor, "", LatestCall(editor.calls)
        self.control.setAccessibleName("Test the agent")
        editor.changed.connect(lambda: self.set_agent(self._agent))

    def set_agent(self, agent: str) -> None:
        self._agent, snapshot = agent, self._editor.snapshot
        own = (key for key in snapshot.values if key[:-1] in (("agents", agent), ("builtin",)))
        if self._verdict.set_subject(
            agent, {key: snapshot.values[key] for key in own if snapshot.settings[key].reloads}
        ):
            self.note.say("")

    def _run(self) -> None:
        if self.note.message != _TESTING:
            self.note.say(_TESTING, "muted")
            test = partial(self._editor.store.test_agent, self._agent)
            self._verdict.ask(test, lambda found: self.note.say(found, "accent"), self.note.say)
