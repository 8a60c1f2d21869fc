"""The agent's name, as a menu of whom to switch to and of what to do with the project in front."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from saywell.app.conversation.intents import Intent, SwitchAgent
from saywell.app.conversation.updates import AgentInfo
from saywell.ui.widgets.choice_button import ChoiceButton
from saywell.ui.window.actions import MenuAction, MenuActions, checked_by_status
from saywell.ui.window.conversations.projects import LABEL_CHARACTERS, ProjectCommands, menu_text
from saywell.ui.wording import preview


class AgentMenu(ChoiceButton):
    def __init__(
        self, emit: Callable[[Intent], None], actions: MenuActions, projects: ProjectCommands
    ) -> None:
        super().__init__("agentMenu", "Agents", tip="Switch to another project or agent")
        self._emit, self._actions, self._projects = emit, actions, projects
        self._info = AgentInfo("")
        self._menu.aboutToShow.connect(self._fill)

    def show_agent(self, info: AgentInfo) -> None:
        self._info = info
        self.relabel(preview(info.agent, LABEL_CHARACTERS))
        if not self._menu.isVisible():
            self._fill()

    def _fill(self) -> None:
        self._menu.clear()
        for submenu in self._menu.findChildren(QMenu):
            submenu.deleteLater()
        for name, label in self._info.agents:
            action = self._menu.addAction(menu_text(label or name), partial(self._choose, name))
            checked_by_status(action).setChecked(name == self._info.name)
        self._menu.addSeparator()
        self._menu.addAction(self._actions[MenuAction.OPEN])
        listed = self._projects.listed
        if (front := listed.heading(listed.front)) and front.kind.can_be_changed:
            self._projects.add_actions(self._menu, front)

    def _choose(self, name: str) -> None:
        if name != self._info.name:
            self._emit(SwitchAgent(name))
