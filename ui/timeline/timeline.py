"""The conversation. It knows every turn, and builds widgets only for a run of them."""

from collections.abc import Callable, Sequence
from datetime import date

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from saywell.app.conversation.intents import Intent, ShowEarlier
from saywell.app.conversation.turns import Outcome, Turn
from saywell.app.conversation.updates import Clear
from saywell.ui.markdown.weight import CALL_WEIGHT, CALLS_SHOWN, PART_WEIGHT, weight
from saywell.ui.timeline.turn_view import TurnView, WithdrawnView
from saywell.ui.timeline.welcome import Welcome
from saywell.ui.widgets.boxes import column, discard, frame, keep_scroll_bar, named, restyle, row
from saywell.ui.widgets.buttons import Button

BATCH = 12  # turns built at once: several screens, in a blink
MOST_FOLLOWED = 2 * BATCH  # kept while the user is at the end, which is where months are spent
MOST_TURNS = 48  # past either of these resizing would drag, so the far end of the run is let go
MOST_WEIGHT = 4 * PART_WEIGHT
WIDEST = 1060  # longer lines are hard to read
SIDE_BY_SIDE_WIDTH = 760  # below it, a response beside its card would be too thin
END_SLACK = 12  # pixels from the bottom that still count as being there
FOUND_MS = 2500  # how long a turn that was searched for is tinted
MARGIN = 18  # pixels above the first turn, and above one that is scrolled to


