"""Stands between the rows and the store: takes their changes in order, and tells them how things stand."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from saywell.app.conversation.intents import Intent, SettingsChanged
from saywell.app.ports.settings_store import Changes, Review, SettingsStore, Snapshot
from saywell.ui.settings.background_calls import BackgroundCalls, Failed
from saywell.ui.settings.pending import NOTHING_TO_ASK, Asking, Pending

REREAD_MS = 1500  # so that a hand edit shows about as soon as the app follows it

Result = TypeVar("Result")


class Editor(QObject):
    changed = Signal()  # `snapshot`, `review` or `fault` has

    def __init__(
        self,
        store: SettingsStore,
        emit: Callable[[Intent], None],
        owner: QWidget,
        asking: Asking = Asking.AS_NEEDED,
    ) -> None:
        super().__init__(owner)
        self.store, self.errands = store, BackgroundCalls(self)
        self.snapshot = Snapshot({}, {}, (), (), ())
        self.review = NOTHING_TO_ASK  # of the changes that are held
        self.fault = ""  # why the file cannot be read
        self.edits_under_way = 0
        self.all_saved = True  # as far as the latest edit goes
        self._emit, self._owner, self._pending = emit, owner, Pending(store, asking)
        rereading = QTimer(self, interval=REREAD_MS)
        rereading.timeout.connect(self._reread)
        rereading.start()

    def refresh(self) -> None:
        self.errands.in_order(self._pending.look, lambda seen: self._show(*seen), self._show_fault)

    def propose(self, changes: Changes, answered: Callable[[str], object]) -> None:
        """`answered` gets why they were refused, or "" once they are written or held."""
        self._edit(partial(self._pending.propose, changes), answered)

    def accept(self, answered: Callable[[str], object]) -> None:
        self._edit(partial(self._pending.accept, self.review), answered)

    def discard(self) -> None:
        self._edit(self._pending.discard, lambda fault: None)

    def change_keyring(self, work: Callable[[Changes], None], then: Changes, answered: Failed) -> None:
        """In line with the edits, so that a Test which follows has the key."""
        pending = self._pending

        def change() -> bool:
            work(pending.held)
            pending.propose(then)
            return True  # the file may be as it was, and the app must still read the key anew

        self._edit(change, answered)

    def ask(
        self, work: Callable[[Changes], Result], done: Callable[[Result], object], failed: Failed
    ) -> None:
        """Something slow about the settings, as they are once the edits under way are in."""
        pending = self._pending
        self.errands.in_order(
            lambda: pending.held, lambda held: self.errands.aside(partial(work, held), done, failed), failed
        )

    def after_edits(self, then: Callable[[], object]) -> None:
        self.errands.in_order(self._pending.look, partial(self._show_then, then), lambda fault: then())

    def _show_then(self, then: Callable[[], object], seen: tuple[Snapshot, Review]) -> None:
        self._show(*seen)
        then()

    def _edit(self, work: Callable[[], bool], answered: Callable[[str], object]) -> None:
        def ended(written: bool, fault: str) -> None:
            self.edits_under_way -= 1
            self.all_saved = written
            if written:
                self._emit(SettingsChanged())
            answered(fault)

        self.edits_under_way += 1
        self.errands.in_order(work, lambda written: ended(written, ""), lambda fault: ended(False, fault))
        self.errands.in_order(self._pending.look, lambda seen: self._show(*seen, True), self._show_fault)

    def _reread(self) -> None:
        if self._owner.isVisible() and not self.edits_under_way:
            self.refresh()

    def _show(self, snapshot: Snapshot, review: Review, edited: bool = False) -> None:
        # While an edit is under way this is already old, and would flick its control back.
        if not self.edits_under_way and (
            edited or (snapshot, review, "") != (self.snapshot, self.review, self.fault)
        ):
            self.snapshot, self.review, self.fault = snapshot, review, ""
            self.changed.emit()

    def _show_fault(self, fault: str) -> None:
        self.fault = fault
        self.changed.emit()
