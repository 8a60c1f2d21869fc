"""Passes the rows' changes to the store in order, and tells the rows how the settings stand."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from saywell.app.conversation.intents import Intent, SettingsChanged
from saywell.app.conversation.updates import Progress, Update
from saywell.app.ports.settings_store import Changes, SettingsStore, Snapshot
from saywell.app.settings.setting import Key, Setting
from saywell.ui.settings.background_calls import BackgroundCalls, OnFault

SAVING_MS = 200  # a text editor may save in several steps, between which the file is empty or absent


class Editor(QObject):
    changed = Signal()  # `snapshot` or `fault` has
    updated = Signal(object)  # with each of the app's updates

    def __init__(self, store: SettingsStore, post: Callable[[Intent], None], owner: QWidget) -> None:
        super().__init__(owner)
        self.store, self.post, self.calls = store, post, BackgroundCalls(self)
        self.snapshot = Snapshot()
        self.fault = ""  # why the file cannot be read
        self.edits_under_way = 0
        self.all_saved = True  # as far as the latest edit goes
        self._rereading = QTimer(self, singleShot=True, interval=SAVING_MS)
        self._rereading.timeout.connect(lambda: self.refresh() if owner.isVisible() else None)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda path: self._rereading.start())

    def setting_at(self, key: Key) -> Setting:
        return next(setting for each, setting in self.store.declared if each == key)

    def draw(self, update: Update) -> None:
        self.updated.emit(update)
        if isinstance(update, Progress) and update.finished:  # so there is less to download
            self._rereading.start()

    def refresh(self, then: Callable[[], object] = lambda: None, *, redraw: bool = False) -> None:
        """`then` is called once the edits under way are in."""

        def show(snapshot: Snapshot, fault: str = "") -> None:
            # While an edit is under way this is already old, and would flick its control back.
            if not self.edits_under_way and (redraw or (snapshot, fault) != (self.snapshot, self.fault)):
                self.snapshot, self.fault = snapshot, fault
                self.changed.emit()
            then()

        self._watcher.addPath(str(self.store.path))  # again, since a save may have replaced the file
        self.calls.in_order(self.store.read, show, lambda fault: show(self.snapshot, fault))

    def propose(self, changes: Changes, answered: OnFault) -> None:
        self.edit(partial(self.store.propose, changes), answered)

    def accept(self, answered: OnFault) -> None:
        self.edit(partial(self.store.accept, self.snapshot.review), answered)

    def discard(self) -> None:
        self.edit(self.store.discard, lambda fault: None)

    def edit(self, work: Callable[[], bool], answered: OnFault) -> None:
        """`answered` gets why it was refused, or "" once it is written or held."""

        def ended(written: bool, fault: str = "") -> None:
            self.edits_under_way -= 1
            self.all_saved = written
            if written:
                self.post(SettingsChanged())
            answered(fault)

        self.edits_under_way += 1
        self.calls.in_order(work, ended, partial(ended, False))
        self.refresh(redraw=True)
