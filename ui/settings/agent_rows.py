"""The rows that ask an agent something: for its models, and whether it works."""

from functools import partial

from saywell.app.ports.settings_store import Key, Value
from saywell.ui.settings.controls import Choice, Push
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.rows import Labelled, Row

# What a list of models depends on, and what a test does not.
_OF_THE_SERVER = ("protocol", "url")
_OF_NO_ACCOUNT = ("aliases", "voice", "colleague", "instructions")


class ListedRow(Row[Choice]):
    """A name that can be typed, or picked from the server's own list. The server is asked only on request."""

    def __init__(self, editor: Editor, key: Key, label: str, placeholder: str) -> None:
        self._list = Push(f"list-{key[-1]}", "List", None)
        super().__init__(editor, key, label, Choice(placeholder=placeholder), "", self._list)
        self._server: tuple[object, ...] = ()
        self._list.setAccessibleName(f"List the server's {key[-1]}s")
        self._list.clicked.connect(lambda: editor.after_edits(self._ask))

    def draw(self) -> None:
        section, values = self.key[:-1], self.editor.snapshot.values
        server = (section, *(values.get((*section, key)) for key in _OF_THE_SERVER))
        if server != self._server:
            self._server = server
            self.control.offer(())
            self.note.say("")
        self._list.setVisible((*section, "url") in values)
        super().draw()

    def _ask(self) -> None:
        self.note.say("Asking the server…", "muted")
        self.editor.ask(
            partial(self.editor.store.list_models, self.key[1]),
            partial(self._listed, self._server),
            partial(self._failed, self._server),
        )

    def _listed(self, server: tuple[object, ...], names: tuple[str, ...]) -> None:
        if server == self._server:
            self.note.say("" if names else "The server lists none.", "warning")
            self.control.offer([(name, name) for name in names])
            if names and self._list.hasFocus():
                self.control.setFocus()
                self.control.showPopup()

    def _failed(self, server: tuple[object, ...], why: str) -> None:
        if server == self._server:
            self.note.say(why)


class Trial(Labelled[Push]):
    """The Test button. Its verdict goes when the agent is changed, since it no longer holds."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("testAgent", "Does it work?", Push("", "Test", self._press))
        self._editor, self._agent = editor, ""
        self._tested: object = None
        self._running = False
        self.control.setAccessibleName("Test the agent")
        editor.changed.connect(self._expire)

    def aim_at(self, agent: str) -> None:
        self._agent = agent
        self._expire()

    def _described(self) -> tuple[str, dict[Key, Value]]:
        values = self._editor.snapshot.values.items()
        own = {
            key: value for key, value in values if key[:2] in (("agents", self._agent), ("builtin", "model"))
        }
        return self._agent, {key: value for key, value in own.items() if key[-1] not in _OF_NO_ACCOUNT}

    def _expire(self) -> None:
        if self._tested != self._described():
            self._tested, self._running = None, False
            self.note.say("")

    def _press(self) -> None:
        self._editor.after_edits(self._run)

    def _run(self) -> None:
        if not self._running:
            self._tested, self._running = self._described(), True
            self.note.say("Testing…", "muted")
            self._editor.ask(
                partial(self._editor.store.test_agent, self._agent),
                partial(self._ended, self._tested, "accent"),
                partial(self._ended, self._tested, "danger"),
            )

    def _ended(self, tested: object, tone: str, verdict: str) -> None:
        if tested is self._tested:
            self._running = False
            self.note.say(verdict, tone)
