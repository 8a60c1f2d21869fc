"""One turn: the user's words, then the response with its speech card beside or below it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import Intent, Part, Read, Retry
from saywell.app.conversation.turns import Origin, Outcome, Turn
from saywell.app.conversation.updates import Playback
from saywell.app.conversation.work import ResponseMessage, final_message
from saywell.ui import wording
from saywell.ui.timeline.outcome_view import OutcomeView
from saywell.ui.timeline.plan_view import PlanView
from saywell.ui.timeline.sentence_finder import SentenceFinder, as_shown
from saywell.ui.timeline.speech_card import SpeechCard
from saywell.ui.widgets.boxes import NO_MARGINS, TOP, column, frame, hanging, named, row, stack
from saywell.ui.widgets.buttons import Button, CopyButton
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.long_text import Fold
from saywell.ui.widgets.text import ElidedLabel, Label, OptionalText, WrappedText
from saywell.ui.widgets.thumbnails import Thumbnails

CARD_WIDTH = 290
CARD_GAP = 28
GUTTER = 28  # the origin's icon stands in it
IMAGE_HEIGHT = 96
WORDS_CHARACTERS = 600  # longer words would push the response out of sight, so the rest is folded

_GLYPHS = {
    Origin.VOICE: "microphone",
    Origin.TYPED: "keyboard",
    Origin.ASK: "question",
    Origin.TERMINAL: "terminal",
}


class WithdrawnView(QFrame):
    restored = Signal(str, bool)  # the words, and whether they were spoken

    def __init__(self, turn: Turn) -> None:
        super().__init__()
        named(self, f"turn-{turn.id}", "Withdrawn")
        words = ElidedLabel(turn.words, "muted", "words")
        restore = Button(
            "restore",
            "Restore",
            lambda: self.restored.emit(turn.words, turn.origin is Origin.VOICE),
            icon="restore",
            tip="Put these words in the text box",
        )
        mark = Label("Withdrawn", "caption", "outcome")
        self.setLayout(row(Glyph("close"), mark, words, restore, gap=12, margins=(16, 0, 8, 0)))
        restore.setVisible(not turn.origin.ambient)


class _AnswerView(QFrame):
    """What the user told another program, under its question."""

    def __init__(self, raw: OptionalText) -> None:
        super().__init__()
        self._mark = ElidedLabel(look="caption", name="answerMark")
        self._words, self._all_words = OptionalText("answer", "Your answer", "strong"), Fold("allAnswer")
        self.setLayout(column(self._mark, self._words, raw, self._all_words, gap=2))

    def show_words(self, words: str) -> None:
        self._mark.setText("You answered" if words else "Not answered")
        self._words.show_text(wording.clipped(words, WORDS_CHARACTERS))
        _offer_the_rest(self._all_words, words)


def _offer_the_rest(fold: Fold, words: str) -> None:
    fold.offer("All your words" if len(words) > WORDS_CHARACTERS else "", lambda: words)


class TurnView(QFrame):
    marked = Signal()  # another sentence

    def __init__(self, turn: Turn, emit: Callable[[Intent], None], is_at_end: Callable[[], bool]) -> None:
        # Imported here, so that an empty window opens without the parser.
        from saywell.ui.timeline.response_view import OUTDENT, ResponseView

        super().__init__()
        self._marked: tuple[Playback, str] | None = None  # in the card
        self._turn, self._emit, self._narrow = turn, emit, False
        self._unasked = unasked = not turn.origin.is_the_users
        named(self, f"turn-{turn.id}", wording.ORIGINS[turn.origin], "ambient" if unasked else "")
        self._all_words, self._reasoning = Fold("allWords"), Fold("reasoning")
        self._plan: PlanView | None = None
        self._raw = OptionalText("raw", "What was heard")  # the transcript before it was mended
        self._answer = _AnswerView(self._raw) if turn.origin is Origin.ASK else None
        self.response = ResponseView(turn, emit, is_at_end)
        self.response.marked.connect(self.marked)
        self._card = SpeechCard(lambda: emit(Read(Part.SPEECH, turn.id)))
        self._beside_work = QFrame()  # as tall as the work, so that the card stands beside the final message
        self._plan_beside = column(gap=0)
        self._beside_work.setLayout(self._plan_beside)
        self._beside = frame(column(self._beside_work, self._card, None, gap=0))
        self._indent = indent = (OUTDENT, 0, 0, 0)
        self._above = column(self._all_words, self._reasoning, gap=0, margins=indent)
        answer = [self._answer] if self._answer else []
        self._outcome = OutcomeView(lambda: emit(Retry(turn.id)))
        below = column(*answer, self._outcome, self._build_actions(), margins=indent)
        self._main = frame(column(self._above, self.response, below))
        self._main.installEventFilter(self)
        self._body = row(margins=(GUTTER - OUTDENT, 0, 0, 0))
        self._body.addWidget(self._main, 1, TOP)
        self._body.addWidget(self._beside)
        edge = 14 if unasked else 6
        self.setLayout(column(self._build_head(), self._body, gap=10, margins=(16, edge, 16, edge)))
        self.show_turn(turn)

    def show_turn(self, turn: Turn) -> None:
        self._turn = turn
        running = turn.outcome is Outcome.RUNNING
        if self._answer:
            self._answer.show_words(turn.words)
        elif self._unasked:
            self._all_words.offer("What it is about" if turn.words else "", lambda: turn.words)
        else:
            words = turn.words or ("The agent went on by itself" if turn.origin is Origin.TERMINAL else "")
            self._words.show_text(wording.clipped(words, WORDS_CHARACTERS))
            _offer_the_rest(self._all_words, turn.words)
        if self._answer or not self._unasked:
            self._raw.show_text(
                f"Heard as: {wording.clipped(turn.raw, WORDS_CHARACTERS)}" if turn.raw else ""
            )
        self._reasoning.offer("Reasoning" if turn.reasoning else "", lambda: turn.reasoning)
        if turn.plan:
            self._plan = self._plan or PlanView()
            self._plan.show_plan(turn.plan, running=running)
        self.response.show_turn(turn)
        self._outcome.show_turn(turn)
        self._actions.setVisible(bool(turn.response or turn.question) and not running)
        self._read_full.setVisible(bool(turn.response))
        self._copy.setVisible(bool(turn.response))
        self._repeat.setVisible(bool(turn.question))
        self._card.setVisible(turn.card is not None)
        if turn.card:
            self._card.show_card(turn.card, turn)
        self.set_narrow(self._narrow)

    def mark(self, playback: Playback, finder: SentenceFinder, turn_pages: bool) -> None:
        card, turn = self._card, self._turn
        if playback.part is not Part.SPEECH:
            finder.move(playback.index, playback.sentence, turn.response)
            self.response.mark(finder.span, turn_pages)
        elif turn.card and self._marked != (playback, turn.card.text):
            self._marked = playback, turn.card.text
            # What the card leaves out is marked in the response.
            message = final_message(turn) if card.said_on_screen else ResponseMessage(0, "")
            finder.move(playback.index, playback.sentence, text := f"{message.text}\n{card.words}")
            span, edge = finder.span, len(message.text)
            if span and span.begin < edge:
                card.speech.unmark()
                self.response.mark(span.shifted(message.start), turn_pages)
            else:
                self.response.mark(None, turn_pages)
                card.speech.mark(
                    lambda shown: as_shown(text[edge:], span.shifted(-edge), shown) if span else None
                )
                self.marked.emit()

    def unmark(self) -> None:
        self._marked = None
        self._card.speech.unmark()
        self.response.mark(None, turn_pages=False)

    def marked_place(self) -> QRect | None:
        for view in (self._card.speech, self.response):
            if place := view.marked_place():
                return place.translated(view.mapTo(self, QPoint()))
        return None

    def show_time(self) -> None:
        self._time.setText(wording.moment(self._turn.time))

    def set_narrow(self, narrow: bool) -> None:
        self._narrow = narrow
        stack(self._body, narrow)
        self._body.setSpacing(6 if narrow else CARD_GAP)
        self._beside.setMinimumWidth(0 if narrow else CARD_WIDTH)
        self._beside.setMaximumWidth(self.maximumWidth() if narrow else CARD_WIDTH)
        # A voice turn keeps the card's place free, so that its text does not shift when the card comes.
        has_plan = bool(self._turn.plan and self._turn.plan.steps)
        expected = not narrow and self._turn.origin is not Origin.TYPED
        running = self._turn.outcome is Outcome.RUNNING
        self._beside.setVisible(
            expected or self._turn.card is not None or (has_plan and (running or not narrow))
        )
        self._beside.setContentsMargins(*(self._indent if narrow else NO_MARGINS))
        if self._plan:
            # While the turn runs the view follows its end, so the plan is kept there.
            place = self._above if narrow and not running else self._plan_beside
            if place.indexOf(self._plan) < 0:
                (self._plan_beside if place is self._above else self._above).removeWidget(self._plan)
                place.addWidget(self._plan)
            self._plan_beside.setAlignment(self._plan, Qt.AlignmentFlag.AlignBottom if running else TOP)
            self._plan_beside.setContentsMargins(0, 0, 0, 10 * (has_plan and place is self._plan_beside))
            self._plan.setVisible(has_plan)
        self._line_up_card()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._line_up_card()
        return super().eventFilter(watched, event)

    def _line_up_card(self) -> None:
        work = self.response.y() + self.response.work_bottom if self._turn.tools and not self._narrow else 0
        self._beside_work.setMinimumHeight(max(work, self._plan_beside.sizeHint().height()) if work else 0)

    def _build_head(self) -> QFrame:
        origin = self._turn.origin
        time = self._time = Label(wording.moment(self._turn.time), "small", "time")
        if self._unasked:
            kind = ElidedLabel(wording.ORIGINS[origin], "caption", "origin", "ambient")
            return frame(row(Glyph(_GLYPHS.get(origin, "bell"), "ambient"), kind, time, gap=GUTTER - 16))
        self._words = WrappedText("words", wording.ORIGINS[origin], "words")
        glyph = Glyph(_GLYPHS[origin], "accent", top=2)
        glyph.setToolTip(wording.ORIGINS[origin])
        time.setContentsMargins(0, 2, 0, 0)
        images = [Thumbnails(IMAGE_HEIGHT)] if self._turn.images else []
        words = frame(column(self._words, self._raw, *images, gap=2))
        for row_of_them in images:
            row_of_them.setContentsMargins(0, 4, 0, 0)
            row_of_them.show_images(self._turn.images)
        return frame(hanging(glyph, words, time, gap=GUTTER - 16))

    def _build_actions(self) -> QFrame:
        def read(part: Part) -> Callable[[], None]:
            return lambda: self._emit(Read(part, self._turn.id))

        self._read_full = Button(
            "readFull", "Read full response", read(Part.RESPONSE), icon="play", look="flush"
        )
        self._repeat = Button("repeatQuestion", "Repeat question", read(Part.QUESTION), icon="question")
        self._copy = CopyButton("copyResponse", "Copy the response", lambda: self._turn.response)
        self._actions = frame(row(self._read_full, self._repeat, self._copy, None, gap=2))
        return self._actions
