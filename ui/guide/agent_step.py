"""The guide's page for who answers. Its changes are held until the guide is finished."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QRadioButton

from saywell.app.ports.settings_store import Changes, Snapshot, Template
from saywell.ui.guide.steps import Step
from saywell.ui.settings.agent_rows import ListedRow, Trial
from saywell.ui.settings.agents_page import FOLDER_HINT, creation
from saywell.ui.settings.controls import Choice, Field
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.key_row import KeyRow
from saywell.ui.settings.rows import CHECK_INDENT, Labelled, Note, Row, prose
from saywell.ui.widgets.boxes import column, frame

_NO_AGENT = ("agents", "")
_BUILTIN = "builtin"


class AgentStep(Step):
    def __init__(self, editor: Editor) -> None:
        self._editor, self._agent = editor, ""
        self._servers: dict[str, Template] = {}
        self._choices = column(gap=10)
        self._provider = Labelled("provider", "Server", Choice())
        self._rows = (
            Row(editor, (*_NO_AGENT, "folder"), "Folder", Field("Where Saywell was started"), FOLDER_HINT),
            Row(editor, (*_NO_AGENT, "url"), "Address", Field("Such as http://localhost:8000/v1")),
            KeyRow(editor, _NO_AGENT),
            ListedRow(editor, (*_NO_AGENT, "model"), "Model", "Type its name, or pick it"),
        )
        self._trial, self.note = Trial(editor), Note("agentNote")
        self._form = frame(column(self._provider, *self._rows, self._trial, gap=12, margins=(0, 4, 0, 0)))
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
        return self._editor.fault or refused or self._editor.review.missing

    def _draw(self) -> None:
        if not self._buttons.buttons() and self._editor.snapshot.values:
            self._offer(self._editor.snapshot)
        self.note.say(" ".join(self._editor.review.cautions), "warning")

    def _offer(self, snapshot: Snapshot) -> None:
        for name in snapshot.agents:
            button = self._option(name, name, "From your settings.", partial(self._choose, name, ()))
            if name == snapshot.values["agent",]:
                button.click()
        for template in snapshot.templates:
            if template.kind == "server":
                self._servers[template.label] = template
            elif template.kind == "program" and dict(template.fields)["preset"] not in snapshot.agents:
                # Written down: each folder has its own conversation, and the next start may be elsewhere.
                changes = [*creation(template), (("agents", template.name, "folder"), _folder())]
                hint = "Found on this computer. It keeps its own tools, memory and permissions."
                self._option(
                    template.name, template.label, hint, partial(self._choose, template.name, changes)
                )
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
        template = self._servers.get(label or "")
        self._provider.control.show_value(label, ())
        self._choose(template.name if template else "", creation(template) if template else (), server=True)

    def _choose(self, agent: str, changes: Changes, server: bool = False) -> None:
        self._agent = agent
        self._editor.discard()
        if agent:
            self._editor.propose([*changes, (("agent",), agent)], self.note.say)
        for row in self._rows:
            row.move_to(("agents", agent) if changes else _NO_AGENT)
        self._trial.aim_at(agent)
        self._trial.setVisible(bool(agent))
        self._provider.setVisible(server)
        self._form.show()


def _folder() -> str:
    """Some desktops start their programs in the root."""
    return str(Path.home() if Path.cwd() == Path.cwd().parent else Path.cwd())
