"""Marks the sentence that is being read, and keeps it in view unless the user has scrolled away."""

from PySide6.QtCore import QObject, QTimer

from saywell.app.conversation.intents import Part
from saywell.app.conversation.updates import Playback
from saywell.ui.timeline.sentence_finder import SentenceFinder
from saywell.ui.timeline.timeline import Timeline

SETTLING_MS = 60  # a mark has no place on screen until the layouts around it have run


class ReadAlong(QObject):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._timeline = timeline
        self._playback: Playback | None = None
        self._finder = SentenceFinder()
        self._scrolled_away = False
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MS)
        self._settling.timeout.connect(self._keep_in_view)
        timeline.marked.connect(self._settling.start)
        timeline.moved.connect(self._user_scrolled)
        timeline.opened.connect(self._leave_the_view_alone)

    def show_playback(self, playback: Playback | None) -> None:
        """Also after the turns change, since the one that is read may have been drawn afresh."""
        timeline, before, self._playback = self._timeline, self._playback, playback
        if _reading(before) != _reading(playback):
            if before and (view := timeline.view_of(before.turn)):
                view.unmark()
            if playback:
                self._begin(playback)
        timeline.being_read = bool(playback and not playback.paused)
        if playback and (view := timeline.view_of(playback.turn)):
            view.mark(playback, self._finder, turn_pages=not self._scrolled_away)

    def _begin(self, playback: Playback) -> None:
        self._finder = SentenceFinder(playback.start, from_end=playback.part is Part.QUESTION)
        view = self._timeline.view_of(playback.turn)
        self._scrolled_away = not (
            self._timeline.scrolls_itself or (view and not view.visibleRegion().isEmpty())
        )
        if view is None and playback.turn is not None and not self._scrolled_away:
            self._timeline.follow()

    def _user_scrolled(self) -> None:
        view = self._playback and self._timeline.view_of(self._playback.turn)
        place = view and view.marked_place()
        self._scrolled_away = not (view and place and self._timeline.shows(view, place))

    def _leave_the_view_alone(self) -> None:
        self._scrolled_away = True

    def _keep_in_view(self) -> None:
        view = self._playback and self._timeline.view_of(self._playback.turn)
        if (
            view
            and (place := view.marked_place())
            and not (self._scrolled_away or self._timeline.shows(view, place))
        ):
            self._timeline.scroll_for_reading(view, place)


def _reading(playback: Playback | None) -> object:
    return playback and (playback.turn, playback.part, playback.start)
