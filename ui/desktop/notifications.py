"""Desktop notifications: of ambient items, and of a request that no overlay can show."""

import sys
from typing import TYPE_CHECKING

from saywell.app.conversation.questions import OpenQuestion
from saywell.app.conversation.turns import Approval
from saywell.ui import question_wording, request_wording, wording
from saywell.ui.desktop.tray import Tray

if TYPE_CHECKING:
    from saywell.ui.desktop.bus_notifier import BusNotifier

# A notification shows a few lines; the window has the rest.
CHARACTERS = 300
LINES = 5


class Notifications:
    def __init__(self, tray: Tray) -> None:
        self._tray = tray
        self._notifiers: dict[bool, BusNotifier] = {}  # by whether it is the one for requests
        self._request: object = None

    def alert(self, text: str) -> None:
        from saywell.app.conversation.markdown import without_marks  # not before the first paint

        # With room for a link's address. The parser would make a visible sign of a NUL.
        words = without_marks(text[: 4 * CHARACTERS].replace("\0", " "))
        self._show("Saywell", wording.preview(words, CHARACTERS), is_request=False)

    def show_request(self, request: Approval | OpenQuestion | None) -> None:
        which = (request.id, request.number) if isinstance(request, Approval) else request and request.key
        before, self._request = self._request, which
        if self._request == before:
            return
        if isinstance(request, OpenQuestion):
            text = wording.preview(f"{request.preface} {request.question.text}", CHARACTERS)
            options = question_wording.options(request.question, LINES - 1, CHARACTERS // LINES)
            self._show(question_wording.title(request), "\n".join([text, *options]), is_request=True)
        elif approval := request:
            heading = filter(None, (request_wording.confirmation(approval), request_wording.title(approval)))
            self._show(wording.preview(" · ".join(heading), CHARACTERS), _body(approval), is_request=True)
        elif notifier := self._notifiers.get(True):
            notifier.withdraw()

    def close(self) -> None:
        for notifier in self._notifiers.values():
            notifier.close()

    def _show(self, heading: str, body: str, *, is_request: bool) -> None:
        if sys.platform != "linux":
            self._tray.show_message(heading, body)
            return
        from saywell.ui.desktop.bus_notifier import BusNotifier

        if is_request not in self._notifiers:
            self._notifiers[is_request] = BusNotifier(urgent=is_request)
        self._notifiers[is_request].notify(heading, body)


def _body(approval: Approval) -> str:
    """That it is cut is said first, since a desktop may cut it further."""
    whole = "\n".join(text for _, text in request_wording.what_runs(approval, context=False))
    shown = "\n".join(whole[:CHARACTERS].split("\n")[:LINES])
    parts = (
        request_wording.NOT_ALL * (shown != whole),
        shown + "…" * (shown != whole),
        request_wording.why_look(approval),
        request_wording.always_covers(approval) * approval.confirms_always,
    )
    return "\n".join(filter(None, parts))
