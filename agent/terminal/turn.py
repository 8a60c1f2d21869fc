"""One turn in a terminal, as the Agent port's events."""

from collections.abc import Callable
from dataclasses import dataclass

from saywell.app.conversation.tools import ToolCall, ToolResult
from saywell.app.ports.agent import AgentEvent, Approve, AskUser, Prompted, Retracted, Text
from saywell.app.system.text import StreamedText, storable


@dataclass(eq=False)
class Listener:
    """Who is told of a turn, and asked what it needs."""

    emit: Callable[[AgentEvent], None]
    approve: Approve
    ask: AskUser


@dataclass(eq=False)
class SentTurn(Listener):
    """One that Saywell has sent."""

    words: str
    instructions: str
    stopped: bool = False


class TerminalTurn:
    def __init__(self, deliver: Callable[[AgentEvent], None], words: str, sent: SentTurn | None) -> None:
        self._deliver, self.words, self.sent = deliver, words, sent
        self.stopped = False  # by Saywell, so its further events are dropped
        self.calls: dict[str, ToolCall] = {}
        self._returned: set[str] = set()
        self._messages: set[str] = set()
        self._message: str | None = None  # the latest, until a tool is called
        self._text = StreamedText()
        self._is_whole = False

    def emit(self, event: AgentEvent) -> None:
        if not self.stopped:
            self._deliver(event)

    def prompted(self, words: str) -> None:
        """The user has typed more into it."""
        self.emit(Prompted(storable(words)))

    def wrote(self, message: str, piece: str) -> None:
        follows_another = self._message not in (None, message)
        if message != self._message:
            self._message, self._text, self._is_whole = message, StreamedText(), False
            self._messages.add(message)
        if (text := self._text.add(piece)) or follows_another:
            self.emit(Text(text, follows_another))

    def wrote_whole(self, message: str, text: str) -> None:
        """A message's final text. Saywell may have missed its first pieces, or seen them twice."""
        if message in self._messages and message != self._message:
            return
        text, so_far = storable(text), str(self._text) if message == self._message else ""
        if text.startswith(so_far):
            text = text[len(so_far) :]
        elif "".join(text.split()) == "".join(so_far.split()):
            text = ""
        else:
            self.emit(Retracted())
            self._text = StreamedText()
        if text:
            self.wrote(message, text)
        self._is_whole = True

    def retried(self) -> None:
        """The model is asked again, so a message that it had begun was a draft."""
        if self._message is not None and not self._is_whole:
            self._message = None
            self.emit(Retracted())

    def called(self, call: ToolCall) -> None:
        if call.id not in self.calls:
            self._message = None
        if self.calls.get(call.id) != call:
            self.calls[call.id] = call
            self.emit(call)

    def returned(self, result: ToolResult) -> None:
        if result.id in self.calls and result.id not in self._returned:
            self._returned.add(result.id)
            self.emit(result)
