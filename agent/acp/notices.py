"""What an agent, or its adapter, has to say beside its replies. All of it shares one banner."""

from collections.abc import Callable

MOST_SHOWN = 4  # a hook may have something to say at every call


class AcpNotices:
    """One stays through the end of a reply, and goes as the next begins."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._shown: list[str] = []
        self._outlasted_a_reply = False

    def add(self, notice: str) -> None:
        self._outlasted_a_reply = False
        self._shown = [*(other for other in self._shown if other != notice), notice][-MOST_SHOWN:]
        self._report("\n".join(self._shown))

    def reply_ended(self) -> None:
        self._outlasted_a_reply = True

    def reply_begins(self) -> None:
        if self._shown and self._outlasted_a_reply:
            self._shown = []
            self._report("")
