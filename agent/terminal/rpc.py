"""Calls and their results, as JSON-RPC has them. The plugins and Codex's daemon all speak it."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from saywell.app.system.errors import AgentError
from saywell.app.system.text import error_words, quoted

UNREADABLE = (ValueError, LookupError, TypeError, RecursionError)
"""How reading a message of another shape fails. pydantic's errors are ValueErrors."""


class Incoming(BaseModel):
    """A part of a message. Its keys are in camel case, or as they are written here."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, defer_build=True)


class RpcMessage(Incoming):
    id: int | str | None = None
    method: str = ""  # empty in a result
    params: dict[str, Any] | None = None
    result: Any = None
    error: Any = None


class CallRefused(AgentError):
    """The other side answered with an error."""


class RpcConnection:
    def __init__(
        self, label: str, send: Callable[[dict[str, Any]], Awaitable[None]], hang_up: Callable[[], None]
    ) -> None:
        self._label, self._send, self._hang_up = label, send, hang_up
        self._ids = itertools.count(1)
        self._waiting: dict[int | str | None, asyncio.Future[RpcMessage | None]] = {}
        self._closed = False

    async def send(self, **message: Any) -> None:
        """Nothing is sent once it is closed. Whoever reads the connection notices that it has broken."""
        if not self._closed:
            try:
                await self._send(message)
            except OSError:
                self.close()

    async def call(self, method: str, **params: Any) -> Any:
        number = next(self._ids)
        waiting = self._waiting[number] = asyncio.Future()
        try:
            await self.send(id=number, method=method, params=params)
            answer = None if self._closed else await waiting
        finally:
            del self._waiting[number]
        if answer is None:
            raise AgentError(f"The connection to {self._label} has ended.")
        if answer.error is not None:
            raise CallRefused(f"{self._label} refused: {quoted(error_words(answer.error))}.")
        return answer.result

    def answered(self, message: RpcMessage) -> None:
        if (waiting := self._waiting.get(message.id)) and not waiting.done():
            waiting.set_result(message)

    def close(self) -> None:
        self._closed = True
        self._hang_up()
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_result(None)
