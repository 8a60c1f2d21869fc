"""Writes a conversation as lines of dialogue."""

from collections.abc import Callable

from saywell.app.conversation.turns import Origin
from saywell.app.journal import entries as e

_HEADINGS = {
    Origin.NOTIFY: "Notification",
    Origin.AGENT: "Between turns",
    Origin.ASK: "A program asks",
    Origin.TERMINAL: "In its terminal",
}


class DialogueFormatter:
    """Turns journal entries, given in order, into lines."""

    def __init__(self) -> None:
        self._unsent: dict[int, str] = {}
        self._partial: dict[int, str] = {}
        self._calls: dict[tuple[int | None, str], e.ToolCalled] = {}  # the latest word on each
        self._unshown: list[tuple[int | None, str]] = []

    def line(self, entry: e.Entry) -> str:
        return "\n".join(filter(None, (*self._calls_known_by(entry), self._own_line(entry))))

    def unfinished(self) -> str:
        unsent = (_said("You (not sent)", words) for words in self._unsent.values())
        return "\n".join((*self._show_calls(lambda key: True), *unsent))

    def _calls_known_by(self, entry: e.Entry) -> list[str]:
        """An agent names a call's arguments bit by bit, so its one line waits until it asks, runs or ends."""
        match entry:
            case e.ApprovalRequested() | e.ToolPrinted() | e.ToolReturned():
                return self._show_calls(lambda key: key == (entry.turn, entry.call))
            case e.Replied() | e.Failed() | e.Stopped():
                return self._show_calls(lambda key: key[0] == entry.turn)
        return []

    def _show_calls(self, due: Callable[[tuple[int | None, str]], bool]) -> list[str]:
        calls = [self._calls[key] for key in self._unshown if due(key)]
        self._unshown = [key for key in self._unshown if not due(key)]
        return [_said("Tool", f"{call.name} {call.arguments}") for call in calls]

    def _own_line(self, entry: e.Entry) -> str:
        match entry:
            case e.Queued():
                self._unsent[entry.turn] = entry.text
            case e.Wrote():
                self._partial[entry.turn] = self._partial.get(entry.turn, "")[: entry.keep] + entry.text
            case e.Heard():
                self._unsent.pop(entry.turn, None)
                return _said(
                    "You (typed)" if entry.origin is Origin.TYPED else "You",
                    entry.text + " [image]" * len(entry.images),
                )
            case e.Withdrawn() if entry.turn in self._unsent:
                return _said("You (withdrawn)", self._unsent.pop(entry.turn))
            case e.Reopened() if self._unsent.pop(entry.turn, None) is None:
                return "Reopened"
            case e.Drafted():
                return _said("You (to the text box)", entry.text)
            case e.Commanded():
                return _said("You (command)", entry.command)
            case e.Began() if entry.origin is not Origin.WAKE:
                return _HEADINGS[entry.origin]
            case e.TypedInTerminal():
                return _said("You (typed there)", entry.text)
            case e.Answered():
                return _said("You (to the asker)", entry.text) if entry.text else "Not answered"
            case e.ToolCalled():
                key = entry.turn, entry.call
                self._unshown += [key] * (key not in self._calls)
                self._calls[key] = entry
            case e.ToolReturned():
                self._calls.pop((entry.turn, entry.call), None)
                return "" if entry.ok or entry.denied else _said("Tool failed", entry.output)
            case e.ApprovalRequested(number=None):
                return _said("Approval", entry.text)
            case e.ApprovalRequested():
                asked = _said("Approval", f"{entry.text}\n{entry.name} {entry.arguments}")
                call = self._calls.get((entry.turn, entry.call))
                changes = "".join(f"\n    {line}" for line in (call.diff if call else "").splitlines())
                return f"{asked}{changes}\nNumber to confirm: {entry.number}"
            case e.Decided():
                verdict = entry.verdict.replace("_", " ")
                return _said("Approval", ": ".join(filter(None, (verdict, entry.reason))))
            case e.QuestionAsked():
                options = (f"{number}. {label}" for number, label in enumerate(entry.options, 1))
                return _said("Question", "\n".join([entry.question, *options]))
            case e.FormEnded(answers=()):
                return f"Question {entry.outcome}"
            case e.FormEnded():
                return _said("You (answer)", "\n".join(answer or "(skipped)" for answer in entry.answers))
            case e.Replied():
                self._partial.pop(entry.turn, None)
                return _said("Response", entry.text)
            case e.Failed(possibly_cut=True):
                return self._cut_off(entry.turn, "Response") + _said("Possibly cut short", entry.reason)
            case e.Failed():
                return self._cut_off(entry.turn) + _said("Failed", entry.reason)
            case e.Stopped():
                return f"{self._cut_off(entry.turn)}{'Corrected' if entry.corrected else 'Stopped'}"
            case e.Spoke():
                return _said(f"Speech ({entry.source})", entry.text)
            case e.Noticed():
                return _said("Notice", entry.text)
            case e.JobReported():
                return _said(
                    f"Job {entry.job}",
                    ": ".join(filter(None, (entry.status.replace("_", " "), entry.detail))),
                )
            case e.Noted():
                return _said(f"Note on job {entry.job}", entry.text)
        return ""

    def _cut_off(self, turn: int, heading: str = "Response (incomplete)") -> str:
        partial = self._partial.pop(turn, "").strip()
        return f"{_said(heading, partial)}\n" if partial else ""


def _said(who: str, text: str) -> str:
    """Further lines are indented, so that no text can pass for another speaker's line."""
    return f"{who}: " + text.replace("\n", "\n    ")
