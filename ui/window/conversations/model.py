"""The list's rows, and their words for the eye and for a screen reader."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from saywell.app.conversation.projects import Heading, HeadingKind, ProjectList
from saywell.app.conversation.updates import ConversationList, Status, Summary
from saywell.ui import wording
from saywell.ui.window.conversations.grouping import HeadingRow, ListRow, MoreRow, list_rows, row_key

Index = QModelIndex | QPersistentModelIndex

ROW_CHARACTERS = 200

_WORK = {"waiting": "Waits for you", "working": "Working"}


def title_of(row: ListRow) -> str:
    if isinstance(row, MoreRow):
        return f"Show {row.conversations:,} more"
    title = row.title if isinstance(row, Summary) else row.heading.name
    return wording.preview(title, ROW_CHARACTERS) or "Untitled"


def state_of(heading: Heading, status: Status) -> str:
    if work := status.work_of(heading.agents):
        return _WORK[work]
    return "Folder missing" if heading.missing else "Closed" if heading.kind is HeadingKind.RECENT else ""


class ConversationModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listed, self.projects, self.status = ConversationList(()), ProjectList(), Status()
        self.unfolded: set[str] = set()  # the keys of headings
        self.whole: set[str] = set()  # and of those that show their earlier conversations too
        self.rows: list[ListRow] = []

    def wanted(self) -> list[ListRow]:
        return list(list_rows(self.projects, self.listed, self.unfolded, self.whole))

    def replace(self, rows: list[ListRow]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    @property
    def has_headings(self) -> bool:
        return bool(self.rows) and isinstance(self.rows[0], HeadingRow)

    def show_status(self, status: Status) -> None:
        before, self.status = self.status, status
        for number, row in enumerate(self.rows if status.at_work != before.at_work else ()):
            if isinstance(row, HeadingRow) and state_of(row.heading, before) != state_of(row.heading, status):
                self.dataChanged.emit(self.index(number), self.index(number))

    def row_at(self, index: Index) -> ListRow | None:
        return self.rows[index.row()] if index.isValid() else None

    def index_of(self, key: object) -> QModelIndex:
        return self.index(next((number for number, row in enumerate(self.rows) if row_key(row) == key), -1))

    def about(self, row: ListRow) -> str:
        """Its second line, where it has room for one."""
        parts: tuple[str, ...] = ()
        if isinstance(row, HeadingRow):
            count = "" if row.heading.program else wording.counted(row.conversations, "conversation")
            parts = (state_of(row.heading, self.status), row.heading.program, count)
        elif isinstance(row, Summary):
            heading = self.projects.heading(row.heading)
            names = (
                heading.name if heading else "",
                "" if heading and row.agent == heading.agent else row.agent,
            )
            parts = (wording.moment(row.time), *names)
        return wording.preview(" · ".join(filter(None, parts)), ROW_CHARACTERS)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        row = self.rows[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return title_of(row)
            case Qt.ItemDataRole.ToolTipRole if isinstance(row, HeadingRow):
                return wording.tooltip(row.heading.folder or title_of(row))
            case Qt.ItemDataRole.ToolTipRole if isinstance(row, Summary):
                return wording.tooltip(
                    f"{title_of(row)} ({self.about(row)})" if self.has_headings else title_of(row)
                )
            case Qt.ItemDataRole.AccessibleTextRole if isinstance(row, HeadingRow):
                return self._read_out(row)
            case Qt.ItemDataRole.AccessibleDescriptionRole if isinstance(row, Summary):
                return f"{self.about(row)}. {row.excerpt}".strip()
        return None

    def _read_out(self, row: HeadingRow) -> str:
        heading = row.heading
        parts = (
            title_of(row),
            "project" if heading.kind.is_project else "",
            "in front" if heading.agents and heading.key == self.projects.front else "",
            state_of(heading, self.status).lower(),
            heading.program,
            wording.counted(row.conversations, "conversation"),
            "" if not row.conversations else "expanded" if row.unfolded else "collapsed",
        )
        return ", ".join(filter(None, parts))
