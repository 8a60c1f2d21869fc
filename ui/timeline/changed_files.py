"""The files that a turn has changed. A click opens one in the user's editor."""

import functools
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.changes import FileChange
from saywell.app.conversation.intents import Intent, OpenFile
from saywell.app.conversation.tools import ToolAction
from saywell.app.conversation.turns import Turn
from saywell.app.conversation.work import CallState, summarise
from saywell.app.system.paths import project_file, relative
from saywell.ui.timeline.work_row import RowContent, WorkRow
from saywell.ui.widgets.boxes import column, named, row
from saywell.ui.widgets.text import ElidedLabel, Label
from saywell.ui.wording import counted

AT_FIRST = 8
AT_A_CLICK = 100
COMMANDS_CAVEAT = "Commands may have changed more"


def _ran_a_command(turn: Turn) -> bool:
    """One that failed or has no result may have run too."""
    commands = (use for use in turn.tools if use.call.action is ToolAction.EXECUTE)
    return any(summarise(use, turn).state is not CallState.DENIED for use in commands)


class ChangedFiles(QFrame):
    def __init__(self, changes: Sequence[FileChange], turn: Turn, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        named(self, "changedFiles", "Changed files", "panel")
        self._changes, self._project, self._emit = changes, turn.project, emit
        self._list, self.more = column(gap=0), WorkRow("moreFiles")
        self.more.clicked.connect(lambda: self._add(AT_A_CLICK))
        title = Label(f"{counted(len(changes), 'file')} changed", "caption", "changedCount")
        caveat = ElidedLabel(COMMANDS_CAVEAT * _ran_a_command(turn), "small", "changedCaveat")
        head = row(title, caveat, margins=(7, 0, 7, 4))
        self.setLayout(column(head, self._list, self.more, gap=0, margins=(7, 10, 7, 6)))
        self._add(AT_FIRST)

    def _add(self, count: int) -> None:
        for change in self._changes[self._list.count() :][:count]:
            file, name = WorkRow("changedFile"), relative(self._project, change.path)
            remark = "Deleted" if change.deleted else "Moved" if change.moved_from else "New" * change.created
            file.show_content(RowContent("file", "", name, change.added, change.removed, remark))
            # A later command or turn may have removed it, which only the disk tells.
            opens = project_file(self._project, change.path) is not None
            file.setEnabled(opens)
            file.setAccessibleDescription("Open it in your editor" if opens else "")
            file.clicked.connect(functools.partial(self._open, change))
            self._list.addWidget(file)
        rest = len(self._changes) - self._list.count()
        self.more.show_content(RowContent("more", counted(rest, "more file")))
        self.more.setVisible(rest > 0)

    def _open(self, change: FileChange) -> None:
        self._emit(OpenFile(self._project, change.path, change.line))
