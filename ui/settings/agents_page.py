"""The page for who answers, and for each agent's own settings."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from saywell.app.ports.settings_store import Change, NewAgent, Rename
from saywell.app.settings.setting import Key
from saywell.ui.settings.controls import Dropdown, FormButton, TextField
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.form import rows_of
from saywell.ui.settings.page import Page, heading
from saywell.ui.settings.rows.row import Labelled
from saywell.ui.settings.rows.server import TestRow
from saywell.ui.widgets.boxes import column, frame
from saywell.ui.widgets.text import prose


class AgentsPage(Page):
    def __init__(self, editor: Editor) -> None:
        self._editor, self._agent = editor, ""
        self._add = FormButton("addAgent", "Add", self._offer, icon="plus", accessible="Add an agent")
        self._remove = FormButton("removeAgent", "Remove", self._remove_agent, accessible="Remove this agent")
        self._which = Labelled("whichAgent", "Agent", Dropdown(), "", self._add, self._remove)
        renaming = "Begin with it to switch to this agent. A new name begins a new conversation."
        self._name = Labelled("agentName", "Name", TextField(), renaming)
        self._test = TestRow(editor)
        self._use = FormButton("useAgent", "Let this agent answer", self._put_in_front)
        (self._front,) = rows_of(editor, "who answers")
        essentials, extras = rows_of(editor, "agent"), rows_of(editor, "agent extras")
        self._rows = essentials + extras
        form = column(
            self._name, *essentials, self._test, self._use, *extras, gap=14, margins=(14, 14, 14, 14)
        )
        self._form = frame(form, "panel")
        self._none = prose(
            "You have none yet. Add a coding agent, a model on a server, or your own.", "muted"
        )
        own = (heading("Your agents"), self._which, self._none, self._form)
        super().__init__(
            "Agents", self._front, *own, heading("For every agent"), *rows_of(editor, "every agent")
        )
        self._menu = QMenu(self)
        self._menu.setAccessibleName("Kinds of agent")
        self._which.control.edited.connect(self._choose)
        self._name.control.edited.connect(self._rename)
        editor.changed.connect(self._draw)
        self._draw()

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
        self._test.set_agent(agent)
        for row in self._rows:
            row.move_to(("agents", agent))

    def _offer(self) -> None:
        self._menu.clear()
        kind = None
        for new in self._editor.snapshot.new_agents:
            if kind not in (None, new.kind):
                self._menu.addSeparator()
            kind = new.kind
            self._menu.addAction(new.label, partial(self._add_agent, new))
        self._menu.popup(self._add.mapToGlobal(self._add.rect().bottomLeft()))

    def _add_agent(self, new: NewAgent) -> None:
        self._change_and_select(new.change, new.name, self._which)

    def _rename(self, name: str | None) -> None:
        name = (name or "").lower()
        self._change_and_select((("agents", self._agent), Rename(name)), name, self._name)

    def _remove_agent(self) -> None:
        self._editor.propose([(("agents", self._agent), None)], self._which.note.say)

    def _change_and_select(self, change: tuple[Key, Change], agent: str, row: Labelled[QWidget]) -> None:
        def answered(fault: str) -> None:
            if not fault:
                self._select(agent)
            row.note.say(fault)

        self._editor.propose([change], answered)

    def _put_in_front(self) -> None:
        self._test.control.setFocus()  # since this button is about to go
        self._front.propose(self._agent)
