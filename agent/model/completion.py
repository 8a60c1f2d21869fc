"""The base of each dialect's stream parser, with no I/O."""

import json
from collections.abc import Mapping
from typing import ClassVar, TypeVar

from pydantic import BaseModel

from saywell.agent.http.failures import HttpFailures, is_overflow
from saywell.agent.model.chat import MAX_REPLY_CHARS, ContextOverflow, ReplyTooLong
from saywell.app.ports.agent import Reasoning, Text
from saywell.app.system.errors import AgentError

TOKEN_LIMIT = "The model hit its token limit before it finished. Ask for less, or raise the limit."
CONTENT_FILTER = "The server's content filter stopped the reply. Put the request another way."
PART_CHARS = 100  # what a call or block counts for at least, so that endless empty ones are bounded too

_Shape = TypeVar("_Shape", bound=BaseModel)


class Garbled(AgentError):
    def __init__(self) -> None:
        super().__init__("The model server's stream was cut or garbled before the reply ended. Try again.")


class Completion:
    """Takes a stream's events one by one, and knows whether they add up to a good end."""

    GOOD_ENDS: ClassVar[frozenset[str]]
    BAD_ENDS: ClassVar[Mapping[str, str]]  # each with its message
    CALLING: ClassVar[frozenset[str]] = frozenset()  # the good ends that promise a tool call

    def __init__(self, failures: HttpFailures) -> None:
        self._failures = failures
        self._events = 0
        self._chars = 0
        self.reason: str | None = None  # why the model stopped, once it has
        self.over = False  # the stream's last event has come
        self.tokens = 0  # of the prompt and the reply together, if the server tells

    def take(self, kind: str, data: str) -> list[Text | Reasoning]:
        raise NotImplementedError

    def _parse(self, shape: type[_Shape], data: str) -> _Shape:
        try:
            parsed = shape.model_validate(json.loads(data))  # pydantic's own parser refuses half a pair
        except (ValueError, RecursionError):
            raise Garbled from None
        self._events += 1
        return parsed

    def _count(self, chars: int) -> None:
        self._chars += chars
        if self._chars > MAX_REPLY_CHARS:
            raise ReplyTooLong

    def _note_usage(self, usage: object, *fields: str) -> None:
        counts = map(usage.get, fields) if isinstance(usage, dict) else ()
        self.tokens = sum(count for count in counts if isinstance(count, int)) or self.tokens

    def _stop(self, reason: str | None) -> None:
        if reason and (self.reason is None or self.reason in self.GOOD_ENDS):  # a bad end is never taken back
            self.reason = reason.lower()  # gateways pass on Gemini's and Cohere's capitals

    def _error(self, body: str) -> AgentError:
        if not self._chars and is_overflow(200, body):
            return ContextOverflow(body)
        return self._failures.in_stream(body)

    def _check_end(self, *, called: bool = False) -> None:
        if not self._events:
            raise AgentError("The model server sent an empty stream. Try again, or look at its log.")
        if self.reason is None:
            raise AgentError("The model server's stream was cut before the reply ended. Try again.")
        if self.reason not in self.GOOD_ENDS:
            other = f'The model stopped early, for the reason "{self._failures.quote(self.reason)}".'
            raise AgentError(self.BAD_ENDS.get(self.reason, f"{other} Try again."))
        if self.reason in self.CALLING and not called:
            raise AgentError("The model stopped to call a tool, but named none. Try again.")

    def _refused(self, explanation: str) -> AgentError:
        words = self._failures.quote(explanation)
        return AgentError(f"The model refused{': ' if words else ''}{words}. Put the request another way.")
