"""Opens, closes and forgets a project or changes its agent, after asking what must be asked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from saywell.app.conversation.intents import Intent, SwitchAgent
from saywell.app.conversation.projects import CloseProject, Heading, HeadingKind, OpenProject, ProjectList
from saywell.app.conversation.updates import Status
from saywell.app.system.projects.folder import holds_home
from saywell.ui.widgets.dialogs import confirm, pick_folder
from saywell.ui.window.actions import checked_by_status
from saywell.ui.window.conversations.grouping import in_order
from saywell.ui.window.conversations.model import state_of
from saywell.ui.wording import preview

LABEL_CHARACTERS = 60  # a menu is as wide as its longest label
RECENT_IN_MENU = 10


def menu_text(text: str) -> str:
    return preview(text, LABEL_CHARACTERS).replace("&", "&&")


def dropped_folder(data: QMimeData) -> str:
    """Empty unless it is one folder of this computer."""
    paths = [url.toLocalFile() for url in data.urls()]
    return paths[0] if len(paths) == 1 and paths[0] and Path(paths[0]).is_dir() else ""


class ProjectCommands(QObject):
    opened = Signal()
    asking = Signal()  # a dialog follows, which needs the window
    changed = Signal()  # what the menus show

    def __init__(self, emit: Callable[[Intent], None], window: QWidget) -> None:
        super().__init__(window)
        self._emit, self._window = emit, window
        self.listed, self.status = ProjectList(), Status()

    def show_projects(self, listed: ProjectList) -> None:
        if listed != self.listed:
            self.listed = listed
            self.changed.emit()

    def show_status(self, status: Status) -> None:
        before, self.status = self.status, status
        if any(state_of(each, before) != state_of(each, status) for each in self.listed.headings):
            self.changed.emit()

    def pick(self) -> None:
        latest = next((Path(each.folder) for each in self.listed.headings if each.kind.is_project), None)
        self.asking.emit()
        pick_folder(self._window, latest.parent if latest else Path.home(), self.open_folder)

    def open_folder(self, folder: str) -> None:
        """A picker starts in the home folder, where one key too many would choose it."""
        if holds_home(Path(folder).resolve()):
            text = f"In {folder}, all your files would count as the agent's project."
            confirm(
                self._window, "Open so wide a folder?", text, "Open", partial(self._go, OpenProject(folder))
            )
        else:
            self._go(OpenProject(folder))

    def go_to(self, heading: Heading) -> None:
        is_there = heading.agents and heading.kind is not HeadingKind.RECENT
        self._go(SwitchAgent(heading.agents[0]) if is_there else OpenProject(heading.folder))

    def add_projects(self, menu: QMenu) -> None:
        """The open ones with their state, and then the recent ones."""
        headings = in_order(self.listed)
        recent = [each for each in headings if each.kind is HeadingKind.RECENT][:RECENT_IN_MENU]
        for group in ([each for each in headings if each.kind.is_open], recent):
            menu.addSeparator()
            for heading in group:
                label = " – ".join(filter(None, (menu_text(heading.name), state_of(heading, self.status))))
                action = checked_by_status(menu.addAction(label, partial(self.go_to, heading)))
                action.setChecked(heading.key == self.listed.front)

    def add_actions(self, menu: QMenu, heading: Heading) -> None:
        """What can be done with this project."""
        agents = menu.addMenu(f"Agent for {menu_text(heading.name)}")
        agents.setAccessibleName("Its agent")
        agents.setEnabled(bool(self.listed.programs))
        for name, label in self.listed.programs:
            action = agents.addAction(menu_text(label), partial(self._change_agent, heading, name))
            checked_by_status(action).setChecked(name == heading.agent)
        if heading.kind is HeadingKind.OPEN:
            menu.addAction("Close project", partial(self._close, heading, forget=False))
        if heading.kind is not HeadingKind.IN_SETTINGS:
            menu.addAction("Forget project", partial(self._close, heading, forget=True))

    def _change_agent(self, heading: Heading, name: str) -> None:
        change = partial(self._go, OpenProject(heading.folder, name))
        if name == heading.agent:
            self.go_to(heading)
        elif heading.kind is HeadingKind.OPEN:
            self._ending_work(heading, "Change its agent?", "Stop and change", change)
        else:
            change()

    def _close(self, heading: Heading, *, forget: bool) -> None:
        close = partial(self._emit, CloseProject(heading.folder, forget))
        self._ending_work(heading, "Close this project?", "Stop and close", close)

    def _ending_work(self, heading: Heading, title: str, verb: str, then: Callable[[], None]) -> None:
        if self.status.work_of(heading.agents):
            name = preview(heading.name, LABEL_CHARACTERS)
            confirm(
                self._window, title, f"That stops the work in {name}. Its conversations are kept.", verb, then
            )
        else:
            then()

    def _go(self, intent: Intent) -> None:
        self._emit(intent)
        self.opened.emit()
