"""A coding agent's mode, model and effort as menus, and how full its context is."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import Choose, Intent
from saywell.app.conversation.session import OptionKind, OptionValue, SessionOption, SessionState
from saywell.ui.widgets.boxes import restyle, row
from saywell.ui.widgets.choice_button import ChoiceButton
from saywell.ui.widgets.text import Label
from saywell.ui.window.actions import checked_by_status
from saywell.ui.window.conversations.projects import LABEL_CHARACTERS, menu_text
from saywell.ui.wording import preview, tooltip

LABELLED_WIDTH = 640  # below it, the values stand without their names
NEARLY_FULL = 0.8  # agents begin to compact their history soon after
MODE_CHARACTERS = 24  # its button is never cut shorter, however narrow the window


class SessionBar(QFrame):
    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self.setObjectName("sessionBar")
        self._state, self._narrow = SessionState(), False
        self._menus = {kind: _OptionMenu(kind, emit) for kind in OptionKind}
        self._context = Label(look="small", name="contextUse")
        self.setLayout(row(*self._menus.values(), None, self._context, gap=2, margins=(36, 0, 8, 0)))
        self.hide()

    def show_state(self, state: SessionState) -> None:
        before, self._state = self._state, state
        for kind, menu in self._menus.items():
            if state.option(kind) != before.option(kind):  # or an open menu would be filled anew
                menu.show_option(state.option(kind))
        if state != before:
            self._show_labels()
            self.setVisible(bool(state.options or state.context))

    def set_width(self, width: int) -> None:
        if (narrow := width < LABELLED_WIDTH) != self._narrow:
            self._narrow = narrow
            self._show_labels()

    def _show_labels(self) -> None:
        for option in self._state.options:
            self._menus[option.kind].show_current(option, narrow=self._narrow)
        use = self._state.context
        share = use.used / use.size if use else 0
        self._context.setText(f"{share:.0%}{'' if self._narrow else ' of context'}" if use else "")
        self._context.setToolTip(tooltip(f"Context: {use.used:,} of {use.size:,} tokens") if use else "")
        restyle(self._context, tone="warning" if share >= NEARLY_FULL else "")


class _OptionMenu(ChoiceButton):
    def __init__(self, kind: OptionKind, emit: Callable[[Intent], None]) -> None:
        super().__init__(f"{kind}Menu", kind.capitalize())
        self._emit = emit
        self._menu.setToolTipsVisible(True)
        self.setAccessibleName(kind.capitalize())
        self.hide()

    def show_option(self, option: SessionOption | None) -> None:
        self.setVisible(option is not None)
        self._menu.clear()
        if option is None:
            return
        for value in option.values:
            text = menu_text(value.label) + "\tdoes not ask" * value.unasked
            action = self._menu.addAction(text, partial(self._emit, Choose(option.kind, value.id)))
            checked_by_status(action).setChecked(value == option.current)
            action.setToolTip(tooltip(_about(value) or value.label))

    def show_current(self, option: SessionOption, *, narrow: bool) -> None:
        is_mode = option.kind is OptionKind.MODE
        self._tip = _about(option.current)
        label = preview(option.current.label, MODE_CHARACTERS if is_mode else LABEL_CHARACTERS)
        self.relabel(f"{option.kind.capitalize()}: {label}", label if narrow else None)
        restyle(self, tone="warning" if option.current.unasked else "")
        if is_mode:
            self.setMinimumWidth(self.sizeHint().width())


def _about(value: OptionValue) -> str:
    warning = "In this mode the agent may act without asking." * value.unasked
    return "\n".join(filter(None, (preview(value.description, 5 * LABEL_CHARACTERS), warning)))
