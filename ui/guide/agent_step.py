"""The guide's page for who answers. Its changes are held until the guide is finished."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QRadioButton

from saywell.app.ports.settings_store import ANY_AGENT, Changes, NewAgent, Snapshot
from saywell.ui.guide.steps import GuideStep
from saywell.ui.settings.controls import Dropdown
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.form import make_row
from saywell.ui.settings.rows import CHECK_INDENT, Labelled, Note, prose
from saywell.ui.settings.server_rows import TestRow
from saywell.ui.widgets.boxes import column, frame

_BUILTIN = "builtin"


class AgentStep(GuideStep):
    def __init__(self, editor: Editor) -> None:
        self._editor, self._agent = editor, ""
        self._servers: dict[str, NewAgent] = {}
        self._choices = column(gap=10)
        self._provider = Labelled("provider", "Server", Dropdown())
        keys = [(*ANY_AGENT, name) for name in ("folder", "url", "keyring", "model")]
        self._rows = [make_row(editor, key, editor.setting_at(key)) for key in keys]
        self._rows[1].control.setProperty("placeholderText", "Such as http://localhost:8000/v1")
        self._test, self.note = TestRow(editor), Note("agentNote")
        self._form = frame(column(self._provider, *self._rows, self._test, gap=12, margins=(0, 4, 0, 0)))
        super().__init__(
            "question",
            "Who answers?",
            "You can add more agents later, in Settings.",
            self._choices,
            self._form,
            self.note,
        )
        self._buttons = QButtonGroup(self)
        self._provider.control.setPlaceholderText("Choose one")
        self._provider.control.edited.connect(self._choose_server)
        self._form.hide()
        editor.changed.connect(self._draw)

    @property
    def lacks(self) -> str:
        """What keeps the guide from going on."""
        refused = next((row.note.message for row in self._rows[:2] if row.note.message), "")
        if not self._agent:
            return "Choose a server." if self._provider.isVisibleTo(self) else "Choose who answers."
        return self._editor.fault or refused or self._editor.snapshot.review.missing

    def _draw(self) -> None:
        if not self._buttons.buttons() and self._editor.snapshot.values:
            self._offer(self._editor.snapshot)
        self.note.say(" ".join(self._editor.snapshot.review.cautions), "warning")

    def _offer(self, snapshot: Snapshot) -> None:
        for name in snapshot.agents:
            button = self._option(name, name, "From your settings.", partial(self._choose, name, ()))
            if name == snapshot.values["agent",]:
                button.click()
        for new in snapshot.new_agents:
            if new.kind == "server":
                self._servers[new.label] = new
            elif new.kind == "program" and new.change[1] not in snapshot.agents:
                hint = "Found on this computer. It keeps its own tools, memory and permissions."
                self._option(new.name, new.label, hint, partial(self._choose, new.name, [new.change]))
        self._provider.control.offer([(label, label) for label in self._servers])
        self._option(
            "server",
            "A model on a server",
            "Ollama or LM Studio on this computer, or a hosted one with your key.",
            partial(self._choose_server, None),
        )
        self._option(
            _BUILTIN,
            "The built-in model",
            "It runs on this computer and needs no set-up. It shows how Saywell works, "
            "but is too small to be a capable assistant.",
            partial(self._choose, _BUILTIN, ()),
        )

    def _option(self, name: str, label: str, hint: str, choose: Callable[[], None]) -> QRadioButton:
        button = QRadioButton(label.replace("&", "&&"))
        button.setObjectName(f"choose-{name}")
        button.setAccessibleName(label)
        button.setAccessibleDescription(hint)
        button.toggled.connect(lambda on: choose() if on else None)
        self._buttons.addButton(button)
        self._choices.addLayout(column(button, column(prose(hint), margins=(CHECK_INDENT, 0, 0, 0)), gap=1))
        return button

    def _choose_server(self, label: str | None) -> None:
        new = self._servers.get(label or "")
        self._provider.control.show_value(label, ())
        self._choose(new.name if new else "", [new.change] if new else (), server=True)

    def _choose(self, agent: str, changes: Changes, server: bool = False) -> None:
        self._agent = agent
        self._editor.discard()
        if agent:
            self._editor.propose([*changes, (("agent",), agent)], self.note.say)
        for row in self._rows:
            row.move_to(("agents", agent) if changes else ANY_AGENT)
        self._test.aim_at(agent)
        self._test.setVisible(bool(agent))
        self._provider.setVisible(server)
        self._form.show()