class Timeline(QScrollArea):
    restored = Signal(str, bool)
    resized = Signal()
    marked = Signal()  # a turn has highlighted a sentence
    moved = Signal()  # by the user
    opened = Signal()  # the user has opened or closed something, and is looking at it

    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self._emit = emit
        self._turns: list[Turn] = []
        self._places: dict[int, int] = {}
        self._built = range(0)  # the places that have views
        self._views: dict[int, TurnView | WithdrawnView] = {}
        self._following = True
        self._anchor: tuple[QWidget, int] | None = None  # a view, and how far below the top edge it stays
        self._applying_scroll = False
        self._by_reading = False  # moved away from the end by a reading, and not by the user
        self.being_read = False
        self._on_disk = False  # there are earlier turns than those that are known
        self._to_reveal: int | None = None  # the turn to reveal, until it has come
        # A turn and its place on screen, while earlier ones are fetched.
        self._kept: tuple[int, int] | None = None
        self._today = date.today()
        self.welcome = Welcome()
        self._earlier = Button("showEarlier", "Show earlier turns", self._show_earlier, look="outline")
        self._later = Button("showLater", "Show later turns", self._show_later, look="outline")
        self._list = column(gap=18)
        self._stream = frame(
            column(row(None, self._earlier, None), self._list, row(None, self._later, None), None, gap=14)
        )
        self._page = column(self.welcome, self._stream)
        self.setWidget(frame(self._page, "clear"))
        self._jump = Button("jumpToLatest", "Latest", self._go_to_latest, icon="down", look="outline")
        self._jump.setParent(self)
        named(self, "timeline", "Conversation")
        self.setWidgetResizable(True)
        keep_scroll_bar(self, "Scroll the conversation")
        self.verticalScrollBar().rangeChanged.connect(self._apply_scroll)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self._build(self._built)

    @property
    def scrolls_itself(self) -> bool:
        """Whether the user has left the scrolling to it."""
        return self._following or self._by_reading

    @property
    def latest_response(self) -> str:
        shown = (turn.response for turn in reversed(self._turns) if turn.outcome is not Outcome.WITHDRAWN)
        return next(filter(None, shown), "")

    def view_of(self, turn: int | None) -> TurnView | None:
        view = None if turn is None else self._views.get(self._places.get(turn, -1))
        return view if isinstance(view, TurnView) else None

    def show_turns(self, turns: Sequence[Turn]) -> None:
        known = len(self._turns)
        laid_out = self._stream.height() >= self._stream.minimumSizeHint().height()
        # As after opening at one of the last turns. Until the layouts have run, any place looks like the end.
        if self._at_end and not self._by_reading and laid_out:
            self._following, self._anchor = True, None
        for turn in turns:
            place = self._places.setdefault(turn.id, len(self._turns))
            self._turns[place : place + 1] = [turn]
            if place in self._views:
                self._refresh(place)
        grown = len(self._turns) > known
        if self._to_reveal in self._places:
            self._reveal(self._places[self._to_reveal])
        elif (
            self._by_reading and not self.being_read and (grown or self._turns[-1].outcome is Outcome.RUNNING)
        ):
            self.follow()
        elif grown and self._following:
            self._build(self._latest())
        elif grown:
            start, stop = self._built.start, self._built.stop
            room = len(self._fitting(range(start, len(self._turns)))) if stop == known else 0
            self._build(range(start, max(start + room, stop)))

    def clear(self, clear: Clear) -> None:
        self._turns, self._places = [], {}
        self._build(range(0))
        self.follow()
        self._on_disk, self._to_reveal = clear.has_earlier, clear.reveal

    def follow(self) -> None:
        """Go to the end, and stay there as it grows."""
        self._following, self._anchor, self._by_reading = True, None, False
        self._build(self._latest())
        self._apply_scroll()

    def shows(self, view: QWidget, place: QRect) -> bool:
        """Whether all of this place within the view is on screen, or as much as can be."""
        top = self._top_of(view) + place.top() - self.verticalScrollBar().value()
        return 0 <= top <= max(self.viewport().height() // 4, self.viewport().height() - place.height())

    def scroll_for_reading(self, view: QWidget, place: QRect) -> None:
        """Scroll on the user's behalf, with room below for what is read next."""
        automatic = self.scrolls_itself
        self._anchor_to(view, min(MARGIN, self.viewport().height() // 4 - place.top()))
        self._by_reading = automatic

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max(12, (self.width() - WIDEST) // 2)
        self._page.setContentsMargins(
            side, MARGIN, max(0, side - self.verticalScrollBar().sizeHint().width()), 14
        )
        for view in self._views.values():
            if isinstance(view, TurnView):
                view.set_narrow(self.width() < SIDE_BY_SIDE_WIDTH)
        super().resizeEvent(event)
        self.resized.emit()
        self._jump.adjustSize()
        self._jump.move((self.width() - self._jump.width()) // 2, self.height() - self._jump.height() - 10)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Move and self._anchor and watched is self._anchor[0]:
            self._apply_scroll()
        return super().eventFilter(watched, event)

    def _latest(self) -> range:
        count = len(self._turns)
        near_end = count - self._built.stop < BATCH
        start = max(self._built.start, count - MOST_FOLLOWED) if near_end else count - BATCH
        return range(count - len(self._fitting(range(start, count)[::-1])), count)

    def _go_to_latest(self) -> None:
        self.follow()
        self.moved.emit()

    def _reveal(self, place: int) -> None:
        self._to_reveal = None
        kept, self._kept = self._kept, None
        before = self._fitting(range(place)[::-1][: BATCH // 2], share=2)
        self._build(self._fitting(range(place - len(before), min(place + BATCH // 2, len(self._turns)))))
        view = self._views[place]
        if kept and kept[0] == self._turns[place].id:
            self._anchor_to(view, kept[1])
        else:
            self._anchor_to(view, MARGIN)
            restyle(view, found=True)
            QTimer.singleShot(FOUND_MS, view, lambda: restyle(view, found=False))

    def _show_earlier(self) -> None:
        if self._built.start == 0:
            self._kept = self._turns[0].id, self._top_of(self._views[0]) - self.verticalScrollBar().value()
            self._emit(ShowEarlier())
            return
        self._anchor_to(self._views[self._built.start])
        start = self._built.start - len(self._fitting(range(self._built.start)[::-1][:BATCH], share=2))
        self._build(self._fitting(range(start, self._built.stop)))

    def _show_later(self) -> None:
        self._anchor_to(self._views[self._built.stop - 1])
        stop = self._built.stop + len(
            self._fitting(range(self._built.stop, len(self._turns))[:BATCH], share=2)
        )
        self._build(self._fitting(range(self._built.start, stop)[::-1])[::-1])

    def _fitting(self, places: range, share: int = 1) -> range:
        """As many of the first `places` as may have views at once, or as fill one in `share` of that room."""
        room = MOST_WEIGHT // share
        for count, place in enumerate(places):
            turn = self._turns[place]
            calls = CALL_WEIGHT * min(len(turn.tools), CALLS_SHOWN)
            room -= min(weight(turn.response[:PART_WEIGHT]) + calls, PART_WEIGHT)
            if room < 0 or count == MOST_TURNS:
                return places[:count]
        return places

    def _build(self, run: range) -> None:
        for place in self._views.keys() - set(run):
            self._drop(place)
        self._built = run
        for place in run:
            if place not in self._views:
                self._add(place)
        self.welcome.setVisible(not self._turns)
        self._stream.setVisible(bool(self._turns))
        self._earlier.setVisible(run.start > 0 or self._on_disk)
        self._later.setVisible(run.stop < len(self._turns))
        self._update_jump_button()
        if self._today != date.today():  # a time alone means today
            self._today = date.today()
            for view in self.findChildren(TurnView):
                view.show_time()

    @property
    def _at_end(self) -> bool:
        bar = self.verticalScrollBar()
        return bar.value() >= bar.maximum() - END_SLACK and self._built.stop == len(self._turns)

    def _update_jump_button(self) -> None:
        self._jump.setVisible(not (self._following or self._at_end))

    def _refresh(self, place: int) -> None:
        turn, view = self._turns[place], self._views[place]
        if isinstance(view, TurnView) and turn.outcome is not Outcome.WITHDRAWN:
            view.show_turn(turn)
        else:
            self._drop(place)
            self._add(place)

    def _add(self, place: int) -> None:
        turn = self._turns[place]
        view: TurnView | WithdrawnView
        if turn.outcome is Outcome.WITHDRAWN:
            view = WithdrawnView(turn)
            view.restored.connect(self.restored)
        else:
            view = TurnView(turn, self._emit, lambda: self._following)
            view.set_narrow(self.width() < SIDE_BY_SIDE_WIDTH)
            view.response.paged.connect(lambda part: self._show_top_of(view, part))
            view.response.pressed.connect(lambda: self._anchor_to(view))
            view.response.pressed.connect(self.opened)
            view.marked.connect(self.marked)
        view.installEventFilter(self)
        self._views[place] = view
        self._list.insertWidget(place - self._built.start, view)

    def _show_top_of(self, view: TurnView, part: QWidget) -> None:
        self._anchor_to(view, min(0, 3 * MARGIN - part.mapTo(view, QPoint()).y()))
        self.moved.emit()

    def _drop(self, place: int) -> None:
        view = self._views.pop(place)
        if self._anchor and self._anchor[0] is view:
            self._anchor = None
        if (focused := self.window().focusWidget()) and view.isAncestorOf(focused):
            self.setFocus()  # or Qt would pass the focus to a neighbour, and scroll there
        discard(view, self._list)

    def _top_of(self, view: QWidget) -> int:
        return view.mapTo(self._stream, QPoint()).y() + self._stream.y()

    def _anchor_to(self, view: QWidget, below_top: int | None = None) -> None:
        """Keep `view` where it is on screen, whatever grows or goes above it."""
        if below_top is None:
            below_top = self._top_of(view) - self.verticalScrollBar().value()
        self._following, self._anchor, self._by_reading = False, (view, below_top), False
        self._apply_scroll()

    def _apply_scroll(self) -> None:
        bar = self.verticalScrollBar()
        self._applying_scroll = True
        if self._following:
            bar.setValue(bar.maximum())
        elif self._anchor:
            bar.setValue(self._top_of(self._anchor[0]) - self._anchor[1])
        self._applying_scroll = False
        self._update_jump_button()

    def _scrolled(self, value: int) -> None:
        if self._applying_scroll or not self._views:
            return
        if self._at_end:
            self._following, self._anchor, self._by_reading = True, None, False
            self._update_jump_button()
        else:
            views = [self._views[place] for place in sorted(self._views)]
            on_screen = (view for view in views if self._top_of(view) + view.height() > value)
            self._anchor_to(next(on_screen, views[-1]))
        self.moved.emit()
