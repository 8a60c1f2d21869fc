"""Who answers, and each agent's own settings."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from saywell.app.ports.settings_store import Changes, Key, Rename, Template, Value
from saywell.ui.settings.agent_rows import ListedRow, Trial
from saywell.ui.settings.controls import Choice, Field, Lines, Paragraph, Push
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.key_row import KeyRow
from saywell.ui.settings.page import Page, heading
from saywell.ui.settings.pages import VARIABLE_HINT
from saywell.ui.settings.rows import Labelled, Row, check_row, prose
from saywell.ui.widgets.boxes import column, frame

FOLDER_HINT = "Where it works. Each folder has its own conversation."

_PROTOCOLS = (
    ("openai", "OpenAI chat"),
    ("anthropic", "Anthropic messages"),
    ("acp", "Agent Client Protocol (a program)"),
    ("letta", "Letta"),
    ("ag-ui", "AG-UI"),
    ("ai-sdk", "AI SDK UI message stream"),
    ("builtin", "A model on this computer"),
)
_NO_AGENT = ("agents", "")


def creation(template: Template) -> Changes:
    return [(("agents", template.name, key), value) for key, value in template.fields]


class AgentsPage(Page):
    def __init__(self, editor: Editor) -> None:
        add, self._remove = Push("addAgent", "Add", None, icon="plus"), Push("removeAgent", "Remove", None)
        self._which = Labelled("whichAgent", "Agent", Choice(), "", add, self._remove)
        renaming = "Begin with it to switch to this agent. A new name begins a new conversation."
        self._name = Labelled("agentName", "Name", Field(), renaming)
        self._trial, self._use = Trial(editor), Push("useAgent", "Let this agent answer", None)
        self._editor, self._agent = editor, ""
        self._front = Row(editor, ("agent",), "Who answers", Choice())
        self._rows = _rows(editor)
        first_optional = next(place for place, row in enumerate(self._rows) if row.key[-1] == "aliases")
        essential, optional = self._rows[:first_optional], self._rows[first_optional:]
        form = column(
            self._name, *essential, self._trial, self._use, *optional, gap=14, margins=(14, 14, 14, 14)
        )
        self._form = frame(form, "panel")
        self._none = prose(
            "You have none yet. Add a coding agent, a model on a server, or your own.", "muted"
        )
        super().__init__(
            "Agents",
            self._front,
            heading("Your agents"),
            self._which,
            self._none,
            self._form,
            heading("For every agent"),
            Row(editor, ("narrator",), "Narrator", Choice(), "Shortens a long response that has no speech."),
            Row(
                editor,
                ("builtin", "model"),
                "Built-in model",
                Choice(placeholder="Automatic"),
                "Or type a GGUF file, or a hub name such as owner/repo:Q4_K_M.",
            ),
        )
        self._menu = QMenu(self)
        self._menu.setAccessibleName("Kinds of agent")
        add.setAccessibleName("Add an agent")
        add.clicked.connect(lambda: self._offer(add))
        self._remove.setAccessibleName("Remove this agent")
        self._remove.clicked.connect(lambda: editor.propose([(self._section, None)], self._which.note.say))
        self._use.clicked.connect(self._put_in_front)
        self._which.control.edited.connect(self._choose)
        self._name.control.edited.connect(self._rename)
        editor.changed.connect(self._draw)
        self._draw()

    @property
    def _section(self) -> Key:
        return ("agents", self._agent)

    def _draw(self) -> None:
        agents, front = self._editor.snapshot.agents, self._editor.snapshot.values.get(("agent",))
        if self._agent not in agents:
            self._select(str(front) if front in agents else next(iter(agents), ""))
        self._which.control.show_value(self._agent, [(name, name) for name in agents])
        self._which.control.setEnabled(bool(agents))
        if not self._name.note.message:
            self._name.control.show_value(self._agent, ())
        for row in self._rows:
            row.draw()
        self._remove.setEnabled(bool(agents))
        self._use.setVisible(front != self._agent)
        self._form.setVisible(bool(agents))
        self._none.setVisible(not agents)

    def _choose(self, agent: str) -> None:
        self._select(agent)
        self._draw()

    def _select(self, agent: str) -> None:
        self._agent = agent
        self._name.note.say("")
        self._trial.aim_at(agent)
        for row in self._rows:
            row.move_to(self._section)

    def _offer(self, button: QWidget) -> None:
        self._menu.clear()
        kind = None
        for template in self._editor.snapshot.templates:
            if kind not in (None, template.kind):
                self._menu.addSeparator()
            kind = template.kind
            self._menu.addAction(template.label).triggered.connect(partial(self._add, template))
        self._menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _add(self, template: Template, checked: bool = False) -> None:
        self._editor.propose(creation(template), partial(self._arrived, self._which, template.name))

    def _rename(self, name: str | None) -> None:
        name = (name or "").lower()
        self._editor.propose([(self._section, Rename(name))], partial(self._arrived, self._name, name))

    def _arrived(self, row: Labelled[QWidget], name: str, fault: str) -> None:
        if not fault:
            self._agent = name
            self._trial.aim_at(name)
            for each in self._rows:
                each.key = (*self._section, each.key[-1])
        row.note.say(fault)

    def _put_in_front(self) -> None:
        self._trial.control.setFocus()  # since this button is about to go
        self._front.propose(self._agent)


def _rows(editor: Editor) -> list[Row[QWidget]]:
    def row(key: str, label: str, control: QWidget, hint: str = "") -> Row[QWidget]:
        return Row(editor, (*_NO_AGENT, key), label, control, hint)

    def has_presets(values: Mapping[Key, Value]) -> bool:
        return values[(*preset.key[:-1], "protocol")] in ("openai", "anthropic", "acp")

    preset = row("preset", "Preset", Choice())
    return [
        row("protocol", "Protocol", Choice(_PROTOCOLS)),
        preset.only_if(has_presets),
        row("command", "Command", Field("opencode acp")),
        row("folder", "Folder", Field("Where Saywell was started"), FOLDER_HINT),
        row("url", "Address", Field("Its whole address")),
        KeyRow(editor, _NO_AGENT),
        ListedRow(editor, (*_NO_AGENT, "model"), "Model", "Type its name, or pick it"),
        ListedRow(editor, (*_NO_AGENT, "agent"), "Letta agent", "The server's only one"),
        row("aliases", "Other names", Lines("None", lines=2), "It answers to these too, one on each line."),
        row("voice", "Its own voice", Field("The usual one"), "A voice of the engine under Voice."),
        row("colleague", "Colleague", Choice(), "Who takes its background jobs."),
        row("instructions", "Instructions", Paragraph("None"), "Your own system text."),
        row("api_key_env", "Key variable", Field("None"), VARIABLE_HINT),
        row("context_tokens", "Context size", Field("As the server tells it"), "In tokens."),
        row(
            "extra_body",
            "Extra fields",
            Field("None"),
            'JSON for each request, such as {"temperature": 0.2}.',
        ),
        check_row(editor, (*_NO_AGENT, "remembers"), "The server stores its threads"),
        check_row(editor, (*_NO_AGENT, "tools"), "Offer it my MCP tools"),
    ]
