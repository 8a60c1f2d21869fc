"""Problems, downloads and an offer, above the conversation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from saywell.app.conversation.intents import Intent
from saywell.app.conversation.updates import Problem, Progress
from saywell.ui.widgets.boxes import TOP, ScrollColumn, column, discard, frame, hanging, named, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import ElidedLabel, Label, WrappedText
from saywell.ui.window.advice import Advice, buttons_for
from saywell.ui.wording import size

TALLEST = 240  # however much is wrong, the conversation keeps most of the window
BAR_STEPS = 1000  # a bar counts in 32 bits, and a model's bytes may not fit


class _ProblemBanner(QFrame):
    def __init__(
        self, topic: str, dismissed: Callable[[], None], follow: Callable[[Intent | Advice], None]
    ) -> None:
        super().__init__()
        named(self, f"problem-{topic}", "Problem", "warning")
        self.message, self._follow = "", follow
        self._text, self._buttons = WrappedText("problemText", "Problem", "note"), QFrame()
        words = hanging(Glyph("warning", "warning"), self._text, gap=10, margins=(0, 6, 0, 6))
        self._body = column(words, self._buttons, gap=0)
        dismiss = Button("dismiss", "Dismiss", dismissed, icon="close", bare=True)
        box = row(self._body, dismiss, margins=(12, 4, 4, 4))
        box.setAlignment(dismiss, TOP)
        self.setLayout(box)

    def show_problem(self, problem: Problem) -> None:
        self.message = problem.message
        self._text.show_text(problem.message)
        discard(self._buttons, self._body)
        buttons = [
            Button("remedy", label, partial(self._follow, action), look="outline")
            for label, action in buttons_for(problem)
        ]
        self._buttons = frame(row(*buttons, None, gap=6, margins=(26, 0, 0, 6)))
        self._body.addWidget(self._buttons)
        self._buttons.setVisible(bool(buttons))


class _DownloadBanner(QFrame):
    def __init__(self, label: str) -> None:
        super().__init__()
        self.setObjectName("download")
        self.setProperty("look", "sunken")
        self._amount = Label(look="small", name="downloadAmount")
        self._bar = QProgressBar(textVisible=False, maximum=BAR_STEPS)
        self._bar.setAccessibleName(label)
        title = row(ElidedLabel(label, "note", "downloadLabel"), self._amount)
        self.setLayout(column(title, self._bar, gap=7, margins=(12, 9, 12, 11)))

    def show_progress(self, progress: Progress) -> None:
        done, total = progress.done, progress.total
        self._bar.setVisible(bool(total))  # with no total, a bar could only pretend
        self._bar.setValue(min(BAR_STEPS, BAR_STEPS * done // total) if total else 0)
        self._amount.setText(f"{size(done)} of {size(total)}" if total else size(done) if done else "")


class _OfferBanner(QFrame):
    def __init__(self, text: str, label: str, taken: Callable[[], None], ended: Callable[[], None]) -> None:
        super().__init__()
        named(self, "offer", "Offer", "sunken")
        words = WrappedText("offerText", "Offer", "note", text)
        take = Button("takeOffer", label, taken, look="outline")
        take.clicked.connect(ended)
        dismiss = Button("dismissOffer", "Dismiss", ended, icon="close", bare=True)
        self.setLayout(row(words, take, dismiss, margins=(12, 6, 4, 6)))


class Banners(ScrollColumn):
    advice_taken = Signal(object)  # with an Advice

    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__("Problems and downloads", gap=6, tallest=TALLEST)
        self._emit = emit
        self._problems: dict[str, _ProblemBanner] = {}
        self._downloads: dict[str, _DownloadBanner] = {}
        self._offer: _OfferBanner | None = None
        self.items.setContentsMargins(0, 10, 0, 6)
        self.hide()

    def show_problem(self, problem: Problem) -> None:
        topic = problem.topic
        if problem.message:
            if topic not in self._problems:
                self._problems[topic] = _ProblemBanner(topic, lambda: self._dismiss(topic), self._follow)
                self.items.addWidget(self._problems[topic])
            self._problems[topic].show_problem(problem)
        elif topic in self._problems:
            discard(self._problems.pop(topic))
        said: set[str] = set()  # one cause may affect several topics alike, as it does the hotkeys
        for banner in self._problems.values():
            banner.setVisible(banner.message not in said)
            said.add(banner.message)
        self._hide_if_empty()

    def show_progress(self, progress: Progress) -> None:
        label = progress.label
        if not progress.finished:
            if label not in self._downloads:
                self._downloads[label] = _DownloadBanner(label)
                self.items.addWidget(self._downloads[label])
            self._downloads[label].show_progress(progress)
        elif label in self._downloads:
            discard(self._downloads.pop(label))
        self._hide_if_empty()

    def show_offer(self, text: str, label: str, taken: Callable[[], None]) -> None:
        self._offer = _OfferBanner(text, label, taken, self._end_offer)
        self.items.addWidget(self._offer)
        self.show()

    def _follow(self, action: Intent | Advice) -> None:
        if isinstance(action, Advice):
            self.advice_taken.emit(action)
        else:
            self._emit(action)

    def _end_offer(self) -> None:
        if self._offer:
            discard(self._offer)
        self._offer = None
        self._hide_if_empty()

    def _hide_if_empty(self) -> None:
        self.setVisible(bool(self._problems or self._downloads or self._offer))

    def _dismiss(self, topic: str) -> None:
        message = self._problems[topic].message
        for alike in [each for each, banner in self._problems.items() if banner.message == message]:
            self.show_problem(Problem(alike, ""))
