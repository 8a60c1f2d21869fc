"""The guide's first page: who answers. Its changes are held until the user agrees to the downloads."""

from collections.abc import Callable
from functools import partial

from saywell.app.conversation.projects import BUILTIN, OpenProject
from saywell.app.ports.settings_store import ANY_AGENT, Changes, NewAgent, Snapshot
from saywell.ui.guide.choices import Choices
from saywell.ui.guide.folder_row import FolderRow
from saywell.ui.guide.steps import GuideStep
from saywell.ui.settings.controls import Dropdown
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.form import make_row
from saywell.ui.settings.rows.row import Labelled, Note
from saywell.ui.settings.rows.server import TestRow
from saywell.ui.settings.rows.terminal import TerminalRows
from saywell.ui.widgets.boxes import column, frame

_FOUND = "Found on this computer."
_NO_ADAPTER = (
    "Found on this computer, but Saywell can start it only through an adapter, which is not installed. "
    "Test tells you how to get it. In your terminal it needs none."
)


class AgentStep(GuideStep):
    def __init__(self, editor: Editor) -> None:
        self._editor, self._agent = editor, ""
        self.adds_agent = False  # the choice is one that the settings do not have yet
        self._servers: dict[str, NewAgent] = {}
        self._choices, self._folder = Choices(), FolderRow()
        self._provider = Labelled("provider", "Server", Dropdown())
        keys = [(*ANY_AGENT, name) for name in ("url", "keyring", "model")]
        self._rows = [make_row(editor, key, editor.setting_at(key)) for key in keys]
        self._rows[0].control.setProperty("placeholderText", "Such as http://localhost:8000/v1")
        self._test, self.note = TestRow(editor), Note("agentNote")
        self._terminals = TerminalRows(editor.store.terminals, editor.calls)
        details = (self._terminals, self._folder, self._provider, *self._rows, self._test, self.note)
        self._details = frame(column(*details, gap=10))
        super().__init__(
            "saywell",
            "Welcome to Saywell",
            "It gives a voice to the agent that you already use. Who should answer you?",
            self._choices,
        )
        self._details.setParent(self._choices)
        self._provider.control.setPlaceholderText("Choose one")
        self._provider.control.edited.connect(self._choose_server)
        self._details.hide()
        editor.changed.connect(self._draw)

    @property
    def project(self) -> OpenProject | None:
        """For a coding agent, once nothing is lacking."""
        return (
            None if self._folder.isHidden() else OpenProject(self._folder.control.text().strip(), self._agent)
        )

    @property
    def in_terminal(self) -> bool:
        return not self._terminals.isHidden()

    def lacks(self) -> str:
        """What keeps the guide from going on."""
        if self._editor.fault:
            return self._editor.fault
        if not (self._agent or self._provider.isHidden()):
            self._provider.control.setFocus()
            return "Choose a server."
        if self.in_terminal and not self._terminals.any_connected:
            return "Connect the program that you use."
        folder = "" if self._folder.isHidden() else self._folder.lacks()
        return folder or self._rows[0].note.message or self._editor.snapshot.review.missing

    def _draw(self) -> None:
        if not self._choices.buttons and self._editor.snapshot.values:
            self._offer(self._editor.snapshot)
        self.note.say(" ".join(self._editor.snapshot.review.cautions), "warning")

    def _offer(self, snapshot: Snapshot) -> None:
        for name in snapshot.agents:
            self._option(name, name, "From your settings.", partial(self._choose, name))
        for new in sorted(snapshot.new_agents, key=lambda new: new.lacks_adapter):
            if new.kind == "server":
                self._servers[new.label] = new
            elif new.kind == "program" and new.change[1] not in snapshot.agents:
                choose = partial(self._choose, new.name, [new.change], in_project=True)
                self._option(new.name, new.label, _NO_ADAPTER if new.lacks_adapter else _FOUND, choose)
        own = list(self._choices.buttons)
        self._option(
            "in-terminal",
            "An agent in my terminal",
            "Claude Code, Codex or OpenCode stays where it runs, and gets a voice.",
            self._choose_terminal,
        )
        self._provider.control.offer([(label, label) for label in self._servers])
        self._option(
            "server",
            "A model on a server",
            "Ollama or LM Studio on this computer, or a hosted one with your key.",
            partial(self._choose_server, None),
        )
        self._option(
            BUILTIN,
            "The built-in model",
            "It needs no set-up and shows how Saywell works, but is too small to be a capable assistant.",
            partial(self._choose, BUILTIN),
        )
        in_front = snapshot.values["agent",]
        first = self._choices.buttons[str(in_front) if in_front in own else [*own, BUILTIN][0]]
        first.click()
        if self.isVisible():
            first.setFocus()

    def _option(self, name: str, label: str, hint: str, choose: Callable[[], None]) -> None:
        def chosen() -> None:
            choose()
            self._choices.show_under(name, self._details)

        self._choices.add(name, label, hint, chosen)

    def _choose_terminal(self) -> None:
        self._choose("")
        self._editor.propose([(("agent",), None)], self.note.say)  # so that a terminal comes to the front
        self._terminals.show()

    def _choose_server(self, label: str | None) -> None:
        new = self._servers.get(label or "")
        self._provider.control.show_value(label, ())
        self._choose(new.name if new else "", [new.change] if new else (), on_server=True)

    def _choose(
        self, agent: str, changes: Changes = (), *, in_project: bool = False, on_server: bool = False
    ) -> None:
        self._agent, self.adds_agent = agent, bool(changes)
        self._editor.discard()
        if agent:
            self._editor.propose([*changes, (("agent",), agent)], self.note.say)
        for row in self._rows:
            row.move_to(("agents", agent) if changes and not in_project else ANY_AGENT)
        self._test.set_agent(agent)
        self._test.setVisible(agent not in ("", BUILTIN))
        self._folder.setVisible(in_project)
        self._provider.setVisible(on_server)
        self._terminals.hide()
