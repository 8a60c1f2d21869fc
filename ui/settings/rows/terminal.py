"""A button for each program that Saywell can follow in a terminal. The dialog and the guide both show it."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from saywell.app.ports.terminals import ProgramState, TerminalConnections
from saywell.ui.settings.background_calls import BackgroundCalls
from saywell.ui.settings.controls import FormButton
from saywell.ui.settings.rows.row import Note
from saywell.ui.widgets.boxes import column, row
from saywell.ui.widgets.text import Label, prose


class TerminalRows(QFrame):
    def __init__(self, connections: TerminalConnections, calls: BackgroundCalls) -> None:
        super().__init__()
        self.setObjectName("terminals")
        self._rows = [_ProgramRow(connections, calls, name, label) for name, label in connections.names]
        self.setLayout(column(prose(connections.stored, name="stored"), *self._rows, gap=14))

    @property
    def any_connected(self) -> bool:
        return any(each.connected for each in self._rows)


class _ProgramRow(QFrame):
    def __init__(
        self, connections: TerminalConnections, calls: BackgroundCalls, name: str, label: str
    ) -> None:
        super().__init__()
        self._connections, self._calls, self._name, self._label = connections, calls, name, label
        self.connected = self._busy = False
        self._button = FormButton(f"connect-{name}", "Connect", self._toggle, accessible=f"Connect {label}")
        self._state = Label(look="small", name=f"state-{name}")
        self._changes, self._note = prose("", name=f"changes-{name}"), Note(f"note-{name}")
        title = row(Label(label, "strong"), self._state, None, self._button, gap=10)
        self.setLayout(column(title, self._changes, self._note, gap=4))

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        self._calls.in_order(partial(self._connections.state, self._name), self._draw, self._note.say)

    def _draw(self, state: ProgramState) -> None:
        self.connected, self._busy = state.connected, False
        verb = "Disconnect" if state.connected else "Connect"
        self._button.setText(verb)
        self._button.setAccessibleName(f"{verb} {self._label}")
        self._state.setText("Connected" if state.connected else "")
        self._changes.setText(state.changes)

    def _toggle(self) -> None:
        if self._busy:  # disabling the button would take the focus from it
            return
        self._busy = True
        self._state.setText("Disconnecting…" if self.connected else "Connecting…")
        change = self._connections.disconnect if self.connected else self._connections.connect
        self._calls.in_parallel(
            partial(change, self._name), partial(self._done, "accent"), partial(self._done, "danger")
        )

    def _done(self, tone: str, outcome: str) -> None:
        self._note.say(outcome, tone)
        self._read()
